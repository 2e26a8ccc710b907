import type { Core } from '../../core';

export type Parts = Pick<Core, 'store' | 'teams' | 'secrets' | 'runs' | 'notices'>;

/** All that uses viem or the x402 packages. Only a team that has `payments`, or a payment that is open, loads it. */
export const x402 = () => import('./x402');
