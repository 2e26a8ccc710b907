import type { Link } from '../bus/link';
import type { Brief, CallInput, CallName, CallResults } from '../protocol/bus';
import type { Delta } from '../protocol/events';
import type { Message } from '../protocol/hiacp';
import { MAX } from '../protocol/limits';
import { ProblemError, problem, toProblem } from '../protocol/problem';
import type { Step } from '../protocol/run-state';
import type { StepInput, StepOutcome } from '../protocol/step';

/** Streamed text is gathered for this long, so that a fast model costs the engine no more than a slow one. */
const GATHER_MS = 20;

/** One task in this process: its line to the engine, and the steps that the journal already has. */
export class Session {
  private readonly controller = new AbortController();
  private readonly steps: Map<string, Step>;
  private readonly gathered: Delta[] = [];
  private gathering?: NodeJS.Timeout;

  constructor(
    private readonly link: Pick<Link, 'call' | 'send'>,
    private readonly runId: string,
    readonly request: Message,
    readonly brief: Brief,
  ) {
    this.steps = new Map(brief.steps.map((step) => [step.id, step]));
  }

  /** Aborted once the task is no longer this agent's. */
  get signal(): AbortSignal {
    return this.controller.signal;
  }

  drop(): void {
    this.controller.abort(new ProblemError(problem('cancelled', 'The task has ended.')));
  }

  async call<Name extends CallName>(name: Name, input: CallInput<Name>): Promise<CallResults[Name]> {
    this.signal.throwIfAborted();
    this.sendGathered();
    const result = await this.link.call({
      run_id: this.runId,
      task_id: this.request.message_id,
      name,
      input,
    });
    return result as CallResults[Name];
  }

  /** The step as it stood when this process was given the task. */
  recorded(stepId: string): Step | undefined {
    return this.steps.get(stepId);
  }

  /**
   * Does `work` once: a step that the journal has as finished gives its recorded outcome instead. A model step's
   * work is told on which server it has its slot.
   */
  async step(
    step_id: string,
    input: StepInput,
    work: (server?: string) => Promise<StepOutcome>,
  ): Promise<StepOutcome> {
    const begun = this.recorded(step_id)?.outcome ?? (await this.call('begin_step', { step_id, input }));
    if (begun && begun.kind !== 'slot') return begun;
    const finish = async (outcome: StepOutcome): Promise<StepOutcome> =>
      (await this.call('finish_step', { step_id, outcome })) ?? outcome;
    try {
      this.signal.throwIfAborted();
      return await finish(await work(begun?.server));
    } catch (error) {
      return finish({ kind: 'error', problem: toProblem(error) });
    }
  }

  /** A function that streams a model step's text to whoever is watching. */
  streamTo(step_id: string): (channel: Delta['channel'], text: string) => void {
    const offsets = { text: 0, thinking: 0 };
    const place = { run_id: this.runId, task_id: this.request.message_id, step_id };
    const latest: Partial<Record<Delta['channel'], Delta>> = {};
    return (channel, text) => {
      const open = latest[channel];
      if (open && this.gathered.includes(open)) open.text += text;
      else this.gathered.push((latest[channel] = { ...place, channel, text, offset: offsets[channel] }));
      offsets[channel] += text.length;
      this.gathering ??= setTimeout(() => this.sendGathered(), GATHER_MS);
    };
  }

  private sendGathered(): void {
    clearTimeout(this.gathering);
    this.gathering = undefined;
    for (const delta of this.gathered.splice(0))
      if (!this.signal.aborted && delta.text.length <= MAX.resultChars)
        this.link.send({ type: 'delta', delta });
  }
}
