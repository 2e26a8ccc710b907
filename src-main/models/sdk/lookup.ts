// What the AI SDK leaves out: asking a server about its models.
import { z } from 'zod';
import { ProblemError, fail, toProblem } from '../../domain/problem';
import { providerInfo } from '../../domain/providers';
import type { InstalledModel, ResolvedModel } from '../../protocol/team/model';
import { wholeOf } from '../http/body';
import { type RequestOptions, lookupSignal, send } from '../http/send';
import { isAtOwnService } from '../settings';
import { explainFailure } from './errors';

/** `name` is the model that is asked about, if one is. */
export async function askServer<T>(
  model: ResolvedModel,
  url: string,
  schema: z.ZodType<T>,
  { name, ...init }: RequestOptions & { name?: string } = {},
): Promise<T> {
  const address = model.base_url;
  const { title, service } = providerInfo(model.provider);
  if (!model.api_key && isAtOwnService(model)) {
    fail('model_key_refused', `${title} needs an API key for ${address}.`, {
      hint: `Set ${service?.keyVariables[0]}, or give a key in the model settings or as api_key in the team file.`,
    });
  }
  try {
    const signal = init.body ? init.signal : lookupSignal(init.signal);
    const response = await send(model, url, { ...init, signal });
    const answer = wholeOf(response.body).then((text): unknown => JSON.parse(text));
    return (
      schema.safeParse(await answer.catch(() => undefined)).data ??
      fail('model_server_down', `The server at ${address} does not answer as the provider's API does.`, {
        hint: "Check the model's provider and server address.",
      })
    );
  } catch (error) {
    throw new ProblemError(explainFailure(error, { address, name }));
  }
}

/** A server that tells nothing of its models can still serve one, and so can a key that may not ask. */
export function unlessUntold(error: unknown): undefined {
  const { code, retryable } = toProblem(error);
  if (retryable || !['model_failed', 'model_server_down', 'model_key_refused'].includes(code)) throw error;
  return undefined;
}

export const listedModel = (name: string, kind: 'completion' | 'embedding'): InstalledModel => ({
  name,
  size_bytes: 0,
  capabilities: [kind],
  remote: false,
});

/** A service has many models at many prices, so none is chosen there unasked. */
export function requireName({ name, provider }: ResolvedModel): string {
  return (
    name ||
    fail('model_missing', `No model of ${providerInfo(provider).title} is chosen.`, {
      hint: "Set the model's name.",
    })
  );
}

/** A size that a server may leave out, or give in a form of its own. */
export const StatedSize = z.number().nullish().catch(undefined);

/** A service's own address must know the model. A gateway may tell nothing of it. */
export function describedBy<T>(model: ResolvedModel, asked: Promise<T>): Promise<T | undefined> {
  return isAtOwnService(model) ? asked : asked.catch(unlessUntold);
}

/** What every model of a large service can do. */
export const SERVICE_TRAITS = { tools: true, small: false, schemas: true, vision: true, hosted: true };
