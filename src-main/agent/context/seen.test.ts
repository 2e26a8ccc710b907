import { expect, test } from 'vitest';
import { message } from '../../domain/parts';
import { ReadMore } from '../tools/read-more';
import { fitPrompt, gapsIn } from './budget';
import { filesSeen } from './seen';
import { Transcript } from './transcript';

const TEXT = 'Some ordinary words.\n'.repeat(100);
const view = {
  kind: 'text',
  path: 'a.txt',
  version: 'v',
  from: 0,
  to: TEXT.length,
  length: TEXT.length,
} as const;

function afterRead() {
  const transcript = new Transcript();
  const add = (name: string, given: object, result: string) =>
    transcript.round([], [{ id: '', name, arguments: given, result, wrote: [] }]);
  add('read_document', {}, TEXT);
  const extentIn = (prompt: string[]) =>
    filesSeen(
      [],
      [{ view, text: 1 }],
      transcript,
      prompt.map((text) => message('user', text)),
    )[0].extent;
  return { transcript, add, extentIn };
}

test('a shortened text is whole again once all of its gap has been read', async () => {
  const { transcript, add, extentIn } = afterRead();
  const prompt = fitPrompt(400, { fixed: 0, turns: [], texts: [{ number: 1, text: TEXT }] }).texts;
  const [[start, end]] = gapsIn(prompt[0], 1);
  for (let from = start; from < end;) {
    expect(extentIn(prompt)).toBe('part');
    const page = await new ReadMore(transcript.texts).run({ text: 1, from });
    add('read_more', { text: 1, from }, page);
    prompt.push(page);
    from += page.lastIndexOf('\n');
  }
  expect(extentIn(prompt)).toBe('whole');
});

test('a text that a compaction took out is no longer whole', () => {
  const { transcript, extentIn } = afterRead();
  expect(extentIn([TEXT])).toBe('whole');
  transcript.digest = { entries: 1, text: 'Files read: a.txt' };
  expect(extentIn([transcript.digest.text])).toBe('part');
});
