import type { EventOf } from '../../protocol/events/events';
import { type RunState, runPart } from '../run/run-state';

export type ChargeEvent = EventOf<'price_agreed' | 'debt_recorded' | 'payment_changed'>;

/** By task: what is held for it, or else owed or paid. */
export const chargesOf = runPart(
  () => new Map<string, ChargeEvent>(),
  (charges, event) => {
    const isBought = event.type === 'payment_changed' && event.charge.side === 'buyer';
    if (isBought || event.type === 'price_agreed' || event.type === 'debt_recorded')
      charges.set(event.task_id, event);
  },
);

/** The latest word on the payment that the run's caller makes for it. */
export const saleOf = runPart(
  (): { latest?: EventOf<'payment_changed'> } => ({}),
  (sale, event) =>
    event.type === 'payment_changed' && event.charge.side === 'seller' && (sale.latest = event),
);

/** What a fork has only inherited is its origin's. */
export const isOwnCharge = ({ start }: RunState, { seq }: ChargeEvent): boolean =>
  seq > (start.fork?.seq ?? 0);

/** What the run owes agents outside its team, or has signed a payment for. */
export function spendingOf(state: RunState): EventOf<'debt_recorded' | 'payment_changed'>[] {
  return [...chargesOf(state).values()].flatMap((event) =>
    event.type !== 'price_agreed' && isOwnCharge(state, event) ? [event] : [],
  );
}
