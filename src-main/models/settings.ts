import type { ResolvedModel } from '../protocol/model';
import { fail } from '../protocol/problem';
import type { ModelSettings } from '../protocol/team';

const OLLAMA_PORT = '11434';
const LM_STUDIO_PORT = '1234';
const DEFAULT_CONTEXT_TOKENS = 8192;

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

/**
 * Later layers override earlier ones, key by key, with three exceptions. A key and a pool belong to their
 * server, a price belongs to its model, and the app's default serves only teams that use its provider.
 */
export function mergeModel(defaults: ModelSettings, ...layers: (ModelSettings | undefined)[]): ModelSettings {
  const provider = layers.findLast((layer) => layer?.provider)?.provider;
  const suits = provider === undefined || provider === (defaults.provider ?? 'ollama');
  const merged: ModelSettings = {};
  for (const layer of [suits ? defaults : {}, ...layers]) {
    const changes = (key: 'base_url' | 'name'): boolean =>
      Boolean(layer?.[key] && merged[key] && layer[key] !== merged[key]);
    if (changes('base_url')) merged.api_key = merged.pool = undefined;
    if (changes('name')) merged.price = undefined;
    const given = Object.entries(layer ?? {}).filter(([, value]) => value !== undefined && value !== '');
    Object.assign(merged, Object.fromEntries(given));
  }
  return merged;
}

/** Fills in the defaults. An empty `name` stands for the server's first chat model. */
export function resolveModel(merged: ModelSettings): ResolvedModel {
  const openai = merged.provider === 'openai';
  const normalize = openai ? normalizeOpenAiAddress : normalizeAddress;
  return {
    provider: merged.provider ?? 'ollama',
    name: merged.name?.trim() ?? '',
    base_url: normalize(merged.base_url ?? (openai ? '' : (process.env.OLLAMA_HOST ?? ''))),
    pool: merged.pool?.length ? merged.pool.map(normalize) : undefined,
    api_key: merged.api_key?.trim(),
    price: merged.price,
    tool_mode: merged.tool_mode ?? 'auto',
    concurrency: merged.concurrency ?? 1,
    context_tokens: merged.context_tokens ?? DEFAULT_CONTEXT_TOKENS,
    max_reply_tokens: merged.max_reply_tokens,
    temperature: merged.temperature,
    seed: merged.seed,
    embedding: merged.embedding,
  };
}
