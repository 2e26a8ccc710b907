import { z } from 'zod';
import { textIn } from '../../../domain/parts';
import { fail } from '../../../domain/problem';
import { repairArguments } from '../../../models/arguments/repair';
import { onServer } from '../../../models/pool';
import { type ChatRequest, providerFor } from '../../../models/provider';
import { parseLoosely } from '../../../models/repair';
import { withRetries } from '../../../models/retry';
import { watchedCall } from '../../../models/watched-call';
import type { ModelSlots } from '../../../models/slots';
import type { Described } from '../../../protocol/team/describe';
import type { ModelCapabilities, ModelReply, ResolvedModel } from '../../../protocol/team/model';
import type { Form } from './forms';

/** The first try takes the model's likeliest reading. Another would only repeat it. */
const TEMPERATURES = [0, 0.7];

/** Waits in the same line as the agents' calls. */
async function inSlot<T>(
  slots: ModelSlots,
  model: ResolvedModel,
  signal: AbortSignal,
  work: (server: string) => Promise<T>,
): Promise<T> {
  let release: (() => void) | undefined;
  const ended = new AbortController();
  try {
    signal.throwIfAborted();
    return await work(
      await new Promise<string>((resolve, reject) => {
        signal.addEventListener('abort', () => reject(signal.reason), { signal: ended.signal });
        release = slots.request(model, resolve);
      }),
    );
  } finally {
    ended.abort();
    release?.();
  }
}

/** Not every server holds a model to a schema, so the reply is mended where it can be, and then checked. */
function read(text: string, { format }: Form): unknown {
  const tidy = (_: string, part: unknown): unknown =>
    typeof part === 'string' ? part.replace(/[\s\p{Cc}]+/gu, ' ').trim() : part;
  const bare = text.slice(Math.max(0, text.indexOf('{')), text.lastIndexOf('}') + 1 || undefined);
  const value: unknown = JSON.parse(JSON.stringify(repairArguments(parseLoosely(bare) ?? {}, format)), tidy);
  return z.fromJSONSchema(format).safeParse(value).data;
}

/** Calls that a feature makes for itself, outside any run. */
export interface Caller {
  capabilities: ModelCapabilities;
  call(
    request: Omit<ChatRequest, 'capabilities' | 'signal' | 'onText'>,
    replyTokens?: number,
  ): Promise<string>;
}

async function unlessCalledOff<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    if (signal.aborted) fail('cancelled', 'It was called off.');
    throw error;
  }
}

export async function callerOf(
  slots: ModelSlots,
  model: ResolvedModel,
  signal: AbortSignal,
  onReply?: (reply: ModelReply) => void,
): Promise<Caller> {
  const described = await providerFor(model);
  const capabilities = await unlessCalledOff(
    signal,
    withRetries(() => described.describe(signal), signal),
  );
  return {
    capabilities,
    async call(request, replyTokens = capabilities.replyTokens) {
      const ask = (): Promise<ModelReply> =>
        inSlot(slots, { ...model, name: capabilities.name }, signal, async (server) =>
          watchedCall(await providerFor(onServer(model, server)), model, {
            ...request,
            capabilities: { ...capabilities, replyTokens },
            signal,
            onText: () => undefined,
          }),
        );
      const reply = await unlessCalledOff(signal, withRetries(ask, signal));
      onReply?.(reply);
      return textIn(reply.parts);
    },
  };
}

/** Has the model fill a form. `Value` is what the form's schema allows. */
export async function fill<Value>(
  { capabilities: { name }, call }: Caller,
  form: Form,
  temperatures = TEMPERATURES,
): Promise<Described<Value>> {
  for (const temperature of temperatures) {
    const value = read(await call({ ...form, temperature }), form);
    if (value !== undefined) return { value: value as Value, model: name };
  }
  return fail('model_failed', `The model "${name}" did not reply in the form that was asked for.`, {
    retryable: true,
    hint: 'Say it in fewer words, or try another model.',
  });
}
