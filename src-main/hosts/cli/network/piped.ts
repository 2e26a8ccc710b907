import type { Readable } from 'node:stream';
import { fail } from '../../../domain/problem';
import { MAX } from '../../../protocol/limits';

/** Each line, or with `whole` all of the input. It reads no further ahead than it must, as a pipe may never end. */
export async function* pipedMessages(input: Readable, whole?: boolean): AsyncIterable<string> {
  let unfinished = '';
  for await (const text of input.setEncoding('utf8')) {
    const messages = whole ? [unfinished + text] : (unfinished + text).split(/[\r\n]/);
    unfinished = messages.pop() ?? '';
    yield* messages;
    if (unfinished.length > MAX.promptChars + '\r\n'.length)
      fail('too_large', `A message may have at most ${MAX.promptChars} characters.`);
  }
  yield unfinished;
}
