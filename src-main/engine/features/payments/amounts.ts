// Muster counts in millionths of a currency, and a token in its own smallest unit.
import { currencyOf, describeMoney } from '../../../domain/money';
import { fail } from '../../../domain/problem';
import type { Money } from '../../../protocol/events/money';

const MILLION = 1_000_000n;

export interface Token {
  network: string;
  asset: string;
  /** Its symbol, as the code of a currency. */
  currency: string;
  decimals: number;
  /** Of its EIP-712 domain. */
  name: string;
  version: string;
}

type Scale = Pick<Token, 'currency' | 'decimals'>;

/** Nothing is converted, and nothing rounded. */
export function unitsOf(price: Money, { currency, decimals }: Scale): bigint {
  if (currencyOf(price) !== currency)
    fail('payment_refused', `The price is ${describeMoney(price)}, and this team's token is ${currency}.`, {
      hint: 'Muster converts no currencies.',
    });
  const digits = price.amount.toFixed(6);
  const scaled = BigInt(digits.replace('.', '')) * 10n ** BigInt(decimals);
  if (Number(digits) !== price.amount || scaled % MILLION !== 0n)
    fail('payment_refused', `A price in ${currency} may have ${Math.min(6, decimals)} decimal places.`);
  return scaled / MILLION;
}

/** Rounded up, so that a limit is never passed by what is not counted. */
export function moneyOf(units: bigint, { currency, decimals }: Scale): Required<Money> {
  const one = 10n ** BigInt(decimals);
  return { amount: Number((units * MILLION + one - 1n) / one) / Number(MILLION), currency };
}
