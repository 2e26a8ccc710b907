// The AI SDK's way out. Its requests go through `send`, for the proxy, the key and the lack of a time-out, and it gets
// only events of a bounded size and depth.
import { ReadableStream as WebStream } from 'node:stream/web';
import { createParser } from 'eventsource-parser';
import { isRecord } from '../../domain/record';
import { MAX } from '../../protocol/limits';
import type { ResolvedModel } from '../../protocol/team/model';
import { checkPieceSize, textsOf, wholeOf } from '../http/body';
import { IN_STREAM, ServerRefusal } from '../http/refusal';
import { type Answer, type KeyHeader, checkDepth, send } from '../http/send';

/** Given to the SDK, so that it looks for no key in the environment. It is never sent. */
export const NO_KEY = 'none';

const KEY_HEADERS = new Set(['authorization', 'x-api-key', 'x-goog-api-key']);
const MOST_STREAM_CHARS = 2 ** 28;
const STATUS_OF_TYPE: Record<string, number> = {
  overloaded_error: 529,
  rate_limit_error: 429,
  rate_limit_exceeded: 429,
};

/** Marks the end of an OpenAI-style stream. */
export const DONE = '[DONE]';

/** Turns an event, or `DONE`, into those that the SDK is to see. */
export type Mend = (event: unknown) => unknown[];

/** The events' data, in the groups in which they arrive. */
async function* dataOf({ headers, body }: Answer): AsyncGenerator<string[]> {
  if (headers['content-type']?.includes('application/json'))
    return yield [await wholeOf(body, MAX.frameBytes)];
  const ready: string[] = [];
  let [sinceEvent, total] = [0, 0];
  const parser = createParser({ onEvent: ({ data }) => void ready.push(data) });
  for await (const text of textsOf(body)) {
    checkPieceSize((sinceEvent += text.length));
    checkPieceSize((total += text.length), MOST_STREAM_CHARS);
    parser.feed(text);
    if (ready.length > 0) sinceEvent = 0;
    yield ready.splice(0);
  }
  parser.feed('\n\n');
  yield ready;
}

/** An error in a stream, under status 200, is a refusal like any other. */
function eventIn(data: string): unknown {
  if (data.trim() === DONE) return DONE;
  const event: unknown = JSON.parse(data);
  checkDepth(event);
  if (!isRecord(event) || !event.error) return event;
  const { code, type } = isRecord(event.error) ? event.error : event;
  const status = Number(code) >= 400 && Number(code) < 600 ? Number(code) : undefined;
  throw new ServerRefusal(
    status ?? STATUS_OF_TYPE[String(type)] ?? STATUS_OF_TYPE[String(code)] ?? IN_STREAM,
    data,
  );
}

/** Each piece passes five of the SDK's streams, so events that arrive together stay together. */
async function* piecesOf(answer: Answer, mend: Mend): AsyncGenerator<Uint8Array> {
  for await (const group of dataOf(answer)) {
    let piece = '';
    try {
      for (const data of group)
        for (const event of data.trim() ? mend(eventIn(data)) : [])
          if (event !== DONE) piece += `data: ${JSON.stringify(event)}\n\n`;
    } finally {
      // Also what came before an error.
      if (piece) yield Buffer.from(piece);
    }
  }
}

/** The caller's signal must be aborted once it has read enough: that is what closes the connection. */
export function streamingFetch(
  model: ResolvedModel,
  keyHeader: KeyHeader,
  mend: Mend = (event) => [event],
): typeof fetch {
  return async (url, { method, body, signal, headers: given } = {}) => {
    const headers = Object.fromEntries([...new Headers(given)].filter(([name]) => !KEY_HEADERS.has(name)));
    const init = { method, body: body as string, signal: signal ?? undefined, headers, keyHeader };
    const answer = await send(model, String(url), init);
    answer.body.on('error', () => undefined);
    return new Response(WebStream.from(piecesOf(answer, mend)) as ReadableStream, {
      headers: { 'content-type': 'text/event-stream' },
    });
  };
}
