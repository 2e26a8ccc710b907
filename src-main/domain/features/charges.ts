import type { EventOf } from '../../protocol/events/events';
import { type RunState, runPart } from '../run/run-state';

/** By task: what is held for it, or else owed. */
export const chargesOf = runPart(
  () => new Map<string, EventOf<'price_agreed' | 'debt_recorded'>>(),
  (charges, event) =>
    (event.type === 'price_agreed' || event.type === 'debt_recorded') && charges.set(event.task_id, event),
);

/** What the run owes agents outside its team. What a fork has only inherited is owed by its origin. */
export function debtsIn(state: RunState): EventOf<'debt_recorded'>[] {
  return [...chargesOf(state).values()].flatMap((event) =>
    event.type === 'debt_recorded' && event.seq > (state.start.fork?.seq ?? 0) ? [event] : [],
  );
}
