import { HTTPFacilitatorClient } from '@x402/core/http';
import { type PaymentPayload, SettleError, VerifyError } from '@x402/core/types';
import { fail, toProblem } from '../../../../domain/problem';

const TIMEOUT_MS = 90_000;

/** Its codes reach callers and their models. */
const codeIn = (reason = 'no_reason'): string => reason.replace(/\W+/g, '_').slice(0, 100);

function causeOf(error: unknown): string {
  return (
    toProblem((error instanceof Error && error.cause) || error).message.slice(0, 300) ||
    'the connection failed'
  );
}

/** The service that checks a payment, and sends its transaction. */
export class Facilitator {
  private readonly client: HTTPFacilitatorClient;

  /** Without an address, the library would turn to a public facilitator. */
  constructor(url: string) {
    if (!url.trim()) fail('payment_failed', 'The team has no facilitator.');
    this.client = new HTTPFacilitatorClient({ url: url.trim(), timeoutMs: TIMEOUT_MS });
  }

  async serves(network: string): Promise<boolean> {
    const { kinds } = await this.client
      .getSupported()
      .catch((error: unknown) => fail('payment_failed', `It cannot be asked: ${causeOf(error)}.`));
    return kinds.some(
      (kind) => kind.x402Version === 2 && kind.scheme === 'exact' && kind.network === network,
    );
  }

  /** Gives the code of its fault, if it has one. Rejects if the facilitator gives no verdict. */
  async verify(signed: PaymentPayload): Promise<string | undefined> {
    try {
      const { isValid, invalidReason } = await this.client.verify(signed, signed.accepted);
      return isValid ? undefined : codeIn(invalidReason);
    } catch (error) {
      if (error instanceof VerifyError) return codeIn(error.invalidReason);
      throw error;
    }
  }

  /** Without a transaction, the transfer may still have been made. */
  async settle(signed: PaymentPayload): Promise<{ transaction: string } | { reason: string }> {
    const refusal = (code?: string) => ({ reason: `The facilitator did not settle it: ${codeIn(code)}.` });
    try {
      const { success, transaction, errorReason } = await this.client.settle(signed, signed.accepted);
      return success && /^0x[\da-f]{64}$/i.test(transaction) ? { transaction } : refusal(errorReason);
    } catch (error) {
      if (error instanceof SettleError) return refusal(error.errorReason);
      return { reason: `The facilitator did not answer: ${causeOf(error)}.` };
    }
  }
}
