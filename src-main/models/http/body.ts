// Reads a model server's answer in bounded memory and linear time, however much it sends.
import { fail } from '../../domain/problem';
import { MAX } from '../../protocol/limits';

const NEWLINE = 0x0a;

type Body = AsyncIterable<Uint8Array> | null;

/** Leaving early closes the connection. */
export async function* textsOf(body: Body): AsyncIterable<string> {
  const decoder = new TextDecoder();
  for await (const bytes of body ?? []) yield decoder.decode(bytes, { stream: true });
}

/** Stops reading once it has more than `chars`. */
export async function startOf(body: Body, chars: number): Promise<string> {
  let start = '';
  for await (const text of textsOf(body)) if ((start += text).length > chars) break;
  return start;
}

export async function wholeOf(body: Body, chars: number = MAX.modelAnswerChars): Promise<string> {
  const whole = await startOf(body, chars);
  checkPieceSize(whole.length, chars);
  return whole;
}

/** For one line or event of a stream, or a whole body. */
export function checkPieceSize(length: number, chars: number = MAX.frameBytes): void {
  if (length > chars)
    fail('too_large', `The model server sent more than ${chars / 2 ** 20} MiB in one piece.`);
}

export function checkCallCount(calls: number): void {
  if (calls > MAX.callsPerReply)
    fail('too_large', `The model made more than ${MAX.callsPerReply} calls in one reply.`);
}

/** Holds bytes back until a line ends, so that a reader which gathers lines never has a long one to search again. */
export async function* byLines(body: Body): AsyncGenerator<Uint8Array> {
  let held: Uint8Array[] = [];
  let unfinished = 0;
  for await (const bytes of body ?? []) {
    held.push(bytes);
    const end = bytes.lastIndexOf(NEWLINE);
    checkPieceSize((unfinished += end < 0 ? bytes.length : bytes.indexOf(NEWLINE)));
    if (end < 0) continue;
    yield Buffer.concat(held);
    held = [];
    unfinished = bytes.length - end - 1;
  }
  yield Buffer.concat(held);
}
