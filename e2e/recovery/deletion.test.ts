import { readFileSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { finishClosing } from '../../src-main/journal/closing';
import { journalBytes } from '../../src-main/journal/folder';
import { openStore } from '../../src-main/journal/store';
import type { Notice } from '../../src-main/protocol/api';
import { cliWithTeam } from '../kit/cli-driver';
import { startTeam } from '../kit/engine-driver';
import { journalOf } from '../kit/journal';
import { type Script, call, hang } from '../kit/scripted-model';

const SOLO = { agents: [{ id: 'pm', skills: ['write_file'] }] };
const LONG = 'confidential '.repeat(40_000);
/** Above what the tables and indexes take with nothing in them. */
const EMPTY_BYTES = 400_000;
const script: Script = (request) => {
  if (request.task === 'hang') return hang(request);
  if (request.task === 'write') return [call('write_file', { path: 'a.txt', content: 'A' })];
  const content = request.task === 'long' ? LONG : 'Hi';
  return (response) => response.end(`${JSON.stringify({ message: { content }, done: true })}\n`);
};

test('a deleted run gives its space back and leaves no text behind, and other hosts hear of it', async () => {
  const team = await startTeam(SOLO, script);
  const other = await team.openHost();
  const heard: Notice[] = [];
  other.api.subscribe((notice) => heard.push(notice));
  const kept = await team.run('short');
  const { run_id } = await team.run('long');
  expect(journalBytes(team.home)).toBeGreaterThan(3 * LONG.length);

  expect((await team.api.call('run.delete', { which: { run_ids: [run_id] } })).runs).toBe(1);
  expect(journalBytes(team.home)).toBeLessThan(EMPTY_BYTES);
  await expect.poll(() => heard).toContainEqual({ type: 'run_deleted', run_id });
  expect(await team.events(kept.run_id)).toEqual(kept.events);
  const next = await team.start('hang');
  await expect
    .poll(() => heard)
    .toContainEqual({ type: 'run', run: expect.objectContaining({ run_id: next }) });
  await Promise.all([team.engine.close(), other.engine.close()]);
  await finishClosing();
  expect(readFileSync(journalOf(team.home)).includes('confidential')).toBe(false);
});

test('a run that is going on, here or elsewhere, stops the whole deletion; a paused one goes with its approval', async () => {
  const team = await startTeam(SOLO, script);
  const other = await team.openHost();
  const { chat_id } = await team.run('short');
  const run_id = await team.start('write', { chat_id });
  await team.approvals(1);
  for (const { api } of [team, other])
    await expect(api.call('run.delete', { which: { chat_id } })).rejects.toMatchObject({
      problem: { code: 'conflict' },
    });
  expect(await team.api.call('run.list', {})).toHaveLength(2);

  await team.api.call('run.pause', { run_id });
  expect((await other.api.call('run.delete', { which: { ended_before: Date.now() } })).runs).toBe(1);
  expect((await other.api.call('run.delete', { which: { chat_id } })).runs).toBe(1);
  expect([await team.approvals(0), await team.api.call('chat.list', { team_path: team.path })]).toEqual([
    [],
    [],
  ]);
});

test('the next host finishes a deletion that was cut short, and clears away what dead hosts left', async () => {
  const team = await startTeam(SOLO, script);
  const { run_id } = await team.run('long');
  await team.engine.close();
  await finishClosing();
  const store = openStore(team.home);
  store.journal.delete({ run_ids: [run_id] });
  const hosts = join(team.home, 'hosts');
  writeFileSync(join(hosts, 'dead.lock'), '');
  const living = readdirSync(hosts).filter((name) => name !== 'dead.lock');
  for (const name of readdirSync(hosts)) utimesSync(join(hosts, name), 0, 0);

  await team.openHost();
  await expect.poll(() => journalBytes(team.home)).toBeLessThan(EMPTY_BYTES);
  expect(readdirSync(hosts)).toEqual(expect.arrayContaining(living));
  expect(readdirSync(hosts)).not.toContain('dead.lock');
  store.close();
});

test('the CLI deletes by id, by chat and by age, and the chat forgets a deleted turn', async () => {
  const { muster, json, model } = await cliWithTeam(() => 'Hi.', { lead: 'a', agents: [{ id: 'a' }] });
  const run = async (...args: string[]) => (await json('run', 'team.yaml', ...args)).value;
  await run('Remember this.');
  const { run_id, chat_id } = await run('Forget this.', '--continue');
  expect((await muster('delete')).code).toBe(2);
  expect((await muster('delete', run_id, 'nonsense')).code).toBe(2);
  expect((await muster('delete', run_id.slice(0, 6))).stdout).toContain('Deleted 1 run,');
  await run('What did I say?', '--continue');
  expect(model.calls.at(-1)!.prompt).toContain('Remember this.');
  expect(model.calls.at(-1)!.prompt).not.toContain('Forget this.');
  expect((await json('delete', '--older-than', '1')).value.runs).toBe(0);
  expect((await json('delete', '--chat', chat_id)).value.runs).toBe(2);
});
