// Reads an EIP-3009 token from a node. It sends no transaction: that is the facilitator's part.
import {
  type Address,
  BaseError,
  type Client,
  type Hex,
  createClient,
  http,
  parseAbi,
  parseEventLogs,
} from 'viem';
import { getBlock, getChainId, getContractEvents, getTransactionReceipt, readContract } from 'viem/actions';
import {
  type TokenPlace,
  describeNetwork,
  isSameAddress,
} from '../../../../domain/features/payments/networks';
import { fail } from '../../../../domain/problem';
import type { StoredPayment } from '../../../../journal/features/payments';
import type { Token } from '../amounts';

const abi = parseAbi([
  'function name() view returns (string)',
  'function version() view returns (string)',
  'function symbol() view returns (string)',
  'function decimals() view returns (uint8)',
  'function balanceOf(address) view returns (uint256)',
  'function authorizationState(address, bytes32) view returns (bool)',
  'event AuthorizationUsed(address indexed authorizer, bytes32 indexed nonce)',
  'event AuthorizationCanceled(address indexed authorizer, bytes32 indexed nonce)',
  'event Transfer(address indexed from, address indexed to, uint256 value)',
]);

/** Public nodes search only so many blocks at once. */
const BLOCKS_AT_ONCE = 500n;

/** `void` can never be paid any more. */
type Finding =
  | { is: 'paid'; transaction: string }
  | { is: 'void'; reason: string }
  | { is: 'open'; isFunded: boolean };

/** viem takes no address whose case is a wrong checksum. */
export const addressOf = (text: string): Address => text.toLowerCase() as Address;

export const chainIdOf = (network: string): number => Number(network.split(':')[1]);

/** viem's whole message holds the node's address, which may hold a key. */
async function asking<T>(what: string, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof BaseError)) throw error;
    return fail('payment_failed', `${what}: ${error.shortMessage.split('\n')[0]}`, {
      hint: "Check the network, asset and rpc of the team's payments.",
    });
  }
}

/** The chain at its latest block when it was opened, so that all its answers are of one moment. */
export class Chain {
  private readonly contract;

  private constructor(
    private readonly client: Client,
    private readonly place: TokenPlace,
    readonly block: number,
    private readonly seconds: number,
  ) {
    this.contract = { abi, address: addressOf(place.asset), blockNumber: BigInt(block) };
  }

  static async open(place: TokenPlace): Promise<Chain> {
    // With CCIP-Read, a contract could have this host fetch any address.
    const client = createClient({ transport: http(place.rpc.trim(), { retryCount: 2 }), ccipRead: false });
    const name = describeNetwork(place.network);
    const [id, { number, timestamp }] = await asking(
      `The node of ${name} cannot be read`,
      Promise.all([getChainId(client), getBlock(client)]),
    );
    if (id !== chainIdOf(place.network))
      fail('payment_failed', `The node for ${name} is one of eip155:${id}.`);
    return new Chain(client, place, Number(number), Number(timestamp));
  }

  async token(): Promise<Token> {
    const { network, asset } = this.place;
    const read = (functionName: 'name' | 'version' | 'symbol' | 'decimals') =>
      readContract(this.client, { ...this.contract, functionName });
    const [name, version, symbol, decimals] = await asking(
      `${asset} cannot be read as an EIP-3009 token`,
      Promise.all([read('name'), read('version'), read('symbol'), read('decimals')]),
    );
    const currency = String(symbol)
      .replace(/[^a-z\d]/gi, '')
      .slice(0, 12)
      .toUpperCase();
    return {
      network,
      asset,
      currency,
      decimals: Number(decimals),
      name: String(name),
      version: String(version),
    };
  }

  balanceOf(owner: string): Promise<bigint> {
    const call = { ...this.contract, functionName: 'balanceOf', args: [addressOf(owner)] } as const;
    return asking('A balance cannot be read', readContract(this.client, call));
  }

  /** What has become of a payment's authorization. */
  async find(row: StoredPayment): Promise<Finding> {
    const { payer_address } = row.payment;
    const args = [addressOf(payer_address), row.nonce as Hex] as const;
    const what = 'The payment cannot be looked up';
    if (
      await asking(
        what,
        readContract(this.client, { ...this.contract, functionName: 'authorizationState', args }),
      )
    )
      return asking(what, this.findUse(row));
    if (this.seconds >= row.valid_before) return { is: 'void', reason: 'Its signature expired unused.' };
    return { is: 'open', isFunded: (await this.balanceOf(payer_address)) >= BigInt(row.units) };
  }

  private async findUse(row: StoredPayment): Promise<Finding> {
    const { address, blockNumber: latest } = this.contract;
    const args = { authorizer: addressOf(row.payment.payer_address), nonce: row.nonce as Hex };
    for (let fromBlock = BigInt(row.from_block); fromBlock <= latest; fromBlock += BLOCKS_AT_ONCE) {
      const toBlock = fromBlock + BLOCKS_AT_ONCE > latest ? latest : fromBlock + BLOCKS_AT_ONCE - 1n;
      const query = { abi, address, args, fromBlock, toBlock };
      const [used] = await getContractEvents(this.client, { ...query, eventName: 'AuthorizationUsed' });
      if (used) return this.judgeUse(row, used.transactionHash, used.logIndex);
      const [cancelled] = await getContractEvents(this.client, {
        ...query,
        eventName: 'AuthorizationCanceled',
      });
      if (cancelled) return { is: 'void', reason: 'The payer withdrew its signature.' };
    }
    return fail('payment_failed', 'The node has no record yet of how the signature was used.');
  }

  /** A payer can use up a nonce with another transfer, so only the transfer that follows its use counts. */
  private async judgeUse({ payment, units }: StoredPayment, hash: Hex, at: number): Promise<Finding> {
    const { logs } = await getTransactionReceipt(this.client, { hash });
    const later = logs.filter((log) => log.logIndex > at && isSameAddress(log.address, this.place.asset));
    const transfer = parseEventLogs({ abi, logs: later, eventName: 'Transfer' })[0]?.args;
    return transfer && isSameAddress(transfer.to, payment.payment_address) && transfer.value === BigInt(units)
      ? { is: 'paid', transaction: hash }
      : { is: 'void', reason: 'The payer used its nonce for another transfer.' };
  }
}
