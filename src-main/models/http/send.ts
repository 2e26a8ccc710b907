// What the providers that speak HTTP share.
import { Agent, type Dispatcher, EnvHttpProxyAgent, interceptors } from 'undici';
import type { z } from 'zod';
import { compiled } from '../../domain/compiled';
import { isTooDeep } from '../../domain/nesting';
import { fail, problem, toProblem } from '../../domain/problem';
import { MAX } from '../../protocol/limits';
import type { Problem } from '../../protocol/problem';
import type { ResolvedModel } from '../../protocol/team/model';
import { startOf } from './body';
import { ServerRefusal } from './refusal';

const LOOKUP_TIMEOUT_MS = 30_000;
export const EMBED_TIMEOUT_MS = 120_000;
const BROKE_OFF = [
  'UND_ERR_SOCKET',
  'UND_ERR_ABORTED',
  'UND_ERR_RES_CONTENT_LENGTH_MISMATCH',
  'ECONNRESET',
  'EPIPE',
];
const ERROR_BODY_CHARS = 100_000;

// A server sends no headers until the first token, which can take longer than fetch's own 300 s time-outs.
const PATIENT = { headersTimeout: 0, bodyTimeout: 0 };
const REDIRECTS = interceptors.redirect({ maxRedirections: 5 });
const direct = new Agent(PATIENT).compose(REDIRECTS);
let proxied: Dispatcher | undefined;

/** HTTPS_PROXY applies to hosted services. A plain http server is nearby, where a proxy could not reach it. */
function dispatcherFor(url: string): Dispatcher {
  return url.startsWith('https:') ? (proxied ??= new EnvHttpProxyAgent(PATIENT).compose(REDIRECTS)) : direct;
}

/** Not fetch's `Response`, whose web streams cost more than all else in a call. */
export type Answer = Dispatcher.ResponseData;

export type KeyHeader = 'authorization' | 'x-api-key' | 'x-goog-api-key';

export interface RequestOptions {
  method?: string;
  body?: string;
  signal?: AbortSignal;
  headers?: Record<string, string>;
  keyHeader?: KeyHeader;
}

/** Waits for as long as `signal` allows. Throws a `ServerRefusal` on any status but success. */
export async function send(
  { api_key }: Pick<ResolvedModel, 'api_key'>,
  url: string,
  { method = 'GET', body, signal, keyHeader = 'authorization', headers: own }: RequestOptions,
): Promise<Answer> {
  if (api_key && !/^[!-~]+$/.test(api_key)) {
    fail('model_key_refused', 'The API key holds a space, or another character that no key has.', {
      hint: 'Copy the key again, with nothing around it.',
    });
  }
  const isBearer = keyHeader === 'authorization';
  const headers = {
    ...own,
    'content-type': 'application/json',
    // A hosted service's firewall may refuse a client that gives no name.
    'user-agent': 'Muster',
    ...(api_key && { [keyHeader]: isBearer ? `Bearer ${api_key}` : api_key }),
  };
  const { origin, pathname, search } = new URL(url);
  // On a redirect to another host, undici drops only a key that is in `authorization`.
  const redirects = isBearer ? {} : { maxRedirections: 0 };
  const response = await dispatcherFor(url).request({
    origin,
    path: pathname + search,
    method,
    headers,
    body,
    signal,
    ...redirects,
  });
  if (response.statusCode >= 300)
    throw new ServerRefusal(
      response.statusCode,
      await startOf(response.body, ERROR_BODY_CHARS),
      response.headers,
    );
  return response;
}

export function lookupSignal(signal?: AbortSignal): AbortSignal {
  return AbortSignal.any([AbortSignal.timeout(LOOKUP_TIMEOUT_MS), ...(signal ? [signal] : [])]);
}

/** For a failure without a status: the server was not reached, or its reply broke off. */
export function explainSilence(
  error: unknown,
  where: string,
  mend: Pick<Problem, 'hint' | 'command'>,
): Problem {
  const { name, code } = error as { name?: string; code?: unknown };
  const unreachable = typeof code === 'string' && !BROKE_OFF.includes(code);
  return unreachable || name === 'TimeoutError'
    ? problem('model_server_down', `${where} (${unreachable ? code : 'timed out'}).`, {
        retryable: true,
        ...mend,
      })
    : problem('model_failed', `The model's reply broke off: ${toProblem(error).message}`, {
        retryable: true,
      });
}

export function overflowOf(name: string, hint: string): Problem {
  return problem('context_overflow', `The prompt does not fit the context of "${name}".`, { hint });
}

export function noToolsIn(name: string): Problem {
  return problem('model_no_tools', `The model "${name}" has no tool support.`, {
    hint: 'Set its tool mode to auto or constrained.',
  });
}

export function checkDepth(value: unknown): void {
  if (isTooDeep(value))
    fail('too_large', `The model's reply is nested more than ${MAX.jsonDepth} levels deep.`);
}

/** One line or event of a reply. */
export function checkedChunk<T>(schema: z.ZodType<T>, value: unknown): T {
  checkDepth(value);
  const { data, error } = compiled(schema).safeParse(value);
  if (!error) return data;
  throw new Error(`the server sent a wrong ${error.issues[0]?.path.join('.') || 'chunk'}`);
}
