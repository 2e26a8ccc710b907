import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { pipedMessages } from './piped';

function* endless(start: string) {
  for (yield start; ;) yield 'x'.repeat(50_000);
}

test.each([
  [false, ['one', 'two']],
  [true, []],
])('a pipe that never ends is refused at the limit of a message (whole: %s)', async (whole, before) => {
  const messages: string[] = [];
  const read = async () => {
    for await (const text of pipedMessages(Readable.from(endless('one\ntwo\n')), whole)) messages.push(text);
  };
  await expect(read()).rejects.toThrow('at most 200000 characters');
  expect(messages).toEqual(before);
});
