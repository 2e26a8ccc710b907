// Prices, what runs owe, and payments.
import { z } from 'zod';

export const DEFAULT_CURRENCY = 'USD';

export const Money = z.object({
  amount: z.number().min(0).max(1_000_000_000),
  currency: z
    .string()
    .regex(/^[A-Za-z][A-Za-z\d]{1,11}$/, 'A currency is a code such as USD, EUR or USDC.')
    .optional(),
});
export type Money = z.infer<typeof Money>;

/** What one task of an agent outside the team costs. */
export const Charge = Money.required().extend({
  /** `ID@TEAM`, or the A2A agent's URL. */
  payee: z.string(),
  payment_address: z.string().optional(),
});
export type Charge = z.infer<typeof Charge>;

export interface Debt extends Charge {
  run_id: string;
  team_name: string;
  /** The task's id at the payee. */
  reference: string;
  at: number;
}

export const EVM_ADDRESS = /^0x[\da-fA-F]{40}$/;

/** A charge as a transfer of a token. `network` is a CAIP-2 id, and `asset` the token's address. */
const Transfer = Charge.extend({
  payment_address: z.string(),
  payer_address: z.string(),
  network: z.string(),
  asset: z.string(),
});

/** What a person is asked to pay, from the wallet of the team at `team_path`. */
export const PaymentOrder = Transfer.extend({ team_path: z.string() });
export type PaymentOrder = z.infer<typeof PaymentOrder>;

export const Payment = Transfer.extend({
  side: z.enum(['buyer', 'seller']),
  /** `pending`: it is signed, and its task is under way. `owed`: the task is done, and the chain has no transfer yet. */
  state: z.enum(['pending', 'owed', 'paid', 'failed']),
  /** A team's name, or an access key's. */
  payer: z.string(),
  transaction: z.string().optional(),
  /** Why it failed, or is still owed. */
  reason: z.string().optional(),
});
export type Payment = z.infer<typeof Payment>;

/** A payment, or a debt, which has no network and stays owed. */
export type LedgerEntry = Debt & Pick<Payment, 'side' | 'state'> & Partial<Payment>;

/** What a team may pay to one address in all, without asking. */
export interface Budget extends Pick<
  Payment,
  'amount' | 'currency' | 'payment_address' | 'network' | 'asset'
> {
  team_path: string;
  /** With every payment that can still be collected. */
  spent: number;
}

/** A team's `payments`, as the chain and the facilitator bear them out. */
export interface PaymentStatus {
  network: string;
  asset: string;
  currency: string;
  wallet?: { address: string; balance: number };
  /** What keeps it from paying, or from being paid. */
  problems: string[];
}
