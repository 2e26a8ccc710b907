// Takes each open payment to its end. Every step follows from its row, its run and the chain, so any host may take
// it at any time, and a kill needs no code of its own.
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt } from '../../../domain/attempt';
import { chargesOf, saleOf } from '../../../domain/features/charges';
import { tokenPlaceOf } from '../../../domain/features/payments/networks';
import { problem, toProblem } from '../../../domain/problem';
import type { StoredPayment } from '../../../journal/features/payments';
import type { Payment } from '../../../protocol/events/money';
import type { Run } from '../../runs/run';
import { type Parts, x402 } from './parts';
import { hasAnswered } from './rules';

/** The first is long enough for a short command to end before anything is loaded. */
const PAUSE_MS = { first: 2000, longest: 120_000 };
/** A buyer's node may be a block or two behind the facilitator's. */
const CONFIRM = { tries: 4, pauseMs: 1000 };

type Verdict = Pick<Payment, 'state' | 'reason' | 'transaction'>;

export const verdictOnWork = (isCompleted: boolean): Verdict =>
  isCompleted ? { state: 'owed' } : { state: 'failed', reason: 'The task was not completed.' };
const isUndecided = ({ payment }: StoredPayment): boolean =>
  payment.state === 'pending' || payment.state === 'owed';
const isToSettle = ({ payment }: StoredPayment): boolean =>
  payment.side === 'seller' && payment.state === 'owed';

/** Its caller would never get the answer. */
function stopUnpaid(run: Run, { reason }: Payment): void {
  const { state } = run;
  if (state.finished || state.stopping || hasAnswered(state)) return;
  const error = problem('payment_failed', `The caller's payment has failed. ${reason}`);
  run.record({ type: 'run_stopping', status: 'failed', error });
  run.revisit(state.tasks.values());
}

export class Reconciler {
  private readonly underWay = new Map<string, Promise<void>>();
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private closed = false;

  constructor(private readonly parts: Parts) {
    for (const id of attempt(() => parts.store.payments.openIds()) ?? []) this.watch(id);
  }

  async advanceAll(): Promise<void> {
    const ids = this.parts.store.payments.openIds();
    // A few at a time, since a public node limits its callers.
    while (ids.length > 0) await Promise.all(ids.splice(0, 4).map((id) => this.advance(id)));
  }

  /** For any run's id. Most have no payment. */
  advanceSoon(id: string): void {
    if (!this.closed && this.rowOf(id)) void this.advance(id);
  }

  /** A buyer takes no seller's word for a transfer. If one `isClaimed`, it is waited for a little. */
  async confirm(id: string, isClaimed: boolean): Promise<void> {
    for (let tries = 1; this.rowOf(id); tries++) {
      await this.advance(id);
      if (!isClaimed || tries === CONFIRM.tries || !this.rowOf(id)?.is_open) return;
      await sleep(CONFIRM.pauseMs);
    }
  }

  /** What became of the task. Only the chain can change a payment that has failed. */
  decide(id: string, verdict: Verdict, more?: Partial<StoredPayment>): void {
    this.change(id, (row) =>
      isUndecided(row) ? { ...row, ...more, payment: { ...row.payment, ...verdict } } : undefined,
    );
  }

  /** A settlement that is under way is let finish, since it cannot be called back. */
  async cancel(id: string): Promise<void> {
    while (this.underWay.has(id)) await this.underWay.get(id);
    this.decide(id, { state: 'failed', reason: 'The caller cancelled the task.' }, { cancelled: true });
    this.tellRun(id);
  }

  /** The row has been written by somebody else in this host. */
  changed(id: string): void {
    this.parts.notices.post({ type: 'payments' });
    this.tellRun(id);
    this.watch(id);
  }

  /** Records how the payment stands in its run, if this host has that. */
  tellRun(id: string): void {
    const row = this.rowOf(id);
    const run = row && this.parts.runs.owned(row.run_id);
    const task = row?.task_id ? run?.state.tasks.get(row.task_id) : run?.state.root;
    if (!row || !run || !task) return;
    const told = row.task_id ? chargesOf(run.state).get(task.id) : saleOf(run.state).latest;
    if (told?.type !== 'payment_changed' || told.charge.state !== row.payment.state)
      run.record({ type: 'payment_changed', task_id: task.id, agent_id: task.agentId, charge: row.payment });
    if (!row.task_id && row.payment.state === 'failed' && !row.cancelled) stopUnpaid(run, row.payment);
  }

