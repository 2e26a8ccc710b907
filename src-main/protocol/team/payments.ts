import { z } from 'zod';

export const PRIVATE_KEY = /^(?:0x)?([\da-f]{64})$/i;

/** How a team pays and is paid, with x402. `domain/features/payments/check.ts` checks the values. */
export const PaymentSettings = z.looseObject({
  /** A CAIP-2 id, such as `eip155:8453`. */
  network: z.string().optional(),
  /** The address of an EIP-3009 token. */
  asset: z.string().optional(),
  /** A node of the network, from which the chain is read. */
  rpc: z.string().optional(),
  /** With it, the team takes payment for its agents that have a price. */
  facilitator: z.string().optional(),
  /** With it, the team pays. `${env:NAME}` or `${secret:NAME}`. */
  wallet: z.string().optional(),
});
export type PaymentSettings = z.infer<typeof PaymentSettings>;
