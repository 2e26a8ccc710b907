import { fail } from '../domain/problem';
import { providerInfo } from '../domain/providers';
import { DEFAULT_PROVIDER, type ResolvedModel } from '../protocol/team/model';
import type { ModelSettings } from '../protocol/team/team';
import type { Endpoint } from './embedded/wire';
import { serversOf } from './pool';
import { registrationOf } from './providers/registry';

const HOSTED_CONCURRENCY = 8;

/** Fills in the defaults that need no word from the server. An empty `name` stands for its first chat model. */
export function resolveModel(merged: ModelSettings, embedded?: Endpoint): ResolvedModel {
  return {
    provider: merged.provider ?? DEFAULT_PROVIDER,
    name: merged.name?.trim() ?? '',
    ...serverOf(merged, embedded),
    price: merged.price,
    tool_mode: merged.tool_mode ?? 'auto',
    thinking: merged.thinking,
    context_tokens: merged.context_tokens,
    max_reply_tokens: merged.max_reply_tokens,
    max_silent_seconds: merged.max_silent_seconds,
    temperature: merged.temperature,
    seed: merged.seed,
    embedding: merged.embedding,
  };
}

function serverOf(
  { provider = DEFAULT_PROVIDER, base_url, pool, api_key, concurrency }: ModelSettings,
  embedded?: Endpoint,
): Pick<ResolvedModel, 'base_url' | 'pool' | 'api_key' | 'concurrency'> {
  const { server } = registrationOf(provider);
  if (!server) {
    // It serves one call at a time, so the others wait in the engine's queue, where that shows.
    return embedded
      ? { ...embedded, concurrency: 1 }
      : fail('provider_unavailable', 'The embedded provider serves only the agents of its own engine.');
  }
  const others = pool?.filter((address) => address.trim() !== '') ?? [];
  const address = server.address(base_url);
  return {
    base_url: address,
    pool: others.length > 0 ? others.map(server.address) : undefined,
    api_key: api_key?.trim(),
    concurrency: concurrency ?? (server.isHosted(address) ? HOSTED_CONCURRENCY : 1),
  };
}

/** Whether every call goes to the provider's maker. */
export function isAtOwnService(model: ResolvedModel): boolean {
  return serversOf(model).every((address) => address === providerInfo(model.provider).service?.address);
}

/** A reference to the key in the provider's usual variable, for a model that has no key and may be given that one. */
export function usualKeyOf(model: ResolvedModel): string | undefined {
  if (model.api_key || !isAtOwnService(model)) return undefined;
  const name = providerInfo(model.provider).service?.keyVariables.find((one) => process.env[one]?.trim());
  return name && `\${env:${name}}`;
}
