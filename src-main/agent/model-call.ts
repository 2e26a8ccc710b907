import { setTimeout as sleep } from 'node:timers/promises';
import { message, textIn } from '../domain/parts';
import { onServer, serversOf } from '../models/pool';
import { type ChatRequest, providerFor } from '../models/provider';
import { RetryPolicy, withRetries } from '../models/retry';
import { chatUnlessSilent } from '../models/silence';
import type { ModelCapabilities, ModelReply, ResolvedModel } from '../protocol/model';
import { type Problem, ProblemError, problem, toProblem } from '../protocol/problem';
import type { ModelInput, StepOutcome } from '../protocol/step';
import type { Session } from './session';

const CAPABILITIES_KEPT_MS = 30_000;
const EMPTY_REPLY = problem('model_empty_reply', 'The model replied with no text, several times running.', {
  retryable: true,
});

const known = new Map<string, { capabilities: ModelCapabilities; until: number }>();
/** The record that each task last put in the journal. */
const journaled = new WeakMap<Session, string>();

/** What the task's model can do. Ask before each new call: it is cheap, and an overflow may have corrected it. */
export async function capabilitiesOf(session: Session): Promise<ModelCapabilities> {
  const { model } = session.brief;
  if (model.recorded) return model.recorded;
  const key = JSON.stringify(model);
  const kept = known.get(key);
  if (kept && kept.until > Date.now()) return kept.capabilities;
  const provider = await providerFor(model);
  const capabilities = await withRetries(() => provider.describe(session.signal), session.signal);
  known.set(key, { capabilities, until: Date.now() + CAPABILITIES_KEPT_MS });
  return capabilities;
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
  const record = JSON.stringify(request.capabilities);
  const capabilities = journaled.get(session) === record ? undefined : request.capabilities;
  journaled.set(session, record);
  return session.step(stepId, { ...input, capabilities }, async (server) => {
    const provider = await providerFor(onServer(model, server));
    try {
      const onText = session.streamTo(stepId);
      const reply = await chatUnlessSilent(provider, model, { ...request, signal: session.signal, onText });
      return { kind: 'reply', reply: { ...reply, cost: costOf(reply, model) } };
    } catch (error) {
      const failure = toProblem(error);
      // Another server of the pool may be up, or have the model.
      const elsewhere =
        serversOf(model).length > 1 &&
        ['model_server_down', 'model_missing', 'model_silent'].includes(failure.code);
      return { kind: 'error', problem: elsewhere ? { ...failure, retryable: true } : failure };
    }
  });
}

function costOf({ input_tokens, output_tokens }: ModelReply, { price }: ResolvedModel): number | undefined {
  return price && (input_tokens * (price.input ?? 0) + output_tokens * (price.output ?? 0)) / 1e6;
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
