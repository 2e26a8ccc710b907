import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, onTestFinished, test, vi } from 'vitest';
import { writerIn } from '../../../e2e/kit/paths';
import { tempFolder } from '../../../e2e/kit/temporary';
import { indexFileOf, removeIndex } from './database';
import { JOBS } from './jobs';

test('a folder is read once, then only what has changed, and all again if its index is deleted', async () => {
  const folder = tempFolder();
  const bounds = { root: join(folder, 'work'), dataFolder: join(folder, 'home'), readOnly: [] };
  const write = writerIn(bounds.root);
  for (let at = 0; at < 50; at++) write(`notes/${at}.md`, `Case ${at} is open.`);
  // A file that was written this moment is always read again.
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_000 });
  onTestFinished(() => void vi.useRealTimers());

  async function update(): Promise<string[]> {
    const { changed } = await JOBS.scan({ bounds, withPaths: false });
    for (let done = 0; done < changed.length;)
      done += await JOBS.read({ bounds, paths: changed.slice(done) });
    return changed;
  }

  expect(await update()).toHaveLength(50);
  expect(await update()).toEqual([]);
  write('notes/7.md', 'The goldfish are fed at noon.');
  expect(await update()).toEqual(['notes/7.md']);
  expect(await JOBS.search({ bounds, without: [], question: 'goldfish', most: 5 })).toMatchObject({
    documents: 50,
    passages: [{ path: 'notes/7.md' }],
  });
  const pathsFor = async (question: string) =>
    (await JOBS.search({ bounds, without: [], question, most: 5 })).passages.map(({ path }) => path);
  expect(await pathsFor('goldfesh')).toEqual(['notes/7.md']);
  expect(
    await JOBS.search({ bounds, without: ['notes/7.md'], question: 'goldfesh goldfish', most: 5 }),
  ).toMatchObject({ documents: 49, passages: [], unknown_words: ['goldfesh', 'goldfish'] });

  // What a thread remembers of the index falls with another process's change to it.
  expect(await update()).toEqual([]);
  const other = new DatabaseSync(indexFileOf(bounds));
  other.exec(`DELETE FROM files WHERE path = 'notes/7.md'`);
  other.close();
  expect(await update()).toEqual(['notes/7.md']);

  removeIndex(indexFileOf(bounds));
  expect(await update()).toHaveLength(50);
});
