// Payments, and the standing budgets that they draw on. Every write is synced, since money moves after it.
import type { PaymentPayload } from '@x402/core/types';
import { sumOf } from '../../domain/money';
import type { Budget, LedgerEntry, Payment } from '../../protocol/events/money';
import type { Database } from '../database';

export interface StoredPayment extends Pick<LedgerEntry, 'run_id' | 'team_name' | 'reference' | 'at'> {
  id: string;
  /** The buyer's task. A seller's is its run's first. */
  task_id?: string;
  payment: Payment;
  /** The amount, in the token's smallest unit. */
  units: string;
  nonce: string;
  /** In seconds. No signature that was given holds any longer. */
  valid_before: number;
  /** The transfer is in no earlier block. */
  from_block: number;
  /** These two are as in the team's file, so they may hold references to secrets. */
  rpc: string;
  facilitator?: string;
  /** What a seller gives its facilitator. It is dropped once it is of no more use. */
  signed?: PaymentPayload;
  /** The seller's caller has cancelled the task. */
  cancelled?: boolean;
  /** The chain may still change it. So may a failed one, until its signature has expired. */
  is_open: boolean;
}

type StoredBudget = Omit<Budget, 'spent'>;

function authorizationOf({ payment: { side, network, asset, payer_address }, nonce }: StoredPayment): string {
  return [side, network, asset, payer_address, nonce].join(' ').toLowerCase();
}

export class Payments {
  constructor(private readonly database: Database) {}

  get(id: string): StoredPayment | undefined {
    return this.select('WHERE id = ?', id)[0];
  }

  openIds(): string[] {
    return this.database.column('SELECT id FROM payments WHERE is_open');
  }

  entries(runId?: string): LedgerEntry[] {
    const rows = runId === undefined ? this.select('') : this.select('WHERE run_id = ?', runId);
    return rows.map(({ run_id, team_name, reference, at, payment }) => ({
      run_id,
      team_name,
      reference,
      at,
      ...payment,
    }));
  }

  /** Enters a seller's payment, unless its task has one, or its authorization is another task's. */
  addSale(row: StoredPayment): boolean {
    return this.database.synced(() => this.write('IGNORE', row, null));
  }

  /**
   * Enters a buyer's payment, in the place of one that has expired. It draws on the team's budget for its payee if that
   * has room, and otherwise needs `isApproved`. One transaction, so that parallel runs and hosts cannot overdraw.
   */
  addPurchase(row: StoredPayment, teamPath: string, isApproved: boolean): boolean {
    return this.database.synced(() => {
      const earlier = this.get(row.id);
      if (earlier && (earlier.is_open || earlier.payment.state === 'paid')) return true;
      const { network, asset, payment_address } = row.payment;
      const budget = this.database.get<{ budget_id: number; amount: number }>(
        'SELECT * FROM budgets WHERE team_path = ? AND network = ? AND asset = ? AND payment_address = ?',
        teamPath,
        network,
        asset,
        payment_address,
      );
      const fits = budget && sumOf([...this.drawnOn(budget.budget_id), row.payment]) <= budget.amount;
      return (fits || isApproved) && this.write('REPLACE', row, fits ? budget.budget_id : null);
    });
  }

  /** `change` gets the row as it is now, and gives nothing to leave it so. One that is closed never changes. */
  update(id: string, change: (row: StoredPayment) => StoredPayment | undefined): StoredPayment | undefined {
    return this.database.synced(() => {
      const row = this.get(id);
      const next = row?.is_open ? change(row) : undefined;
      if (!next) return row;
      const sql = 'UPDATE payments SET is_open = ?, body = ? WHERE id = ?';
      this.database.run(sql, Number(next.is_open), JSON.stringify(next), id);
      return next;
    });
  }

  budgets(teamPath: string): Budget[] {
    return this.database
      .all<StoredBudget & { budget_id: number }>(
        'SELECT * FROM budgets WHERE team_path = ? ORDER BY 1',
        teamPath,
      )
      .map(({ budget_id, ...budget }) => ({ ...budget, spent: sumOf(this.drawnOn(budget_id)) }));
  }

  /** It gets a new id, so what an earlier one paid does not count. */
  setBudget({ team_path, network, asset, payment_address, amount, currency }: StoredBudget): void {
    const sql = 'INSERT OR REPLACE INTO budgets VALUES (NULL, ?, ?, ?, ?, ?, ?)';
    this.database.synced(() =>
      this.database.run(sql, team_path, network, asset, payment_address, amount, currency),
    );
  }

  endBudget(teamPath: string, address: string): boolean {
    const sql = 'DELETE FROM budgets WHERE team_path = ? AND payment_address = ?';
    return this.database.synced(() => this.database.run(sql, teamPath, address).changes > 0);
  }

  private drawnOn(budgetId: number): { amount: number }[] {
    return this.database.all(
      `SELECT body ->> '$.payment.amount' AS amount FROM payments
       WHERE budget_id = ? AND (is_open OR body ->> '$.payment.state' = 'paid')`,
      budgetId,
    );
  }

  private write(onConflict: 'IGNORE' | 'REPLACE', row: StoredPayment, budgetId: number | null): boolean {
    const sql = `INSERT OR ${onConflict} INTO payments VALUES (?, ?, ?, ?, 1, ?)`;
    return (
      this.database.run(sql, row.id, row.run_id, authorizationOf(row), budgetId, JSON.stringify(row))
        .changes > 0
    );
  }

  private select(where: string, ...values: string[]): StoredPayment[] {
    return this.database
      .column<string>(`SELECT body FROM payments ${where} ORDER BY rowid DESC`, ...values)
      .map((body) => this.database.parse<StoredPayment>(body));
  }
}
