import type { LedgerEntry, Payment, PaymentOrder } from '../../../protocol/events/money';
import { describeMoney, describeTotals } from '../../money';
import { describeNetwork } from './networks';

type Standing = Pick<Payment, 'side' | 'state'>;

export function stateWord({ side, state }: Standing): string {
  if (side === 'seller' && state === 'paid') return 'Received';
  if (side === 'seller' && state === 'owed') return 'Owed to you';
  return { pending: 'Pending', owed: 'Owed', paid: 'Paid', failed: 'Failed' }[state];
}

/** All that a person must see before they allow a payment. */
export const orderFacts = (order: PaymentOrder): [label: string, value: string][] => [
  ['Amount', describeMoney(order)],
  ['Payee', order.payee],
  ['To address', order.payment_address],
  ['Asset', `${order.currency}, ${order.asset}`],
  ['Network', describeNetwork(order.network)],
  ['From wallet', order.payer_address],
];

/** `payee` is what the reader calls the agent that is paid. */
export function describePayment(payment: Payment, payee = payment.payee): string {
  const isSale = payment.side === 'seller';
  const what = `${describeMoney(payment)} ${isSale ? `from ${payment.payer}` : `to ${payee}`}`;
  const sentence = {
    pending: `A payment of ${what} is ${isSale ? 'verified' : 'signed'}, to be settled if the task is completed.`,
    owed: `The payment of ${what} is not on the chain yet. The ledger follows it.`,
    paid: `${isSale ? 'Received' : 'Paid'} ${what}.`,
    failed: `The payment of ${what} was not made.`,
  }[payment.state];
  return [sentence, payment.reason].filter(Boolean).join(' ');
}

/** Such as "Paid: 2.00 USDC", for each state that has entries. */
export function totalsByState(
  entries: Pick<LedgerEntry, 'side' | 'state' | 'amount' | 'currency'>[],
): string[] {
  return [...new Set(entries.map(stateWord))].map(
    (word) => `${word}: ${describeTotals(entries.filter((entry) => stateWord(entry) === word))}`,
  );
}
