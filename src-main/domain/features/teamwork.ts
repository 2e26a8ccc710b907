// A run's votes and shared notes.
import type { EventOf } from '../../protocol/events/events';
import { Ballot, Tally, VoteRules } from '../../protocol/events/vote';
import { listOf, runPart } from '../run/run-state';

export function tally(rules: VoteRules, ballots: Ballot[]): Tally {
  const silentChoice = rules.on_silence === 'first_option' ? rules.options[0] : undefined;
  const counts = rules.options.map((option) => ({
    option,
    votes: ballots.filter(({ choice }) => (choice ?? silentChoice) === option).length,
  }));
  if (ballots.filter(({ choice }) => choice !== null).length < rules.quorum) {
    return { outcome: 'no_quorum', winner: null, counts, ballots };
  }
  const most = Math.max(...counts.map(({ votes }) => votes));
  const [first, second] = counts.filter(({ votes }) => votes === most);
  if (!first || (second && rules.on_tie === 'no_decision'))
    return { outcome: 'tie', winner: null, counts, ballots };
  return { outcome: 'decided', winner: first.option, counts, ballots };
}

export function verdictOf({ outcome, winner }: Tally): string {
  if (outcome === 'decided') return `Decided: ${winner}.`;
  return outcome === 'tie' ? 'A tie, so nothing was decided.' : 'Too few voted, so nothing was decided.';
}

export const votesOf = listOf('vote_closed');

export const noteWritesOf = listOf('note_written');

/** By key. */
export const notesOf = runPart(
  () => new Map<string, EventOf<'note_written'>>(),
  (notes, event) => event.type === 'note_written' && notes.set(event.key, event),
);
