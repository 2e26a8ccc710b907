// What the tests of payments stand on: a chain with a token, and a facilitator, both on loopback.
import { json } from 'node:stream/consumers';
import type { PaymentPayload, PaymentRequirements, SettleResponse, VerifyResponse } from '@x402/core/types';
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts';
import { listen } from '../servers/loopback';

export const NETWORK = 'eip155:31337';
/** The token has six decimal places. */
export const TOKEN = { name: 'Test Coin', version: '1', symbol: 'TEST' };

export const coins = (amount: number) => ({ amount, currency: TOKEN.symbol });
export const unitsOf = (amount: number) => BigInt(Math.round(amount * 1e6));

export function newWallet() {
  const key = generatePrivateKey();
  const account = privateKeyToAccount(key);
  return { key, account, address: account.address };
}

interface Facilitator {
  verify(payload: PaymentPayload, terms: PaymentRequirements): Promise<VerifyResponse>;
  settle(payload: PaymentPayload, terms: PaymentRequirements): Promise<SettleResponse>;
}

/** Stands around each call of the facilitator. If it rejects, the connection is cut. */
type Around = (name: keyof Facilitator, work: () => Promise<object>) => Promise<object>;

export async function serveFacilitator(facilitator: Facilitator) {
  const hooks: { around: Around } = { around: (_, work) => work() };
  const server = await listen(async (request, response) => {
    const answer = (body: object) =>
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    const name = request.url!.slice(1);
    if (name !== 'verify' && name !== 'settle')
      return answer({
        kinds: [{ x402Version: 2, scheme: 'exact', network: NETWORK }],
        extensions: [],
        signers: {},
      });
    try {
      const { paymentPayload, paymentRequirements } = (await json(request)) as any;
      answer(await hooks.around(name, () => facilitator[name](paymentPayload, paymentRequirements)));
    } catch {
      response.destroy();
    }
  });
  return Object.assign(hooks, server);
}

export interface TestNetwork {
  /** For a team's `payments`. */
  settings: { network: string; asset: string; rpc: string };
  facilitator: Awaited<ReturnType<typeof serveFacilitator>>;
  setBalance(address: string, amount: number): Promise<void>;
  balanceOf(address: string): Promise<number>;
  /** The transactions that have used an authorization, oldest first. */
  transactions(): Promise<string[]>;
  /** Makes a block that is this much later. */
  passTime(seconds: number): Promise<void>;
  close(): Promise<void>;
}
