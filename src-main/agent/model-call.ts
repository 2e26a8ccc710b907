import { setTimeout as sleep } from 'node:timers/promises';
import { onServer, serversOf } from '../models/pool';
import { type ChatRequest, type ModelFacts, providerFor } from '../models/provider';
import { chatUnlessSilent } from '../models/silence';
import type { ModelReply, ResolvedModel } from '../protocol/model';
import { ProblemError, fail, toProblem } from '../protocol/problem';
import type { ModelInput, StepOutcome } from '../protocol/step';
import type { Session } from './session';

export const MAX_ATTEMPTS = 4;
const FACTS_KEPT_MS = 30_000;

const knownFacts = new Map<string, { facts: ModelFacts; until: number }>();

export function backOff(attempt: number, signal: AbortSignal): Promise<void> {
  return sleep(100 * 3 ** (attempt - 1), undefined, { signal });
}

export async function factsOf(model: ResolvedModel, signal: AbortSignal): Promise<ModelFacts> {
  if (model.recorded) return { name: model.name, contextTokens: model.context_tokens, ...model.recorded };
  const key = JSON.stringify([model.provider, serversOf(model), model.name, model.context_tokens]);
  const known = knownFacts.get(key);
  if (known && known.until > Date.now()) return known.facts;
  const provider = await providerFor(model);
  for (let attempt = 1; ; attempt++) {
    try {
      const facts = await provider.describe(signal);
      knownFacts.set(key, { facts, until: Date.now() + FACTS_KEPT_MS });
      return facts;
    } catch (error) {
      const { retryable, retry_after_seconds = 0 } = toProblem(error);
      if (attempt === MAX_ATTEMPTS || !retryable) throw error;
      await sleep(retry_after_seconds * 1000, undefined, { signal });
      await backOff(attempt, signal);
    }
  }
}

export async function callModel(
  session: Session,
  stepId: string,
  input: ModelInput,
  request: Omit<ChatRequest, 'signal' | 'onText'>,
): Promise<StepOutcome> {
  const { model } = session.brief;
  return session.step(stepId, input, async (server) => {
    const provider = await providerFor(onServer(model, server));
    try {
      const onText = session.streamTo(stepId);
      const reply = await chatUnlessSilent(provider, model, { ...request, signal: session.signal, onText });
      return { kind: 'reply', reply: { ...reply, cost: costOf(reply, model) } };
    } catch (error) {
      const problem = toProblem(error);
      // Another server of the pool may be up, or have the model.
      const elsewhere =
        serversOf(model).length > 1 &&
        ['model_server_down', 'model_missing', 'model_silent'].includes(problem.code);
      return { kind: 'error', problem: elsewhere ? { ...problem, retryable: true } : problem };
    }
  });
}

function costOf({ input_tokens, output_tokens }: ModelReply, { price }: ResolvedModel): number | undefined {
  return price && (input_tokens * (price.input ?? 0) + output_tokens * (price.output ?? 0)) / 1e6;
}

/** A skill's own call: one prompt, and text back. */
export async function complete(session: Session, key: string, prompt: string): Promise<string> {
  const callAnew = async (stepId: string): Promise<StepOutcome> => {
    const facts = await factsOf(session.brief.model, session.signal);
    const messages = [{ role: 'user' as const, content: prompt }];
    const change = { kept: 0, added: messages, history_turns: 0, inbox_read: 0 };
    return callModel(
      session,
      stepId,
      { kind: 'model', model: facts.name, mode: 'text', ...change },
      { facts, messages },
    );
  };
  for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
    const stepId = `${key}.${attempt}`;
    const outcome = session.recorded(stepId)?.outcome ?? (await callAnew(stepId));
    if (outcome.kind === 'reply' && outcome.reply.text.trim() !== '') return outcome.reply.text;
    if (outcome.kind !== 'error') continue;
    if (attempt === MAX_ATTEMPTS || !outcome.problem.retryable) throw new ProblemError(outcome.problem);
    await backOff(attempt, session.signal);
  }
  return fail('model_empty_reply', 'The model replied with no text, several times running.', {
    retryable: true,
  });
}
