import { expect, test } from 'vitest';
import type { Notice } from '../protocol/api';
import { MAX } from '../protocol/limits';
import { Notices } from './notices';

const deleted = (number: number) => ({ type: 'run_deleted', run_id: String(number) }) as const;

function slowView() {
  const notices = new Notices(() => undefined);
  const sent: Notice[] = [];
  const untaken: (() => void)[] = [];
  const unsubscribe = notices.subscribe((notice) => {
    sent.push(notice);
    return new Promise<void>((taken) => untaken.push(taken));
  });
  const takeAll = async () => {
    for (const taken of untaken.splice(0)) taken();
    await new Promise(setImmediate);
  };
  return { notices, sent, untaken, unsubscribe, takeAll };
}

test('a view that is behind gets the latest of each subject, and only so many subjects', async () => {
  const { notices, sent, untaken, takeAll } = slowView();
  for (let number = 0; number < 10_000; number++) {
    notices.post(deleted(number));
    notices.post({ type: 'team', path: 'a', revision: String(number) });
  }
  notices.flush();
  expect(sent.splice(0)).toHaveLength(MAX.noticesUnderWay);
  await takeAll();
  expect(sent).toHaveLength(MAX.noticesUnderWay);
  while (untaken.length > 0) await takeAll();
  expect(sent).toHaveLength(MAX.heldNotices);
  expect(sent.slice(-2)).toEqual([deleted(9999), { type: 'team', path: 'a', revision: '9999' }]);
});

test('a view that is behind holds up no other, and gets nothing more once it has left', async () => {
  const { notices, sent, unsubscribe, takeAll } = slowView();
  const heard: Notice[] = [];
  notices.subscribe((notice) => heard.push(notice));
  for (let number = 0; number < 100; number++) notices.post(deleted(number));
  notices.flush();
  unsubscribe();
  await takeAll();
  expect([heard.length, sent.length]).toEqual([100, MAX.noticesUnderWay]);
});
