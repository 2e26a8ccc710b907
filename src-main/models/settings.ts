import type { ResolvedModel } from '../protocol/model';
import { fail } from '../protocol/problem';
import type { ModelSettings } from '../protocol/team';
import type { Endpoint } from './embedded/wire';

const OLLAMA_PORT = '11434';
const LM_STUDIO_PORT = '1234';

function parseAddress(typed: string, defaultPort: string, hosted = false): URL {
  const text = typed.trim().replace(/^(["'])(.*)\1$/, '$2');
  const hasScheme = text.includes('://');
  const host = /^[\da-f]*:[\da-f]*:[\da-f:]*$/i.test(text)
    ? `[${text}]`
    : text.replace(/^(?=:|$)/, '127.0.0.1');
  // A public name without a port is a hosted service, whose key must not travel in the clear.
  const secure =
    hosted && /^([\w-]+\.)+(?!(local|lan|home|internal|localhost)\b)[a-z]+(:443)?(\/|$)/i.test(host);
  const address = hasScheme ? text : `${secure ? 'https' : 'http'}://${host}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    return fail('bad_input', `"${typed}" is not a model server's address.`, {
      hint: `Write it like http://127.0.0.1:${defaultPort}.`,
    });
  }
  if (!hasScheme && !secure && !/:\d+(\/|$)/.test(host.replace(/^\[.*\]/, ''))) url.port = defaultPort;
  // A server can listen on "every address", but a client cannot connect to that on Windows.
  if (url.hostname === '0.0.0.0') url.hostname = '127.0.0.1';
  if (url.hostname === '[::]') url.hostname = '[::1]';
  return url;
}

/** Reads an address as Ollama reads OLLAMA_HOST. A final `/`, `/v1` or `/api` is dropped. */
export function normalizeAddress(typed: string): string {
  const url = parseAddress(typed, OLLAMA_PORT);
  return url.origin + url.pathname.replace(/(\/(v1|api))?\/*$/i, '');
}

/** The part before `/chat/completions`. `/v1` is added unless the path names a version. */
export function normalizeOpenAiAddress(typed: string): string {
  const url = parseAddress(typed, LM_STUDIO_PORT, true);
  const path = url.pathname.replace(/(\/v1)?(\/chat\/completions|\/models)?\/*$/i, '');
  return url.origin + (/\/v\d/i.test(path) && !/\/v1\/*$/i.test(url.pathname) ? path : `${path}/v1`);
}

/** Fills in the defaults. An empty `name` stands for the server's first chat model. */
export function resolveModel(merged: ModelSettings, embedded?: Endpoint): ResolvedModel {
  return {
    provider: merged.provider ?? 'ollama',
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
  { provider, base_url, pool, api_key, concurrency = 1 }: ModelSettings,
  embedded?: Endpoint,
): Pick<ResolvedModel, 'base_url' | 'pool' | 'api_key' | 'concurrency'> {
  if (provider === 'embedded') {
    // It serves one call at a time, so the others wait in the engine's queue, where that shows.
    return embedded
      ? { ...embedded, concurrency: 1 }
      : fail('provider_unavailable', 'The embedded provider serves only the agents of its own engine.');
  }
  const openai = provider === 'openai';
  const normalize = openai ? normalizeOpenAiAddress : normalizeAddress;
  const others = pool?.filter((address) => address.trim() !== '') ?? [];
  return {
    base_url: normalize(base_url ?? (openai ? '' : (process.env.OLLAMA_HOST ?? ''))),
    pool: others.length > 0 ? others.map(normalize) : undefined,
    api_key: api_key?.trim(),
    concurrency,
  };
}
