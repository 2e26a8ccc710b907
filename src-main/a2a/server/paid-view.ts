// A task that must be paid for. It has no run until its payment is verified, and no answer until that is settled.
import { type Part, Role, type Task, type TaskStatus } from '@a2a-js/sdk';
import { isOver } from '../../domain/addresses';
import type { RunState } from '../../domain/run/run-state';
import type { Api } from '../../protocol/api';
import type { Standing } from '../../protocol/frames/outside';
import { STATES, X402 } from '../wire';
import type { Sale, Sales } from './contracts';
import { TaskView, type View, messageOf } from './view';

export class PaidView implements View {
  readonly contextId: string;
  private readonly quotedAt: number;

  constructor(
    private readonly api: Api,
    private readonly sales: Sales,
    readonly id: string,
    private sale: Sale,
    private work: TaskView | undefined,
  ) {
    this.contextId = work?.contextId ?? sale.quote?.context_id ?? '';
    this.quotedAt = sale.quote?.at ?? 0;
  }

  get run(): RunState | undefined {
    return this.work?.run;
  }

  async catchUp(): Promise<void> {
    await this.work?.catchUp();
    this.sale = this.sales.find(this.id) ?? this.sale;
    if (!this.sale.quote) this.work ??= await TaskView.read(this.api, this.id);
  }

  standing(): Standing {
    const { stage, says, cancelled } = this.sale;
    const work = this.work?.standing();
    if (stage === 'required') return { state: 'input_required', mark: 'price', says };
    if (cancelled && stage !== 'completed') return { state: 'canceled', mark: 'end', says };
    // The run's own reason says more than that its payment was dropped.
    if (work && isOver(work) && work.state !== 'completed') return work;
    if (stage === 'failed' || stage === 'rejected') return { state: 'failed', mark: 'end', says };
    const isHeld = !work || (work.state === 'completed' && stage !== 'completed');
    const standing: Standing = isHeld ? { state: 'working' } : work;
    return { mark: stage, ...standing, says: standing.says ?? says };
  }

  status(): TaskStatus {
    const { state, mark, says = '' } = this.standing();
    const { required, receipt } = this.sale;
    const stage = isOver({ state }) && this.sale.stage === 'verified' ? 'failed' : this.sale.stage;
    const metadata = {
      [X402.status]: `payment-${stage}`,
      ...(required && { [X402.required]: required }),
      ...(receipt && { [X402.receipts]: [receipt] }),
      ...(receipt?.errorReason && { [X402.error]: receipt.errorReason }),
    };
    const message = { ...messageOf(this, `${this.id}-${mark}`, Role.ROLE_AGENT, says), metadata };
    const timestamp = this.work?.status().timestamp ?? new Date(this.quotedAt).toISOString();
    return { state: STATES[state], message, timestamp };
  }

  async task(historyLength?: number, withArtifacts = true): Promise<Task> {
    const status = this.status();
    const work = await this.work?.task(historyLength, withArtifacts && this.sale.stage === 'completed');
    const { id, contextId } = this;
    return { id, contextId, artifacts: [], history: [], metadata: undefined, ...work, status };
  }

  async answer(): Promise<Part | undefined> {
    return this.sale.stage === 'completed' ? this.work?.answer() : undefined;
  }

  /** A caller could read the answer as it is written, and cancel before it is settled. */
  async draft(): Promise<undefined> {}
}
