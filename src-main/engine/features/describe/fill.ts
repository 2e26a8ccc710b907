import { z } from 'zod';
import { textIn } from '../../../domain/parts';
import { fail } from '../../../domain/problem';
import { repairArguments } from '../../../models/arguments/repair';
import { onServer } from '../../../models/pool';
import { providerFor } from '../../../models/provider';
import { parseLoosely } from '../../../models/repair';
import { withRetries } from '../../../models/retry';
import { chatUnlessSilent } from '../../../models/silence';
import type { ModelSlots } from '../../../models/slots';
import type { Described } from '../../../protocol/team/describe';
import type { ModelReply, ResolvedModel } from '../../../protocol/team/model';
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
  try {
    signal.throwIfAborted();
    return await work(
      await new Promise<string>((resolve, reject) => {
        signal.addEventListener('abort', () => reject(signal.reason), { once: true });
        release = slots.request(model, resolve);
      }),
    );
  } finally {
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

/** Has the model fill a form. `Value` is what the form's schema allows. */
export async function fill<Value>(
  slots: ModelSlots,
  model: ResolvedModel,
  form: Form,
  signal: AbortSignal,
): Promise<Described<Value>> {
  try {
    const described = await providerFor(model);
    const capabilities = await withRetries(() => described.describe(signal), signal);
    for (const temperature of TEMPERATURES) {
      const ask = (): Promise<ModelReply> =>
        inSlot(slots, { ...model, name: capabilities.name }, signal, async (server) => {
          const provider = await providerFor(onServer(model, server));
          return chatUnlessSilent(provider, model, {
            ...form,
            capabilities,
            temperature,
            signal,
            onText: () => undefined,
          });
        });
      const value = read(textIn((await withRetries(ask, signal)).parts), form);
      if (value !== undefined) return { value: value as Value, model: capabilities.name };
    }
    return fail(
      'model_failed',
      `The model "${capabilities.name}" did not reply in the form that was asked for.`,
      {
        retryable: true,
        hint: 'Say it in fewer words, or try another model.',
      },
    );
  } catch (error) {
    if (signal.aborted) fail('cancelled', 'It was called off.');
    throw error;
  }
}
