import type { PaymentSettings } from '../../../protocol/team/payments';

/** A test network, so that no real money is spent until a network is named. */
export const DEFAULT_NETWORK = 'eip155:84532';

/** The networks that need no other setting. Each one's asset is USDC. */
export const NETWORKS = new Map([
  [
    'eip155:8453',
    { name: 'Base', asset: '0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913', rpc: 'https://mainnet.base.org' },
  ],
  [
    DEFAULT_NETWORK,
    {
      name: 'Base Sepolia',
      asset: '0x036CbD53842c5426634e7929541eC2318f3dCF7e',
      rpc: 'https://sepolia.base.org',
    },
  ],
]);

/** Where a token is. `rpc` may hold references to secrets. */
export interface TokenPlace {
  network: string;
  asset: string;
  rpc: string;
}

/** What is neither set nor known is empty. */
export function tokenPlaceOf({ network = DEFAULT_NETWORK, asset, rpc }: PaymentSettings): TokenPlace {
  const known = NETWORKS.get(network);
  return { network, asset: asset ?? known?.asset ?? '', rpc: rpc ?? known?.rpc ?? '' };
}

export function describeNetwork(network: string): string {
  const known = NETWORKS.get(network);
  return known ? `${known.name} (${network})` : network;
}

/** The case of an address's letters is only a checksum. */
export const isSameAddress = (one: string, other: string): boolean =>
  one.toLowerCase() === other.toLowerCase();
