// A buyer that has nothing of Muster's: the official x402 client, and A2A's JSON-RPC.
import { x402Client } from '@x402/core/client';
import type { PaymentRequired } from '@x402/core/types';
import { ExactEvmScheme } from '@x402/evm/exact/client';
import type { PrivateKeyAccount } from 'viem';
import { message, post, rpcBody } from '../clients/a2a';
import { NETWORK } from './network';

export const paymentOf = (task: any) => task.status.message.metadata;

export function officialBuyer(agentUrl: string, key: string, account: PrivateKeyAccount, asset: string) {
  const client = x402Client.fromConfig({
    schemes: [{ network: NETWORK, client: new ExactEvmScheme(account) }],
    spendControls: { allowedAssets: [{ network: NETWORK, asset }] },
  });
  async function rpc(method: string, params: unknown) {
    const { result, error } = (await (
      await post(`${agentUrl}/rpc`, key, rpcBody(method, params))
    ).json()) as any;
    if (error) throw new Error(error.message);
    return result.task ?? result;
  }
  const ask = (text: string) => rpc('SendMessage', message(text));
  const sign = (task: any, change = {}) => {
    const required: PaymentRequired = paymentOf(task)['x402.payment.required'];
    return client.createPaymentPayload({ ...required, accepts: [{ ...required.accepts[0]!, ...change }] });
  };
  const submit = (task: any, payload: unknown, returnImmediately = false) => {
    const metadata = { 'x402.payment.status': 'payment-submitted', 'x402.payment.payload': payload };
    return rpc('SendMessage', {
      ...message('Here is the payment.', { taskId: task.id, metadata }),
      configuration: { returnImmediately },
    });
  };
  return { rpc, ask, sign, submit };
}
