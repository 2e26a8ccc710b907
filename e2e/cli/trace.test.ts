import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliDriver, cliWithTeam, jsonLines } from '../kit/cli-driver';

test('a trace goes to a file in the format of its ending, and imports into another data folder', async () => {
  // Long enough to travel in several pieces, with characters that a piece could split.
  const long = '🐝é'.repeat(100_000);
  const { folder, json, muster } = await cliWithTeam(() => long);
  const { run_id } = (await json('run', 'team.yaml', 'Go')).value;
  await muster('trace', run_id, '--out', 'run.html');
  expect(readFileSync(join(folder, 'run.html'), 'utf8')).toMatch(/^<!doctype html>[^]*<\/html>\n$/);
  expect(await muster('trace', run_id, '--out', 'run.jsonl')).toMatchObject({ code: 0, stdout: '' });
  expect(await muster('trace', run_id, '--out', 'nowhere/run.mmd')).toMatchObject({ code: 2 });
  expect(readdirSync(folder).filter((name) => name.startsWith('run'))).toEqual(['run.html', 'run.jsonl']);

  const colleague = cliDriver();
  expect(await colleague.muster('import-trace', join(folder, 'run.html'))).toMatchObject({ code: 2 });
  const copy = (await colleague.muster('import-trace', join(folder, 'run.jsonl'))).stdout.trim();
  const [theirs, ours] = await Promise.all([colleague.muster('trace', copy), muster('trace', run_id)]);
  expect(jsonLines(theirs.stdout)).toEqual(jsonLines(ours.stdout));
  expect(jsonLines(theirs.stdout).at(-1).content).toEqual({ result: long });
});
