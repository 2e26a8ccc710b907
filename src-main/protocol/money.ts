// Prices, and what runs owe. Muster keeps the account, and moves no money.
import { z } from 'zod';

export const DEFAULT_CURRENCY = 'USD';
/** Amounts are added as whole millionths, so that 0.1 and 0.2 make 0.3. */
const MILLIONTHS = 1_000_000;

export const Money = z.object({
  amount: z.number().min(0).max(1_000_000_000),
  currency: z
    .string()
    .regex(/^[A-Za-z][A-Za-z\d]{1,11}$/, 'A currency is a code such as USD, EUR or USDC.')
    .optional(),
});
export type Money = z.infer<typeof Money>;

export const currencyOf = ({ currency = DEFAULT_CURRENCY }: Money): string => currency.toUpperCase();

/** What one task of an agent outside the team costs. */
export const Charge = Money.required().extend({
  /** `ID@TEAM`, or the A2A agent's URL. */
  payee: z.string(),
  payment_address: z.string().optional(),
});
export type Charge = z.infer<typeof Charge>;

export interface Debt extends Charge {
  run_id: string;
  team_name: string;
  /** The task's id at the payee. */
  reference: string;
  at: number;
}

/** A part of a millionth counts as a whole one, so that nothing priced is free. */
const millionthsOf = (amount: number): number =>
  amount > 0 ? Math.max(1, Math.round(amount * MILLIONTHS)) : 0;

export function sumOf(amounts: Pick<Money, 'amount'>[]): number {
  return amounts.reduce((sum, { amount }) => sum + millionthsOf(amount), 0) / MILLIONTHS;
}

/** One sum for each currency. */
function totalsOf(amounts: Money[]): Required<Money>[] {
  return [...new Set(amounts.map(currencyOf))].map((currency) => ({
    amount: sumOf(amounts.filter((one) => currencyOf(one) === currency)),
    currency,
  }));
}

export function describeMoney(money: Money): string {
  const digits = { minimumFractionDigits: 2, maximumFractionDigits: 6 };
  return `${money.amount.toLocaleString('en', digits)} ${currencyOf(money)}`;
}

export const describeTotals = (amounts: Money[]): string =>
  totalsOf(amounts).map(describeMoney).join(' and ');
