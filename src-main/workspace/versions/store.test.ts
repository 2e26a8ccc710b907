import { randomBytes } from 'node:crypto';
import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { tempFolder } from '../../../e2e/kit/temporary';
import { recordChange } from './capture';
import { hasContent } from './contents';
import { lockOfStep } from './credit';
import { versionsBytes } from './layout';
import { forgetRuns } from './prune';
import { Recorder } from './recorder';
import { addStep, changesOf, stepsOf } from './steps';
import { LIMITS, VersionStore } from './store';
import { ChangeWatch } from './watch';

function storeBench() {
  const folder = tempFolder();
  const place = { root: join(folder, 'work'), dataFolder: join(folder, 'home') };
  mkdirSync(place.root);
  const author = (run_id: string, title = '') => ({ run_id, key: '1', agent_id: 'lead', title });
  const put = (path: string, content: string | Buffer = 'text') =>
    writeFileSync(join(place.root, path), content);
  const use = <T>(work: (store: VersionStore) => T | Promise<T>) => VersionStore.use(place.dataFolder, work);
  const changes = (runId: string) => use((store) => changesOf(store, stepsOf(store, runId)));
  const watch = (
    runId: string,
    title: string,
    work: (watch: ChangeWatch) => unknown,
    watched: 'command' | 'skill' = 'command',
  ) =>
    ChangeWatch.over(place, author(runId, title), watched, new AbortController().signal, async (open) =>
      work(open),
    );
  return { place, author, put, use, changes, watch };
}

test('the store keeps to its size by giving up the oldest runs, and shrinks when runs are deleted', async () => {
  const { place, author, put, use, changes } = storeBench();
  const usual = LIMITS.storeBytes;
  onTestFinished(() => void (LIMITS.storeBytes = usual));
  LIMITS.storeBytes = 2 ** 20;
  const runs = Array.from({ length: 12 }, (_, at) => `run${at}`);
  for (const run of runs) {
    const bytes = randomBytes(150_000);
    await recordChange(place, author(run), [[join(place.root, 'file'), bytes]], async () =>
      put('file', bytes),
    );
    expect(await use((store) => store.usedBytes())).toBeLessThan(LIMITS.storeBytes * 1.02);
  }
  const isKept = async (run: string) => {
    const [{ before, after }] = await changes(run);
    return use((store) => [before, after].every((version) => !version || hasContent(store, version.hash!)));
  };
  expect(await Promise.all(['run0', 'run5', 'run10', 'run11'].map(isKept))).toEqual([
    false,
    false,
    true,
    true,
  ]);
  await use((store) => forgetRuns(store, runs));
  expect(versionsBytes(place.dataFolder)).toBeLessThan(150_000);
});

test('a second write within one tick of the clock is seen', async () => {
  const { put, changes, watch } = storeBench();
  for (let count = 0; count < 20; count++) {
    put('file', 'one');
    await watch(`run${count}`, '', () => put('file', 'two'));
    expect(await changes(`run${count}`)).toHaveLength(1);
  }
});

test('what is written long after a step was killed is the user’s, unless the command names it', async () => {
  const { place, author, put, use, changes, watch } = storeBench();
  await watch('earlier', '', () => {});
  const step = await use((store) =>
    addStep(store, place.root, 'step', author('killed', 'make named'), 'command'),
  );
  const lock = lockOfStep(place.dataFolder, step);
  writeFileSync(lock, '');
  utimesSync(lock, new Date(Date.now() - 60_000), new Date(Date.now() - 60_000));
  for (const path of ['named', 'other']) put(path);
  await use((store) => Recorder.exclusively(store, place.root, '', async () => {}));
  expect(await changes('killed')).toMatchObject([{ path: 'named', doubt: 'late' }]);
});

test('a command keeps what it names, although a later step is open beside it', async () => {
  const { put, changes, watch } = storeBench();
  await watch('outer', 'make named', () =>
    watch('inner', 'skill', () => ['named', 'other'].map((path) => put(path)), 'skill'),
  );
  expect([await changes('outer'), await changes('inner')]).toMatchObject([
    [{ path: 'named' }],
    [{ path: 'other' }],
  ]);
});

test('what the user edits while a skill waits for an answer is not the skill’s', async () => {
  const { put, use, changes, watch } = storeBench();
  const asking = async () => {
    while ((await use((store) => stepsOf(store, 'run'))).at(-1)?.open !== 'waiting') await sleep(20);
    put('by-user');
  };
  const skill = async (open: ChangeWatch) => {
    put('before');
    await open.excluding(asking());
    put('after');
  };
  await watch('run', 'skill', skill, 'skill');
  expect(await changes('run')).toMatchObject([{ path: 'before' }, { path: 'after' }]);
});
