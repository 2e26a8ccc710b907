// A node and a facilitator for one EIP-3009 token, kept in memory. Signatures are really checked. It needs no
// program beside Node; `anvil.ts` is a real chain with the official facilitator.
import { randomBytes } from 'node:crypto';
import { json } from 'node:stream/consumers';
import type { PaymentPayload, PaymentRequirements } from '@x402/core/types';
import { authorizationTypes } from '@x402/evm';
import {
  type Hex,
  decodeFunctionData,
  encodeEventTopics,
  encodeFunctionResult,
  parseAbi,
  toHex,
  verifyTypedData,
} from 'viem';
import { listen } from '../servers/loopback';
import { NETWORK, TOKEN, type TestNetwork, serveFacilitator, unitsOf } from './network';

const ASSET = '0x00000000000000000000000000000000000c0111';
const CHAIN_ID = 31_337;
const abi = parseAbi([
  'function name() view returns (string)',
  'function version() view returns (string)',
  'function symbol() view returns (string)',
  'function decimals() view returns (uint8)',
  'function balanceOf(address) view returns (uint256)',
  'function authorizationState(address, bytes32) view returns (bool)',
  'event AuthorizationUsed(address indexed authorizer, bytes32 indexed nonce)',
  'event Transfer(address indexed from, address indexed to, uint256 value)',
]);

export async function startScriptedChain(): Promise<TestNetwork> {
  const balances = new Map<string, bigint>();
  /** The block in which each was used. */
  const used = new Map<string, number>();
  const logs: { topics: unknown[]; blockNumber: Hex; transactionHash: Hex }[] = [];
  let block = 1;
  let secondsAhead = 0;
  const now = () => Math.floor(Date.now() / 1000) + secondsAhead;
  const unitsAt = (address: string) => balances.get(address.toLowerCase()) ?? 0n;
  const keyOf = (from: string, nonce: string) => `${from} ${nonce}`.toLowerCase();

  function call(data: Hex, at: number) {
    const { functionName, args } = decodeFunctionData({ abi, data }) as { functionName: any; args: any };
    const facts: Record<string, unknown> = { ...TOKEN, decimals: 6 };
    const result =
      facts[functionName] ??
      (functionName === 'balanceOf'
        ? unitsAt(args[0])
        : (used.get(keyOf(args[0], args[1])) ?? Infinity) <= at);
    return encodeFunctionResult({ abi, functionName, result } as any);
  }

  const methods: Record<string, (...params: any[]) => unknown> = {
    eth_chainId: () => toHex(CHAIN_ID),
    eth_getBlockByNumber: () => ({ number: toHex(block), timestamp: toHex(now()) }),
    eth_call: ({ to, data }, at) => (to === ASSET ? call(data, Number(at)) : '0x'),
    eth_getLogs: ({ topics, fromBlock, toBlock }) =>
      logs.filter(
        (log) =>
          String(log.topics) === String(topics) &&
          +log.blockNumber >= +fromBlock &&
          +log.blockNumber <= +toBlock,
      ),
    eth_getTransactionReceipt: (hash) => ({ logs: logs.filter((log) => log.transactionHash === hash) }),
  };
  const node = await listen(async (request, response) => {
    const { id, method, params = [] } = (await json(request)) as any;
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ jsonrpc: '2.0', id, result: methods[method]!(...params) }));
  });

  /** Calls `then` at once, so that nothing changes between the check and a transfer. */
  async function check<T>(
    { payload }: PaymentPayload,
    { extra }: PaymentRequirements,
    then: (fault?: string) => T,
  ) {
    const { authorization: message, signature } = payload as any;
    const isSigned = await verifyTypedData({
      address: message.from,
      domain: { ...(extra as object), chainId: CHAIN_ID, verifyingContract: ASSET },
      types: authorizationTypes,
      primaryType: 'TransferWithAuthorization',
      message,
      signature,
    }).catch(() => false);
    if (!isSigned) return then('invalid_signature');
    if (used.has(keyOf(message.from, message.nonce))) return then('nonce_already_used');
    if (Number(message.validBefore) <= now()) return then('expired');
    return then(unitsAt(message.from) < BigInt(message.value) ? 'insufficient_funds' : undefined);
  }

  function transfer({ from, to, nonce, value }: any): Hex {
    const transactionHash = toHex(randomBytes(32));
    used.set(keyOf(from, nonce), ++block);
    balances.set(from.toLowerCase(), unitsAt(from) - BigInt(value));
    balances.set(to.toLowerCase(), unitsAt(to) + BigInt(value));
    const place = { address: ASSET, blockNumber: toHex(block), transactionHash };
    const use = encodeEventTopics({ abi, eventName: 'AuthorizationUsed', args: { authorizer: from, nonce } });
    const move = encodeEventTopics({ abi, eventName: 'Transfer', args: { from, to } });
    const both = [
      { ...place, logIndex: '0x0', topics: use, data: '0x' },
      { ...place, logIndex: '0x1', topics: move, data: toHex(BigInt(value), { size: 32 }) },
    ];
    logs.push(...both);
    return transactionHash;
  }

  const facilitator = await serveFacilitator({
    verify: (payload, terms) => check(payload, terms, (fault) => ({ isValid: !fault, invalidReason: fault })),
    settle: (payload, terms) =>
      check(payload, terms, (fault) => ({
        success: !fault,
        errorReason: fault,
        network: terms.network,
        transaction: fault ? '' : transfer(payload.payload.authorization),
      })),
  });

  return {
    settings: { network: NETWORK, asset: ASSET, rpc: node.url },
    facilitator,
    setBalance: async (address, amount) => void balances.set(address.toLowerCase(), unitsOf(amount)),
    balanceOf: async (address) => Number(unitsAt(address)) / 1e6,
    transactions: async () => [...new Set(logs.map((log) => log.transactionHash))],
    passTime: async (seconds) => void ((secondsAhead += seconds), block++),
    close: async () => void (await Promise.all([node.close(), facilitator.close()])),
  };
}
