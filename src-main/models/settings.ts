import type { ResolvedModel } from '../protocol/model';
import { fail } from '../protocol/problem';
import type { ModelSettings } from '../protocol/team';

const OLLAMA_PORT = '11434';
const DEFAULT_CONTEXT_TOKENS = 8192;

/** Reads an address as Ollama reads OLLAMA_HOST. A final `/`, `/v1` or `/api` is dropped. */
export function normalizeAddress(typed: string): string {
  const text = typed.trim().replace(/^(["'])(.*)\1$/, '$2');
  const hasScheme = text.includes('://');
  const host = /^[\da-f]*:[\da-f]*:[\da-f:]*$/i.test(text)
    ? `[${text}]`
    : text.replace(/^(?=:|$)/, '127.0.0.1');
  const address = hasScheme ? text : `http://${host}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    return fail('bad_input', `"${typed}" is not a model server's address.`, {
      hint: `Write it like http://127.0.0.1:${OLLAMA_PORT}.`,
    });
  }
  if (!hasScheme && !/:\d+(\/|$)/.test(host.replace(/^\[.*\]/, ''))) url.port = OLLAMA_PORT;
  // A server can listen on "every address", but a client cannot connect to that on Windows.
  if (url.hostname === '0.0.0.0') url.hostname = '127.0.0.1';
  if (url.hostname === '[::]') url.hostname = '[::1]';
  return url.origin + url.pathname.replace(/(\/(v1|api))?\/*$/i, '');
}

/** Later layers override earlier ones, key by key. An empty `name` stands for the server's first chat model. */
export function resolveModel(...layers: (ModelSettings | undefined)[]): ResolvedModel {
  const entries = layers.flatMap((layer) => Object.entries(layer ?? {}));
  const merged: ModelSettings = Object.fromEntries(
    entries.filter(([, value]) => value !== undefined && value !== ''),
  );
  return {
    provider: merged.provider ?? 'ollama',
    name: merged.name?.trim() ?? '',
    base_url: normalizeAddress(merged.base_url ?? process.env.OLLAMA_HOST ?? ''),
    tool_mode: merged.tool_mode ?? 'auto',
    concurrency: merged.concurrency ?? 1,
    context_tokens: merged.context_tokens ?? DEFAULT_CONTEXT_TOKENS,
    max_reply_tokens: merged.max_reply_tokens,
    temperature: merged.temperature,
    seed: merged.seed,
    embedding: merged.embedding,
  };
}
