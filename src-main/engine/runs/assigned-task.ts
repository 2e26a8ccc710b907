import { outerStepOf } from '../../domain/run/step-ids';
import { type Task, openSteps } from '../../domain/run/task';
import { isStandIn, onlyReports } from '../../domain/team/agents';
import type { Delta } from '../../protocol/events/events';
import type { Step } from '../../protocol/events/step';
import type { Brief } from '../../protocol/frames/agent';
import { MAX } from '../../protocol/limits';
import type { Problem } from '../../protocol/problem';
import type { AgentInstance } from '../agents/instance';
import type { Run } from './run';

/** A task while one process has it, with all that must be let go when that ends. */
export class AssignedTask {
  /** For each open model step, the function that gives up its slot. */
  readonly slots = new Map<string, (failure?: Problem) => void>();
  /** What each open model step has written so far, by step and channel. */
  readonly streams = new Map<string, Delta>();
  /** The steps that a limit keeps from going on. */
  private readonly stalled = new Set<string>();

  constructor(
    readonly run: Run,
    readonly task: Task,
    readonly instance: AgentInstance,
    readonly brief: Pick<Brief, 'agent' | 'model'>,
    /** Whose past the brief's history holds. */
    readonly historySubject?: string,
  ) {}

  /** For a call that a limit forbids. It gets no answer: the run is let go, and the call is made again later. */
  async stall(stepId: string): Promise<void> {
    this.stalled.add(outerStepOf(stepId) ?? stepId);
    await this.run.until(this.task, () => undefined);
  }

  /** Whether it has a model call or a side effect under way that will end by itself, and is worth waiting for. */
  isFinishing(): boolean {
    const steps = openSteps(this.task);
    const isWaiting = ({ id, approval }: Step): boolean =>
      this.stalled.has(id) ||
      (approval !== undefined && !approval.decision) ||
      steps.some((inner) => outerStepOf(inner.id) === id) ||
      this.task.children.some(({ parentStepId, reply }) => parentStepId === id && !reply);
    // A model call may be the very thing that used up the time.
    const hasTime = this.run.state.limit?.limit !== 'max_seconds';
    return steps.some((step) =>
      this.slots.has(step.id) ? hasTime && !step.queued : step.effect === 'write' && !isWaiting(step),
    );
  }

  /** Keeps a piece of the text of an open model step, or of one that waits for an outside agent. Says whether there is such a step. */
  stream(delta: Delta): boolean {
    const { agent } = this.brief;
    const step = isStandIn(agent) || onlyReports(agent) ? this.task.steps.get(delta.step_id) : undefined;
    if (!this.slots.has(delta.step_id) && (!step || step.outcome)) return false;
    const key = `${delta.step_id} ${delta.channel}`;
    const sofar = delta.offset === 0 ? '' : (this.streams.get(key)?.text ?? '');
    if (sofar.length + delta.text.length > MAX.resultChars) return false;
    this.streams.set(key, { ...delta, offset: 0, text: sofar + delta.text });
    return true;
  }

  /** What an open model step has written so far, unless that is the JSON of a choice. */
  textOf(stepId: string): string | undefined {
    const input = this.task.steps.get(stepId)?.input;
    const isProse = input?.kind === 'model' ? input.mode !== 'constrained' : onlyReports(this.brief.agent);
    return (isProse && this.streams.get(`${stepId} text`)?.text) || undefined;
  }

  endStep(stepId: string, failure?: Problem): void {
    this.slots.get(stepId)?.(failure);
    this.slots.delete(stepId);
    for (const [key, { step_id }] of this.streams) if (step_id === stepId) this.streams.delete(key);
  }

  end(): void {
    for (const release of this.slots.values()) release();
    this.run.endWaits(this.task);
  }
}
