import type { EventOf } from '../../protocol/events/events';
import { runPart } from '../run/run-state';

/** By task: what is held for it, or else owed. */
export const chargesOf = runPart(
  () => new Map<string, EventOf<'price_agreed' | 'debt_recorded'>>(),
  (charges, event) =>
    (event.type === 'price_agreed' || event.type === 'debt_recorded') && charges.set(event.task_id, event),
);
