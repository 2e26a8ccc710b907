import { setTimeout as sleep } from 'node:timers/promises';
import { WAIT_FOR_MODEL } from '../domain/model-wait';
import { message, textIn } from '../domain/parts';
import { corrected } from '../models/learned';
import { onServer, serversOf } from '../models/pool';
import { type ChatRequest, providerFor } from '../models/provider';
import { RetryPolicy, busyPause, withRetries } from '../models/retry';
import { chatUnlessSilent } from '../models/silence';
import type { ModelCapabilities, ModelReply, ResolvedModel } from '../protocol/model';
import { type Problem, ProblemError, problem, toProblem } from '../protocol/problem';
import type { ModelInput, StepOutcome } from '../protocol/step';
import type { Session } from './session';

const WAIT_STEP = 'wait';
const CAPABILITIES_KEPT_MS = 30_000;
const EMPTY_REPLY = problem('model_empty_reply', 'The model replied with no text, several times running.', {
  retryable: true,
});

const known = new Map<string, { capabilities: ModelCapabilities; until: number }>();

interface TaskModel {
  /** It is looked up once, so that a task's prompts keep their shape. */
  capabilities?: Promise<ModelCapabilities>;
  /** The record that the task last put in the journal. */
  journaled?: string;
  /** How many tries running have found the server busy. */
  refusals: number;
}

const tasks = new WeakMap<Session, TaskModel>();

function taskModelOf(session: Session): TaskModel {
  const state = tasks.get(session) ?? { refusals: 0 };
  tasks.set(session, state);
  return state;
}

/** What the task's model can do. Ask before each new call: it is cheap, and a refusal may have corrected it. */
export async function capabilitiesOf(session: Session): Promise<ModelCapabilities> {
  const { model } = session.brief;
  if (model.recorded) return model.recorded;
  const task = taskModelOf(session);
  task.capabilities = (task.capabilities ?? lookUp(session)).then(
    (record) => corrected(model, record),
    (error: unknown) => {
      task.capabilities = undefined;
      throw error;
    },
  );
  return task.capabilities;
}

/** A wait for a busy or loading server is a step, so that it shows, and counts against no time-out. */
async function lookUp(session: Session): Promise<ModelCapabilities> {
  const {
    brief: { model },
    signal,
  } = session;
  const key = JSON.stringify(model);
  const kept = known.get(key);
  const earlier = session.recorded(WAIT_STEP);
  let waiting = earlier !== undefined && !earlier.outcome;
  let mayBegin = earlier === undefined;
  const beginWait = async ({ code, message: reason }: Problem): Promise<void> => {
    if (code !== 'model_busy' || !mayBegin) return;
    mayBegin = false;
    const input = { kind: 'tool' as const, name: WAIT_FOR_MODEL, arguments: { reason } };
    waiting = (await session.call('begin_step', { step_id: WAIT_STEP, input })) === null;
  };
  const endWait = (outcome: StepOutcome): void => {
    if (waiting && !signal.aborted) session.post('finish_step', { step_id: WAIT_STEP, outcome });
  };
  try {
    const provider = await providerFor(model);
    const isFresh = kept !== undefined && kept.until > Date.now();
    const capabilities = isFresh
      ? kept.capabilities
      : await withRetries(() => provider.describe(signal), signal, beginWait);
    if (!isFresh) known.set(key, { capabilities, until: Date.now() + CAPABILITIES_KEPT_MS });
    endWait({ kind: 'result', result: 'The server is ready.' });
    return capabilities;
  } catch (error) {
    endWait({ kind: 'error', problem: toProblem(error) });
    throw error;
  }
}

/** The tries of one model call, each of which is a step. */
export class Retries {
  private readonly policy = new RetryPolicy();

  constructor(private readonly session: Session) {}

  /**
   * Whether to try again after this failure, as the step `nextStepId`. It waits first where that helps, unless the
   * journal has that step already. Mark a failure `retryable` if the next try will be made in another way.
   */
  async allow(failure: Problem, nextStepId: string): Promise<boolean> {
    const seconds = this.policy.after(failure);
    if (seconds === undefined) return false;
    const { session } = this;
    const replays = session.recorded(nextStepId) || session.brief.model.recorded;
    // The engine holds the next step for as long as a server has asked.
    if (!replays && failure.retry_after_seconds === undefined)
      await sleep(seconds * 1000, undefined, { signal: session.signal });
    return true;
  }
}

/** One try, as the step `stepId`. A failure is an outcome. */
export async function callModel(
  session: Session,
  stepId: string,
  input: ModelInput,
  request: Omit<ChatRequest, 'signal' | 'onText'>,
): Promise<StepOutcome> {
  const { model } = session.brief;
  const task = taskModelOf(session);
  const record = JSON.stringify(request.capabilities);
  const capabilities = task.journaled === record ? undefined : request.capabilities;
  task.journaled = record;
  return session.step(stepId, { ...input, capabilities }, async (server) => {
    const provider = await providerFor(onServer(model, server));
    try {
      const onText = session.streamTo(stepId);
      const reply = await chatUnlessSilent(provider, model, { ...request, signal: session.signal, onText });
      task.refusals = 0;
      return { kind: 'reply', reply: { ...reply, cost: costOf(reply, model) } };
    } catch (error) {
      const failure = toProblem(error);
      if (failure.code === 'model_busy' && failure.retryable) {
        // The engine leaves the server alone for this long, with the next try in its queue.
        const retry_after_seconds = failure.retry_after_seconds ?? busyPause(task.refusals++);
        return { kind: 'error', problem: { ...failure, retry_after_seconds } };
      }
      // Another server of the pool may be up, or have the model.
      const elsewhere =
        serversOf(model).length > 1 &&
        ['model_server_down', 'model_missing', 'model_silent'].includes(failure.code);
      return { kind: 'error', problem: elsewhere ? { ...failure, retryable: true } : failure };
    }
  });
}

function costOf(reply: ModelReply, { price }: ResolvedModel): number | undefined {
  if (!price) return undefined;
  const { input = 0, output = 0, cached = input } = price;
  const fromCache = Math.min(reply.cached_tokens ?? 0, reply.input_tokens);
  return ((reply.input_tokens - fromCache) * input + fromCache * cached + reply.output_tokens * output) / 1e6;
}

/** A skill's own call: one prompt, and text back. */
export async function complete(session: Session, key: string, prompt: string): Promise<string> {
  const callAnew = async (stepId: string): Promise<StepOutcome> => {
    const capabilities = await capabilitiesOf(session);
    const messages = [message('user', prompt)];
    const change = { kept: 0, added: messages, history_turns: 0, inbox_read: 0 };
    return callModel(
      session,
      stepId,
      { kind: 'model', model: capabilities.name, mode: 'text', ...change },
      { capabilities, messages },
    );
  };
  const retries = new Retries(session);
  for (let attempt = 1; ; attempt++) {
    const stepId = `${key}.${attempt}`;
    const outcome = session.recorded(stepId)?.outcome ?? (await callAnew(stepId));
    const text = outcome.kind === 'reply' ? textIn(outcome.reply.parts) : '';
    if (text.trim() !== '') return text;
    const failure = outcome.kind === 'error' ? outcome.problem : EMPTY_REPLY;
    if (!(await retries.allow(failure, `${key}.${attempt + 1}`))) throw new ProblemError(failure);
  }
}
