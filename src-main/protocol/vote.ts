import { z } from 'zod';

export const VoteRules = z.object({
  question: z.string().min(1),
  options: z.array(z.string().min(1)).min(2),
  /** How many valid votes it takes for the vote to count. */
  quorum: z.int().positive(),
  deadline_seconds: z.number().positive(),
  /** `first_option`: of the tied options, the one listed first wins. */
  on_tie: z.enum(['no_decision', 'first_option']),
  /** `first_option`: a silent voter counts as a vote for it, though not towards the quorum. */
  on_silence: z.enum(['abstain', 'first_option']),
});
export type VoteRules = z.infer<typeof VoteRules>;

/** `choice` is null for a voter who was silent, refused, failed or named no option. */
export const Ballot = z.object({ agent_id: z.string(), choice: z.string().nullable(), reason: z.string() });
export type Ballot = z.infer<typeof Ballot>;

export const Tally = z.object({
  outcome: z.enum(['decided', 'tie', 'no_quorum']),
  winner: z.string().nullable(),
  counts: z.array(z.object({ option: z.string(), votes: z.number() })),
  ballots: z.array(Ballot),
});
export type Tally = z.infer<typeof Tally>;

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
