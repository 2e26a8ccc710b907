// Reads a model server's answer in bounded memory and linear time, however much it sends.
import { fail } from '../../domain/problem';
import { MAX } from '../../protocol/limits';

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

/** Each line that is not blank. */
export async function* linesOf(body: Body, maxChars?: number): AsyncIterable<string> {
  let line = '';
  for await (const text of textsOf(body)) {
    const [first = '', ...rest] = text.split('\n');
    checkPieceSize((line += first).length, maxChars);
    for (const next of rest) {
      if (line.trim()) yield line;
      line = next;
    }
  }
  if (line.trim()) yield line;
}
