// Whether what a seller requires is what it advertised, and what this team pays in.
import type { PaymentRequirements } from '@x402/core/types';
import { describeNetwork, isSameAddress } from '../../../domain/features/payments/networks';
import { describeMoney } from '../../../domain/money';
import { fail } from '../../../domain/problem';
import { EVM_ADDRESS, type Money } from '../../../protocol/events/money';
import { type Token, moneyOf, unitsOf } from './amounts';

/** A signature holds for at most a day, whatever a seller asks. */
export const MAX_VALID_SECONDS = 86_400;

export interface Advertised {
  price?: Money;
  payment_address?: string;
}

/** A seller's words go into an error, which a model reads. */
const shown = (text: string): string => text.replace(/[^\w:.-]/g, '').slice(0, 66);

/** The first of the seller's options that the team can pay. It fails with the reason why there is none. */
export function chooseTerms(
  seller: string,
  options: PaymentRequirements[],
  token: Token,
  { price, payment_address }: Advertised,
  /** The price on the seller's node, which holds also if its card has come to state a higher one. */
  agreed?: Money,
): PaymentRequirements {
  const refuse = (reason: string): never =>
    fail('payment_refused', `${seller} was not paid: it asks ${reason}.`);
  const onNetwork = options.filter(({ network }) => network === token.network);
  if (onNetwork.length === 0)
    refuse(
      `for the network ${shown(options[0]?.network ?? '')}, and this team pays on ${describeNetwork(token.network)}`,
    );
  const inAsset = onNetwork.filter(({ asset }) => isSameAddress(asset, token.asset));
  if (inAsset.length === 0)
    refuse(`for the asset ${shown(onNetwork[0]?.asset ?? '')}, and this team pays in ${token.asset}`);
  const terms =
    inAsset.find(
      ({ scheme, extra }) => scheme === 'exact' && (extra?.assetTransferMethod ?? 'eip3009') === 'eip3009',
    ) ?? refuse('for a kind of payment other than an exact EIP-3009 transfer');
  if (!EVM_ADDRESS.test(terms.payTo)) refuse('to be paid at something that is no address');
  if (!/^[1-9]\d{0,39}$/.test(terms.amount)) refuse('for an amount that is no positive whole number');
  if (payment_address && !isSameAddress(payment_address, terms.payTo))
    refuse(`to be paid at ${terms.payTo}, and advertised ${shown(payment_address)}`);
  const units = BigInt(terms.amount);
  const asked = describeMoney(moneyOf(units, token));
  const isAbove = (most: Money): boolean => units > (most.amount && unitsOf(most, token));
  if (price && isAbove(price)) refuse(`for ${asked}, and advertised ${describeMoney(price)}`);
  if (agreed && isAbove(agreed))
    refuse(`for ${asked}, and the price on its node is ${describeMoney(agreed)}`);
  return terms;
}
