// What the providers that speak HTTP share.
import { STATUS_CODES } from 'node:http';
import type { Dispatcher } from 'undici';
import type { z } from 'zod';
import { compiled } from '../protocol/compiled';
import { MAX } from '../protocol/limits';
import type { ResolvedModel } from '../protocol/model';
import { isTooDeep } from '../protocol/nesting';
import { type Problem, fail, problem, toProblem } from '../protocol/problem';
import { startOf } from './body';
import { isRecord } from './repair';
import { Agent, EnvHttpProxyAgent, redirect } from './undici';

export const LOOKUP_TIMEOUT_MS = 30_000;
export const EMBED_TIMEOUT_MS = 120_000;
const BROKE_OFF = [
  'UND_ERR_SOCKET',
  'UND_ERR_ABORTED',
  'UND_ERR_RES_CONTENT_LENGTH_MISMATCH',
  'ECONNRESET',
  'EPIPE',
];
const LONGEST_WAIT_SECONDS = 600;
const MAX_ERROR_CHARS = 400;
const ERROR_BODY_CHARS = 100_000;

// A server sends no headers until the first token, which can take longer than fetch's own 300 s time-outs.
const PATIENT = { headersTimeout: 0, bodyTimeout: 0 };
const REDIRECTS = redirect({ maxRedirections: 5 });
const direct = new Agent(PATIENT).compose(REDIRECTS);
let proxied: Dispatcher | undefined;

/** HTTPS_PROXY applies to hosted services. A plain http server is nearby, where a proxy could not reach it. */
function dispatcherFor(url: string): Dispatcher {
  return url.startsWith('https:') ? (proxied ??= new EnvHttpProxyAgent(PATIENT).compose(REDIRECTS)) : direct;
}

/** Not fetch's, whose web streams cost more than all else in a call. */
export type Response = Dispatcher.ResponseData;

/** A server's answer that is no success. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly waitSeconds?: number,
  ) {
    super(message);
  }
}

/** The words in an error body, however the server nests them. */
export function messageIn(body: unknown): string {
  if (typeof body === 'string') return body;
  if (Array.isArray(body)) return messageIn(body[0]);
  const inner = isRecord(body) ? (body.error ?? body.message ?? body.detail) : undefined;
  return inner ? messageIn(inner) : (JSON.stringify(body) ?? '');
}

/** `Retry-After` is a number of seconds, or a date. */
export function secondsToWait(header: string | null | undefined, now: number): number | undefined {
  if (!header?.trim()) return undefined;
  const seconds = Number.isNaN(Number(header)) ? (Date.parse(header) - now) / 1000 : Number(header);
  return Number.isFinite(seconds) ? Math.max(0, seconds) : undefined;
}

async function refusalOf({ statusCode, headers, body }: Response): Promise<Refusal> {
  const text = await startOf(body, ERROR_BODY_CHARS);
  let message = text;
  try {
    message = messageIn(JSON.parse(text));
  } catch {
    // A proxy's error page is no JSON, and is shown as it is.
  }
  return new Refusal(
    message.trim().slice(0, MAX_ERROR_CHARS) || (STATUS_CODES[statusCode] ?? ''),
    statusCode,
    secondsToWait(headers['retry-after']?.toString(), Date.now()),
  );
}

/** Waits for as long as `signal` allows. Throws a `Refusal` on any status but success. */
export async function send(
  { api_key }: ResolvedModel,
  url: string,
  { method = 'GET', body, signal }: { method?: string; body?: string; signal?: AbortSignal },
): Promise<Response> {
  if (api_key && !/^[!-~]+$/.test(api_key)) {
    fail('model_key_refused', 'The API key holds a space, or another character that no key has.', {
      hint: 'Copy the key again, with nothing around it.',
    });
  }
  const headers = {
    'content-type': 'application/json',
    // A hosted service's firewall may refuse a client that gives no name.
    'user-agent': 'Muster',
    ...(api_key && { authorization: `Bearer ${api_key}` }),
  };
  const { origin, pathname: path } = new URL(url);
  const response = await dispatcherFor(url).request({ origin, path, method, headers, body, signal });
  if (response.statusCode >= 300) throw await refusalOf(response);
  return response;
}

export function lookupSignal(signal?: AbortSignal): AbortSignal {
  return AbortSignal.any([AbortSignal.timeout(LOOKUP_TIMEOUT_MS), ...(signal ? [signal] : [])]);
}

/** For a refusal that means the same from any server. `who` begins the sentence. */
export function explainRefusal({ status, message, waitSeconds }: Refusal, who: string): Problem {
  const said = `${who} answered HTTP ${status}: ${message}`;
  if (status === 401 || status === 403) {
    return problem('model_key_refused', said, {
      hint: 'It wants a valid API key. Set one in the model settings, or as api_key in the team file.',
    });
  }
  const retryable = status >= 500 || status === 429 || status === 408;
  if (!retryable || waitSeconds === undefined) return problem('model_failed', said, { retryable });
  const hint = `It asks to be left alone for ${Math.ceil(waitSeconds)} seconds.`;
  if (waitSeconds > LONGEST_WAIT_SECONDS) return problem('model_busy', said, { hint });
  return { ...problem('model_busy', said, { retryable, hint }), retry_after_seconds: waitSeconds };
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

/** One line or event of a reply. */
export function checkedChunk<T>(schema: z.ZodType<T>, value: unknown): T {
  if (isTooDeep(value))
    fail('too_large', `The model's reply is nested more than ${MAX.jsonDepth} levels deep.`);
  const { data, error } = compiled(schema).safeParse(value);
  if (!error) return data;
  throw new Error(`the server sent a wrong ${error.issues[0]?.path.join('.') || 'chunk'}`);
}
