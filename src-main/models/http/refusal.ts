// Reads a server's answer that is no success, however the server words and nests it.

import { parseJson } from '../../domain/attempt';
import { problem } from '../../domain/problem';
import { isRecord } from '../../domain/record';
import type { Problem } from '../../protocol/problem';
import { MOST_WAIT_SECONDS } from '../retry';

// An `import` of node:http reads all its exports, one of which loads Node's whole fetch.
const { STATUS_CODES } = process.getBuiltinModule('node:http');

const MAX_ERROR_CHARS = 400;
/** The status of an error that comes in the middle of a reply, and names none of its own. */
export const IN_STREAM = 200;
const BUSY = [429, 503, 529];
const SECONDS_IN: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600 };

// Servers share no codes for an overflow, so their words are all there is to go by.
const OVERFLOW =
  /context[ _](length|size|window|limit)|maximum (model|context) length|prompt is too long|too many tokens|exceeds the maximum number of tokens/i;
const STATED_CONTEXT =
  /(?:"n_ctx": ?|context size \(|maximum context length is |context length of (?:only )?|tokens allowed \(?|> )(\d{3,8})\b|\b(\d{3,8}) maximum context/i;

export class ServerRefusal extends Error {
  readonly waitSeconds?: number;

  /** `body` is the answer's text. A proxy's error page is no JSON, and is shown as it is. */
  constructor(
    readonly status: number,
    readonly body: string,
    headers: Record<string, string | string[] | undefined> = {},
  ) {
    super(messageIn(parseJson(body, body)).trim().slice(0, MAX_ERROR_CHARS) || (STATUS_CODES[status] ?? ''));
    const milliseconds = Number(headers['retry-after-ms']);
    this.waitSeconds =
      milliseconds >= 0
        ? milliseconds / 1000
        : (secondsToWait(headers['retry-after']?.toString(), Date.now()) ?? delayIn(body));
  }
}

function messageIn(body: unknown, depth = 0): string {
  if (typeof body === 'string') return body;
  if (depth > 8) return '';
  if (Array.isArray(body)) return messageIn(body[0], depth + 1);
  if (!isRecord(body)) return JSON.stringify(body) ?? '';
  // OpenRouter's own message says only that the service behind it failed.
  const raw = isRecord(body.metadata) ? body.metadata.raw : undefined;
  const inner =
    (typeof raw === 'string' ? parseJson(raw, raw) : raw) || (body.error ?? body.message ?? body.detail);
  return inner ? messageIn(inner, depth + 1) : JSON.stringify(body);
}

/** `Retry-After` is a number of seconds, or a date. */
export function secondsToWait(header: string | null | undefined, now: number): number | undefined {
  if (!header?.trim()) return undefined;
  const seconds = Number.isNaN(Number(header)) ? (Date.parse(header) - now) / 1000 : Number(header);
  return Number.isFinite(seconds) ? Math.max(0, seconds) : undefined;
}

/** As a field, such as `"retryDelay": "12s"`, or in words, such as "try again in 1m2.5s". */
function delayIn(body: string): number | undefined {
  const [, stated] =
    /(?:retry_?(?:delay|after)(?:_seconds)?[\\": ]{1,8}|(?:try again|retry) (?:in|after) )(\d[^"\\,;}]{0,30})/i.exec(
      body,
    ) ?? [];
  const [spans] = stated?.match(/^(\d+(\.\d+)? ?[a-z]*){1,3}/i) ?? [];
  if (spans === undefined) return undefined;
  return [...spans.toLowerCase().matchAll(/([\d.]+) ?(ms|milli|[smh])?/g)].reduce(
    (sum, [, count, unit = 's']) => sum + Number(count) * (SECONDS_IN[unit === 'milli' ? 'ms' : unit] ?? 1),
    0,
  );
}

export function isOverflow({ status, message, body }: ServerRefusal): boolean {
  return status !== 429 && (OVERFLOW.test(message) || body.includes('exceed_context_size_error'));
}

/** The size of the context, where an overflow's refusal names it. */
export function statedContext({ body }: ServerRefusal): number | undefined {
  const [, before, after] = STATED_CONTEXT.exec(body) ?? [];
  return Number(before ?? after) || undefined;
}

/** For a refusal that means the same from any server. `who` begins the sentence. */
export function explainRefusal({ status, message, body, waitSeconds }: ServerRefusal, who: string): Problem {
  if (status === IN_STREAM && !body.includes('insufficient_quota'))
    return problem('model_failed', `The model's reply broke off: ${message}`, { retryable: true });
  const said = `${who} answered HTTP ${status}: ${message}`;
  if (status === 401 || status === 403 || body.includes('API_KEY_INVALID')) {
    return problem('model_key_refused', said, {
      hint: 'It wants a valid API key. Set one in the model settings, or as api_key in the team file.',
    });
  }
  // This comes as a 429 too, but no wait mends it.
  if (body.includes('insufficient_quota'))
    return problem('model_failed', said, { hint: "Check the account's credit with the service." });
  const retryable = status >= 500 || status === 429 || status === 408;
  if (!retryable || (waitSeconds === undefined && !BUSY.includes(status)))
    return problem('model_failed', said, { retryable });
  if (waitSeconds === undefined)
    return problem('model_busy', said, { retryable, hint: 'It is busy, or still loading. Try again later.' });
  const hint = `It asks to be left alone for ${Math.ceil(waitSeconds)} seconds.`;
  if (waitSeconds > MOST_WAIT_SECONDS) return problem('model_busy', said, { hint });
  return { ...problem('model_busy', said, { retryable, hint }), retry_after_seconds: waitSeconds };
}
