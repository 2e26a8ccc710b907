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

/** The lines that are not blank, in the groups in which they arrive. */
export async function* linesOf(body: Body, maxChars?: number): AsyncIterable<string[]> {
  let unfinished = '';
  for await (const text of textsOf(body)) {
    const lines = text.split('\n');
    lines[0] = unfinished + lines[0];
    checkPieceSize(lines[0].length, maxChars);
    unfinished = lines.pop() ?? '';
    yield lines.filter((line) => line.trim());
  }
  if (unfinished.trim()) yield [unfinished];
}
