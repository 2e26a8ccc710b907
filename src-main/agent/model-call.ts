import { setTimeout as sleep } from 'node:timers/promises';
import { type ChatRequest, type ModelFacts, providerFor } from '../models/provider';
import type { ResolvedModel } from '../protocol/model';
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
  const key = JSON.stringify([model.provider, model.base_url, model.name, model.context_tokens]);
  const known = knownFacts.get(key);
  if (known && known.until > Date.now()) return known.facts;
  const provider = await providerFor(model);
  for (let attempt = 1; ; attempt++) {
    try {
      const facts = await provider.describe(signal);
      knownFacts.set(key, { facts, until: Date.now() + FACTS_KEPT_MS });
      return facts;
    } catch (error) {
      if (attempt === MAX_ATTEMPTS || !toProblem(error).retryable) throw error;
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
  const provider = await providerFor(session.brief.model);
  return session.step(stepId, input, async () => ({
    kind: 'reply',
    reply: await provider.chat({ ...request, signal: session.signal, onText: session.streamTo(stepId) }),
  }));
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
