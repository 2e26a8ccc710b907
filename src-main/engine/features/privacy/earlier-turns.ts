// A turn is told what its chat's earlier turns did, so it holds their private text too.
import { attempt } from '../../../domain/attempt';
import { heldText } from '../../../domain/features/private-text';
import { RunState } from '../../../domain/run/run-state';
import type { Journal } from '../../../journal/journal';
import type { RunSummary } from '../../../protocol/events/events';
import { PRIVATE, type PrivateText } from '../../../protocol/events/private-text';
import { MAX } from '../../../protocol/limits';

/** A longer run would hold up the engine. */
const FOLDED_EVENTS = 20_000;

/** Undefined for a run that is too long, or cannot be read. */
export function foldTurn(journal: Journal, { run_id, last_seq }: RunSummary): RunState | undefined {
  return last_seq > FOLDED_EVENTS ? undefined : attempt(() => RunState.from(journal.events(run_id)));
}

/** A turn of which nothing can be told counts as private. */
function foldedIn(journal: Journal, turn: RunSummary): PrivateText[] {
  const state = foldTurn(journal, turn);
  return state ? heldText(state) : [{ kind: PRIVATE, from: 'an earlier turn' }];
}

/** One entry for each kind. */
export function privateTextOfChat(journal: Journal, chatId: string, before: number): PrivateText[] {
  const held = journal
    .turnsBefore(chatId, before, MAX.historyTurns)
    .flatMap((turn) => attempt(() => journal.endOf(turn))?.private_text ?? foldedIn(journal, turn));
  return [...new Map(held.toReversed().map((text) => [text.kind, text])).values()];
}
