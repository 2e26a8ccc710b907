// What runs owe. A debt is written with its event, and outlasts its run.
import type { EventOf } from '../../protocol/events/events';
import type { Debt } from '../../protocol/events/money';
import type { Database } from '../database';

export function enterDebt(
  database: Database,
  run: number,
  { charge, reference }: Pick<EventOf<'debt_recorded'>, 'charge' | 'reference'>,
  at: number,
): void {
  database.run(
    'INSERT INTO ledger SELECT run_id, team_name, ?, ?, ?, ?, ?, ? FROM runs WHERE id = ?',
    charge.payee,
    reference,
    charge.payment_address ?? null,
    charge.amount,
    charge.currency,
    at,
    run,
  );
}

export class Ledger {
  constructor(private readonly database: Database) {}

  /** Newest first. */
  debts(runId?: string): Debt[] {
    const rows = this.database.all<Debt>(
      'SELECT * FROM ledger WHERE run_id = coalesce(?, run_id) ORDER BY rowid DESC',
      runId ?? null,
    );
    return rows.map((debt) => ({ ...debt, payment_address: debt.payment_address ?? undefined }));
  }
}
