import { isDeepStrictEqual } from 'node:util';
import { derivedId } from '../bus/ids';
import type { Link } from '../bus/local';
import { compose } from '../domain/messages';
import { ProblemError, problem, toProblem } from '../domain/problem';
import { outerStepOf } from '../domain/run/step-ids';
import { costOf } from '../domain/run/usage';
import { Pacer } from '../models/pacer';
import { onServer } from '../models/pool';
import { type ChatRequest, providerFor } from '../models/provider';
import { RetryAdvice } from '../models/retry';
import { watchedCall } from '../models/watched-call';
import type { Delta } from '../protocol/events/events';
import type { ModelInput, Step, StepInput, StepOutcome } from '../protocol/events/step';
import type { Brief, CallInput, CallName, CallResults, RequestStatus } from '../protocol/frames/agent';
import type { Body, Message } from '../protocol/hiacp';
import { MAX } from '../protocol/limits';
import type { ModelCapabilities } from '../protocol/team/model';
import { OutputSender } from './commands/output-sender';

const TASK_ENDED = new ProblemError(problem('cancelled', 'The task has ended.'));

export type SendOptions = Pick<CallInput<'send'>, 'wait' | 'timeout_seconds' | 'handoff'>;

const failed = (error: unknown): StepOutcome => ({ kind: 'error', problem: toProblem(error) });

/** One task in this process: its calls to the engine, and the steps that the journal already has. */
export class TaskConnection {
  private controller?: AbortController;
  private dropped = false;
  /** Why a reported call failed, for the next call to throw. */
  private refusal?: unknown;
  /** The model's record that the task last put in the journal. */
  private journaled?: ModelCapabilities;
  private readonly advice = new RetryAdvice();
  private readonly steps: Map<string, Step>;
  private readonly gathered: Delta[] = [];
  private readonly pacer = new Pacer(() => this.sendGathered());

  constructor(
    private readonly link: Pick<Link, 'call' | 'send'>,
    readonly runId: string,
    readonly request: Message,
    readonly brief: Brief,
  ) {
    this.steps = new Map(brief.steps.map((step) => [step.id, step]));
  }

  /** Aborted once the task is no longer this agent's. It is costly, so a task that never asks has none. */
  get signal(): AbortSignal {
    this.controller ??= new AbortController();
    if (this.dropped) this.controller.abort(TASK_ENDED);
    return this.controller.signal;
  }

  drop(): void {
    this.dropped = true;
    this.controller?.abort(TASK_ENDED);
  }

  async call<Name extends CallName>(name: Name, input: CallInput<Name>): Promise<CallResults[Name]> {
    const result = await this.send(name, input);
    const { refusal } = this;
    this.refusal = undefined;
    if (refusal) throw refusal;
    return result as CallResults[Name];
  }

  /**
   * A call whose answer is not waited for, so that it shares a commit with the next. The engine takes calls in order,
   * so the next answer confirms this one too. Nothing that has an effect may be done until then.
   */
  report<Name extends 'accept' | 'finish_step'>(name: Name, input: CallInput<Name>): void {
    this.send(name, input).catch((error: unknown) => (this.refusal = error));
  }

  /** Tells the user of a fault in this task's work, once for each code. */
  async warn(code: string, message: string): Promise<void> {
    await this.call('warn', { key: `${code} ${this.request.message_id}`, code, message });
  }

  /** The run has each such text once, whichever of the agent's tasks gives it. */
  async warnOnce(code: string, text: string): Promise<void> {
    const message = text.slice(0, 1000);
    await this.call('warn', { key: `${code} ${message}`, code, message });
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
    if (this.dropped) throw TASK_ENDED;
    return this.finish(step_id, input, work(begun?.server));
  }

  /** One try of a model call. A failure is an outcome. */
  modelStep(
    stepId: string,
    input: ModelInput,
    request: Omit<ChatRequest, 'signal' | 'onText'>,
  ): Promise<StepOutcome> {
    const { model } = this.brief;
    const isKnown = isDeepStrictEqual(this.journaled, request.capabilities);
    this.journaled = request.capabilities;
    return this.step(
      stepId,
      { ...input, capabilities: isKnown ? undefined : this.journaled },
      async (server) => {
        const provider = await providerFor(onServer(model, server));
        try {
          const watched = { ...request, signal: this.signal, onText: this.streamTo(stepId) };
          const reply = await watchedCall(provider, model, watched);
          this.advice.answered();
          return { kind: 'reply', reply: { ...reply, cost: costOf(reply, model) } };
        } catch (error) {
          return { kind: 'error', problem: this.advice.on(toProblem(error), model) };
        }
      },
    );
  }

  /** Sends a message as a part of a step. Its id derives from `key`, so a repeat gets the first one's reply. */
  async sendMessage(
    step_id: string,
    key: string,
    receiver_id: string,
    body: Body,
    options: SendOptions,
  ): Promise<RequestStatus & { id: string }> {
    const id = derivedId(this.request.message_id, key);
    const conversation_id = options.handoff ? this.request.conversation_id : id;
    const envelope = { message_id: id, conversation_id, sender_id: this.brief.agent.id, receiver_id };
    const message = compose(envelope, body, Date.now());
    return { id, ...(await this.call('send', { step_id, message, ...options })) };
  }

  /**
   * For a step whose work is only to send a message, which can then travel with its start. Where a guard answers in
   * the step's place, the engine refuses the message.
   */
  async sendingStep(
    step_id: string,
    input: StepInput,
    work: () => Promise<StepOutcome>,
  ): Promise<StepOutcome> {
    const recorded = this.recorded(step_id)?.outcome;
    if (recorded) return recorded;
    const beginning = this.call('begin_step', { step_id, input });
    const working = work().catch(failed);
    const begun = await beginning;
    return begun && begun.kind !== 'slot' ? begun : this.finish(step_id, input, working);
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
      this.pacer.gathered(text);
    };
  }

  /** For what a step's commands print. It still sends once the task has ended. */
  outputOf(step_id: string): OutputSender {
    const place = { run_id: this.runId, task_id: this.request.message_id, step_id };
    return new OutputSender(place, (frame) => this.link.send(frame));
  }

  private async finish(
    step_id: string,
    input: StepInput,
    working: Promise<StepOutcome>,
  ): Promise<StepOutcome> {
    // What a skill returned, or is told by its model, goes on only once it is stored.
    const isSkills = input.kind === 'tool' ? input.skill : outerStepOf(step_id);
    const store = async (outcome: StepOutcome): Promise<StepOutcome> => {
      if (isSkills) return (await this.call('finish_step', { step_id, outcome })) ?? outcome;
      this.report('finish_step', { step_id, outcome });
      return outcome;
    };
    return working.then(store).catch((error: unknown) => store(failed(error)));
  }

  private send<Name extends CallName>(name: Name, input: CallInput<Name>): Promise<unknown> {
    if (this.dropped) throw TASK_ENDED;
    this.pacer.flush();
    return this.link.call({ run_id: this.runId, task_id: this.request.message_id, name, input });
  }

  private sendGathered(): void {
    for (const delta of this.gathered.splice(0))
      if (!this.dropped && delta.text.length <= MAX.resultChars) this.link.send({ type: 'delta', delta });
  }
}
