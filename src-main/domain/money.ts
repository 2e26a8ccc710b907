import { DEFAULT_CURRENCY, Money } from '../protocol/events/money';

/** Amounts are added as whole millionths, so that 0.1 and 0.2 make 0.3. */
const MILLIONTHS = 1_000_000;

export const currencyOf = ({ currency = DEFAULT_CURRENCY }: Money): string => currency.toUpperCase();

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