  close(): void {
    this.closed = true;
    for (const timer of this.timers.values()) clearTimeout(timer);
  }

  private rowOf(id: string): StoredPayment | undefined {
    return this.closed ? undefined : this.parts.store.payments.get(id);
  }

  private watch(id: string, pause = PAUSE_MS.first): void {
    clearTimeout(this.timers.get(id));
    this.timers.delete(id);
    if (!this.rowOf(id)?.is_open) return;
    const again = (): void => void this.advance(id, Math.min(pause * 2, PAUSE_MS.longest));
    this.timers.set(id, setTimeout(again, pause).unref());
  }

  /** One step at a time for a payment. It never fails: what could not be done is tried again after `pause`. */
  private advance(id: string, pause?: number): Promise<void> {
    const done = (this.underWay.get(id) ?? Promise.resolve())
      .then(() => this.step(id))
      .catch((error: unknown) => this.note(id, toProblem(error).message))
      .then(() => (this.tellRun(id), this.watch(id, pause)))
      .catch(() => undefined)
      .finally(() => this.underWay.get(id) === done && this.underWay.delete(id));
    this.underWay.set(id, done);
    return done;
  }

  private async step(id: string): Promise<void> {
    const before = this.rowOf(id);
    if (!before?.is_open) return;
    const verdict = before.payment.side === 'seller' && before.payment.state === 'pending' && this.byWork(id);
    if (verdict) this.decide(id, verdict);
    // Nobody has tried to settle what has only just become owed. Otherwise a try may have been cut off.
    if (!verdict || verdict.state !== 'owed')
      await this.readChain(id).catch((error: unknown) => this.note(id, toProblem(error).message));
    const row = this.rowOf(id);
    if (!row?.signed || !isToSettle(row)) return;
    const { Facilitator } = await x402();
    const settled = await new Facilitator(this.parts.secrets.resolve(row.facilitator ?? '')).settle(
      row.signed,
    );
    // A refusal may be of a second try, while the first is on its way into a block. So it decides nothing.
    if ('reason' in settled) this.note(id, settled.reason);
    // The facilitator's word is enough to give the answer, but only the chain closes a payment.
    else this.decide(id, { state: 'paid', reason: undefined, ...settled });
    this.tellRun(id);
    await this.readChain(id);
  }

  private byWork(runId: string): Verdict | undefined {
    const { runs, store } = this.parts;
    const state = runs.owned(runId)?.state;
    if (state && hasAnswered(state)) return { state: 'owed' };
    const run = store.journal.find(runId);
    if (!run) return store.quotes.get(runId) ? undefined : { state: 'failed', reason: 'The task is gone.' };
    return run.ended_at === null ? undefined : verdictOnWork(run.status === 'completed');
  }

  private async readChain(id: string): Promise<void> {
    const row = this.rowOf(id);
    if (!row?.is_open) return;
    const { Chain } = await x402();
    const chain = await Chain.open(
      this.parts.secrets.resolve({ ...tokenPlaceOf(row.payment), rpc: row.rpc }),
    );
    const found = await chain.find(row);
    if (found.is === 'paid') return this.finish(id, { state: 'paid', transaction: found.transaction });
    if (found.is === 'void')
      return this.finish(id, { state: 'failed', reason: found.reason }, row.valid_before);
    if (!found.isFunded && isToSettle(row))
      this.decide(id, { state: 'failed', reason: "The payer's wallet no longer holds enough." });
  }

  /** A verdict that rests on the time `validBefore` lapses if the payment has been signed again since. */
  private finish(id: string, verdict: Verdict, validBefore = Infinity): void {
    this.change(id, (row) => {
      if (row.valid_before > validBefore) return undefined;
      const reason =
        verdict.state === 'failed' && row.payment.state === 'failed' ? row.payment.reason : verdict.reason;
      const payment = { ...row.payment, state: verdict.state, transaction: verdict.transaction, reason };
      return { ...row, signed: undefined, is_open: false, payment };
    });
  }

  private note(id: string, cause: string): void {
    const reason = this.parts.secrets.hide(cause);
    this.change(id, (row) =>
      row.payment.state === 'owed' && row.payment.reason !== reason
        ? { ...row, payment: { ...row.payment, reason } }
        : undefined,
    );
  }

  private change(id: string, how: (row: StoredPayment) => StoredPayment | undefined): void {
    if (!this.rowOf(id)) return;
    this.parts.store.payments.update(id, how);
    this.parts.notices.post({ type: 'payments' });
  }
}
