// Prices, and what runs owe. Muster keeps the account, and moves no money.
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
