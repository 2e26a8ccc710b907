import { mkdirSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { skillDriver } from '../../e2e/kit/skill-driver';
import { needs } from '../../e2e/kit/system';
import { boundsOf } from './bounds';
import { openWorkspace } from './open';
import { isWithin } from './paths';

async function linkedWorkspace() {
  const bench = skillDriver({
    'work/sub/a.txt': 'a',
    'work-other/b.txt': 'b',
    'work/x.team.yaml': '',
    'work/locked/c': '',
  });
  const { at, setup } = bench;
  const links = {
    out: '../work-other',
    dangling: '../work-other/new',
    chain: 'dangling',
    in: 'sub',
    loop: 'loop',
    alias: 'x.team.yaml',
    side: 'locked',
  };
  needs('symbolic links');
  for (const [name, target] of Object.entries(links)) symlinkSync(target, at(`work/${name}`));
  setup.read_only = [at('work/locked'), at('work/later.yml')];
  setup.folders = [at('work/skills')];
  return { at, workspace: openWorkspace(await boundsOf(setup)) };
}

test('paths stay inside the workspace', async () => {
  const { at, workspace } = await linkedWorkspace();
  for (const path of [
    '..',
    '../work-other/b.txt',
    'sub/../../x',
    at('work-other/b.txt'),
    'out/b.txt',
    'out/new/deep',
    'dangling',
    'chain',
  ]) {
    for (const access of ['read', 'write'] as const)
      await expect(workspace.resolve(path, access), path).rejects.toThrow('outside the workspace');
  }
  for (const path of ['sub/a.txt', 'in/a.txt', at('work/sub/a.txt'), '../work/sub/a.txt']) {
    expect(await workspace.resolve(path, 'write')).toBe(at('work/sub/a.txt'));
  }
  expect(await workspace.resolve('..dots/new', 'write')).toBe(at('work/..dots/new'));
  await expect(workspace.resolve('loop', 'read')).rejects.toThrow('loop');
  await expect(workspace.resolve('a\0b', 'read')).rejects.toThrow('NUL');
  expect(await workspace.file('in/a.txt')).toEqual({ path: 'sub/a.txt', media_type: 'text/plain', size: 1 });
});

test('team files, skill folders and read-only paths can be read but not written', async () => {
  const { workspace } = await linkedWorkspace();
  for (const path of [
    'x.team.yaml',
    'sub/New.TEAM.Yml',
    'y.team.json',
    'y.team.json.',
    'alias',
    'locked/c',
    'side/new',
    'later.yml',
    'skills/new.ts',
  ]) {
    await expect(workspace.resolve(path, 'write'), path).rejects.toMatchObject({
      problem: { code: 'not_permitted' },
    });
    await workspace.resolve(path, 'read');
  }
  for (const path of ['locked-not/c', 'team.yaml', 'x.team.yaml.txt']) await workspace.resolve(path, 'write');
});

test('the data folder is hidden, apart from a workspace inside it', async () => {
  const { at, setup } = skillDriver();
  mkdirSync(at('work/.muster'));
  const around = openWorkspace(await boundsOf({ ...setup, data_folder: at('work/.muster') }));
  await expect(around.resolve('.muster/journal.db', 'read')).rejects.toThrow('data folder');
  const inside = openWorkspace(
    await boundsOf({ ...setup, workspace: at('data/work/t'), read_only: [at('data')] }),
  );
  expect(await inside.resolve('a', 'write')).toBe(at('data/work/t/a'));
  await expect(inside.resolve('../../journal.db', 'read')).rejects.toThrow('outside');
});

test('no path through any links leads to a write out of bounds', async () => {
  const { at, workspace } = await linkedWorkspace();
  const part = fc.constantFrom(
    '..',
    '.',
    '',
    'work',
    'sub',
    'out',
    'in',
    'dangling',
    'chain',
    'side',
    'alias',
    'new',
  );
  await fc.assert(
    fc.asyncProperty(fc.array(part, { maxLength: 5 }), async (parts) => {
      const real = await workspace.resolve(parts.join('/'), 'write').catch(() => at('work'));
      expect(isWithin(real, at('work'))).toBe(true);
      expect(real.slice(at('work').length)).not.toMatch(/^\/(out|in|dangling|chain|side|alias|locked)\b/);
    }),
    { seed: 1, numRuns: 300 },
  );
});
