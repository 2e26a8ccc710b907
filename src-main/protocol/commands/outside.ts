import { z } from 'zod';
import { type Budget, EVM_ADDRESS, type LedgerEntry, Money, type PaymentStatus } from '../events/money';
import {
  A2aAddress,
  type CardSummary,
  type DirectoryEntry,
  Listen,
  type Publication,
} from '../frames/outside';
import type { Problem } from '../problem';
import { command, path, run_id, team_path } from './command';

/** Calls between teams, over A2A. */
export const OUTSIDE_COMMANDS = {
  /** The agents of the user's trusted teams. With `team_path`: of the other teams, and the public ones of its partners. */
  'directory.list': command({ team_path: path.optional() })<{
    agents: DirectoryEntry[];
    problems: Problem[];
  }>(),
  /** The agent that `ID@TEAM`, or a public id, means to this team. `trust` is for this once. */
  'directory.find': command({
    team_path,
    address: z.string().min(1),
    trust: z.boolean().optional(),
  })<DirectoryEntry>(),
  'a2a.card': command(A2aAddress.shape)<CardSummary>(),
  'a2a.status': command({ team_path })<Publication>(),
  /** Serves the team over A2A until this host closes. With `keep`, the app does so again at each start. */
  'a2a.publish': command({
    team_path,
    ...Listen.shape,
    allow: z.array(z.string()).optional(),
    keep: z.boolean().optional(),
  })<Publication>(),
  'a2a.unpublish': command({ team_path })<Publication>(),
  /** Publishes the teams that were kept. */
  'a2a.restore': command({})(),
  /** The key is given this once, and is not stored. */
  'a2a.add_key': command({ team_path, name: z.string().trim().min(1, 'Say whom the key is for.').max(100) })<{
    key_id: string;
    key: string;
  }>(),
  'a2a.revoke_key': command({ team_path, key_id: z.string() })<Publication>(),
  /** The debts and payments of one run, or of all. Newest first. */
  'ledger.list': command({ run_id: run_id.optional() })<LedgerEntry[]>(),
  /** Looks up every payment on the chain that can still change, and settles those that are owed to the user. */
  'payments.reconcile': command({})(),
  /** `trust` is for this once. */
  'payments.status': command({ team_path, trust: z.boolean().optional() })<PaymentStatus>(),
  'payments.budgets': command({ team_path })<Budget[]>(),
  /** From now on, the team may pay that address so much in all without asking. 0 ends its budget. */
  'payments.set_budget': command({
    team_path,
    payment_address: z.string().regex(EVM_ADDRESS, 'An address is 0x and 40 hexadecimal digits.'),
    amount: Money.shape.amount,
  })(),
};
