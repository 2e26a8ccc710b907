// The `fetch` under the SDK's client: it adds the credential, follows no redirect, and reads only so much.
import { Agent, type Dispatcher, EnvHttpProxyAgent, fetch as request } from 'undici';
import { fail, toProblem } from '../domain/problem';
import type { Purpose } from '../protocol/frames/outside';
import { digestOf } from './wire';

const MAX_ERROR_CHARS = 300;
/** A task may be silent for long. The run's own deadlines end the wait. */
const PATIENT = { headersTimeout: 0, bodyTimeout: 0 };
let direct: Dispatcher | undefined;
let proxied: Dispatcher | undefined;

/** A key, or a token for this request. Null if there is none to give. */
export type Credentials = (purpose: Purpose) => Promise<string | null>;

interface FetchOptions {
  maxBytes: number;
  credentials?: Credentials;
  /** The header that takes the credential, if it is not a bearer token. */
  header?: string;
}

function limited(maxBytes: number, origin: string): TransformStream<Uint8Array, Uint8Array> {
  let bytes = 0;
  return new TransformStream({
    transform(chunk, controller) {
      bytes += chunk.length;
      if (bytes > maxBytes) fail('too_large', `${origin} sent more than ${maxBytes / 2 ** 20} MiB.`);
      controller.enqueue(chunk);
    },
  });
}

async function reasonIn(response: Response): Promise<string> {
  const body = (await response.json().catch(() => undefined)) as
    | { error?: { message?: unknown } }
    | undefined;
  const reason = body?.error?.message;
  return typeof reason === 'string' ? reason.slice(0, MAX_ERROR_CHARS) : `HTTP ${response.status}.`;
}

/** Throws for the statuses that say nothing of the task. The SDK reads all others. */
async function checkStatus(response: Response, { origin }: URL, hadKey: boolean): Promise<Response> {
  const { status } = response;
  if (status >= 300 && status < 400) {
    await response.body?.cancel();
    const target = response.headers.get('location')?.slice(0, MAX_ERROR_CHARS);
    fail('a2a_failed', `${origin} redirects to ${target}.`, { hint: 'Use that address, if you trust it.' });
  }
  if (status === 401 || status === 403)
    fail('a2a_key_refused', `${origin} refused the call: ${await reasonIn(response)}`, {
      hint: hadKey ? 'Ask its owner for a key that is valid.' : 'It needs a key. Set api_key.',
    });
  if (status === 413) fail('too_large', `${origin} refused the call: ${await reasonIn(response)}`);
  if (status === 429 || status > 501)
    fail('a2a_unreachable', `${origin} cannot take the call now: ${await reasonIn(response)}`, {
      retryable: true,
    });
  return response;
}

export function guardedFetch({ maxBytes, credentials, header }: FetchOptions): typeof fetch {
  return async (input, { method = 'GET', body, headers: given, signal } = {}) => {
    const url = new URL(String(input));
    const text = typeof body === 'string' ? body : undefined;
    const headers = new Headers(given);
    const credential = await credentials?.({ method, url: url.href, digest: digestOf(text ?? '') });
    if (credential && !/^[\x20-\x7e]+$/.test(credential))
      fail('a2a_key_refused', 'The key has characters that no header can hold.');
    if (credential) headers.set(header ?? 'Authorization', header ? credential : `Bearer ${credential}`);
    const dispatcher =
      url.protocol === 'https:'
        ? (proxied ??= new EnvHttpProxyAgent(PATIENT))
        : (direct ??= new Agent(PATIENT));
    const options = {
      method,
      body: text,
      headers: [...headers],
      signal,
      dispatcher,
      redirect: 'manual' as const,
    };
    const raw = await request(url, options).catch((error: Error) => {
      signal?.throwIfAborted();
      const cause = toProblem(error.cause ?? error).message || 'the connection failed';
      const details = { retryable: true, hint: 'Check the address, and that the agent is running.' };
      return fail('a2a_unreachable', `${url.origin} cannot be reached: ${cause}.`, details);
    });
    const stream = (raw.body as ReadableStream<Uint8Array> | null)?.pipeThrough(
      limited(maxBytes, url.origin),
    );
    const response = new Response(stream, { status: raw.status, headers: [...raw.headers] });
    return checkStatus(response, url, Boolean(credential));
  };
}
