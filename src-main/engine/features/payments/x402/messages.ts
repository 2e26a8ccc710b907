// Checks what the other side of a payment has sent.
import { PaymentPayloadV2Schema, PaymentRequiredV2Schema } from '@x402/core/schemas';
import type { PaymentPayload, PaymentRequired } from '@x402/core/types';
import { z } from 'zod';
import { isSameAddress } from '../../../../domain/features/payments/networks';
import { fail } from '../../../../domain/problem';
import { EVM_ADDRESS } from '../../../../protocol/events/money';

const Whole = z.string().regex(/^\d{1,78}$/);
const Address = z.string().regex(EVM_ADDRESS);

/** Any other key is dropped, so that a facilitator cannot be led to settle another transfer than the one that is tracked. */
const Transfer = z.object({
  signature: z.string().regex(/^0x[\da-f]{2,20000}$/i),
  authorization: z.object({
    from: Address,
    to: Address,
    value: Whole,
    validAfter: Whole,
    validBefore: Whole,
    nonce: z.string().regex(/^0x[\da-f]{64}$/i),
  }),
});

export function readRequired(seller: string, given: unknown): PaymentRequired {
  const required = PaymentRequiredV2Schema.safeParse(given).data as PaymentRequired | undefined;
  return (
    required ?? fail('payment_refused', `${seller} was not paid: its terms are not those of x402, version 2.`)
  );
}

interface Offered {
  /** With the seller's own terms, whatever the buyer says that it accepted. */
  signed: PaymentPayload;
  from: string;
  nonce: string;
  validBefore: number;
}

/** Gives x402's code for what is wrong with a payment, if anything is. The facilitator checks its signature and funds. */
export function readPayment(
  given: unknown,
  { resource, accepts: [accepted] }: PaymentRequired,
): Offered | string {
  const payload = Transfer.safeParse(PaymentPayloadV2Schema.safeParse(given).data?.payload).data;
  if (!payload || !accepted) return 'invalid_payload';
  const { from, to, value, nonce } = payload.authorization;
  const validBefore = Number(payload.authorization.validBefore);
  if (!isSameAddress(to, accepted.payTo)) return 'invalid_exact_evm_payload_recipient_mismatch';
  if (BigInt(value) !== BigInt(accepted.amount))
    return 'invalid_exact_evm_payload_authorization_value_mismatch';
  // One that expires before the work is done would have it done for nothing. One that never does would be watched for ever.
  const secondsLeft = validBefore - Date.now() / 1000;
  if (secondsLeft < accepted.maxTimeoutSeconds / 2 || secondsLeft > accepted.maxTimeoutSeconds * 2)
    return 'invalid_exact_evm_payload_authorization_valid_before';
  return { signed: { x402Version: 2, resource, accepted, payload }, from, nonce, validBefore };
}
