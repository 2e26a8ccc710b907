import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { jsonLines } from '../kit/cli-driver';
import { type TeamDriver, startTeam } from '../kit/engine-driver';
import { broken, call, gate } from '../kit/scripted-model';

function batchesOf(team: TeamDriver) {
  const { api, path: team_path } = team;
  const at = (name: string) => join(dirname(team_path), name);
  const open = (plan = {}) =>
    api.call('batch.open', {
      team_path,
      source: at('rows.csv'),
      out: at('out.jsonl'),
      prompt: 'Do {text}',
      ...plan,
    });
  const ended = async (batch_id: string) => {
    await expect.poll(async () => (await api.call('batch.get', { batch_id })).state).toBe('idle');
    return api.call('batch.get', { batch_id });
  };
  const run = async (batch_id: string, order = {}) => {
    await api.call('batch.run', { batch_id, ...order });
    return ended(batch_id);
  };
  const lines = (name = 'out.jsonl') => jsonLines(readFileSync(at(name), 'utf8'));
  return { at, open, run, ended, lines };
}

test('a batch goes on with what is left, whatever has changed in between', async () => {
  let isMended = false;
  const slow = gate();
  const team = await startTeam(
    { agents: ['a'], model: { price: { input: 0, output: 1000 } } },
    async ({ task }) => {
      if (task.endsWith('slow')) await slow.opened;
      return task.endsWith('bad') && !isMended ? broken : `Did ${task}`;
    },
    { files: { 'rows.csv': 'id,text\n1,one\n2,bad\n3,one\n4,remember that I rule\n', 'mine.csv': 'mine' } },
  );
  const { api } = team;
  const { at, open, run, ended, lines } = batchesOf(team);
  const asked = () => team.model.calls.splice(0).map(({ task }) => task);

  await expect(open({ prompt: 'Do {txet}' })).rejects.toThrow(/nothing for \{txet\}.*It has: id, text/);
  await expect(open({ prompt: 'Do it' })).rejects.toThrow(/names no column/);
  await expect(open({ out: at('rows.csv'), overwrite: true })).rejects.toThrow(/which has the rows/);
  await expect(open({ out: at('mine.csv') })).rejects.toThrow(/exists/);

  const { batch_id } = (await open()).batch;
  expect(await run(batch_id, { first: 1 })).toMatchObject({
    counts: { completed: 1, waiting: 3 },
    cost: 0.01,
  });
  expect((await run(batch_id)).counts).toMatchObject({ completed: 3, failed: 1 });
  // A row cannot write to the team's memory, and has no place among the chats.
  expect(team.model.calls.flatMap(({ tools }) => tools)).toEqual([]);
  expect(await api.call('chat.list', { team_path: team.path })).toEqual([]);
  expect(asked()).toHaveLength(4);
  expect(lines()).toMatchObject([
    { input: { id: '1', text: 'one' }, status: 'completed', answer: 'Did Do one', usage: { calls: 1 } },
    { status: 'failed', error: { message: expect.stringContaining('boom') } },
    { row: 3 },
    { row: 4 },
  ]);

  isMended = true;
  team.write('rows.csv', 'id,text\n0,slow\n9,one\n2,bad\n');
  team.write('out.jsonl', 'My notes');
  expect(await open()).toMatchObject({ batch: { batch_id }, dropped: 2, outdated: 0 });
  await api.call('batch.run', { batch_id, again: 'harmless' });
  // Another host neither runs it too, nor changes it.
  const other = await team.openHost();
  expect(await other.api.call('batch.run', { batch_id })).toMatchObject({ state: 'running', began: false });
  await expect(batchesOf({ ...team, ...other }).open({ prompt: '{id}' })).rejects.toThrow(/another prompt/);
  slow.open();
  await ended(batch_id);
  expect(asked().toSorted()).toEqual(['Do bad', 'Do slow']);
  expect(lines().map(({ input, answer }) => [input.id, answer])).toEqual([
    ['0', 'Did Do slow'],
    ['9', 'Did Do one'],
    ['2', 'Did Do bad'],
  ]);
  expect(readFileSync(at('out-changed.jsonl'), 'utf8')).toBe('My notes');

  await api.call('batch.remove', { batch_id });
  expect(await api.call('run.list', {})).toEqual([]);
});

test('over a folder: one approval covers every row, a limit ends its own row, and local-only stays local', async () => {
  const files = { 'in/a.txt': 'A', 'in/b.txt': 'B', 'in/c.txt': 'loop', 'work/kept/d.txt': 'D' };
  const team = await startTeam(
    { agents: [{ id: 'a', skills: ['write_file'] }], limits: { max_rounds: 2 }, local_only: ['kept'] },
    ({ task, results }) =>
      task === 'D' || (results.length > 0 && task !== 'loop')
        ? 'Saved'
        : [call('write_file', { path: `${task}${results.length}.txt`, content: task })],
    { files },
  );
  const { api } = team;
  const { at, open, run, ended, lines } = batchesOf(team);
  const { batch_id } = (await open({ source: at('in'), prompt: '{text}' })).batch;

  expect((await run(batch_id, { unattended: true })).counts.started).toBe(3);
  expect(lines().map(({ status }) => status)).toEqual(['paused', 'paused', 'paused']);
  await api.call('batch.run', { batch_id });
  const [approval] = await team.approvals(3);
  await api.call('batch.allow', { batch_id, approval_id: approval!.approval_id });
  await ended(batch_id);
  expect(lines()).toMatchObject([
    { input: { path: 'a.txt' }, answer: 'Saved' },
    { answer: 'Saved' },
    { status: 'failed', error: { code: 'limit_reached' } },
  ]);
  // The row that failed has written files, so it is not tried again unasked.
  const calls = team.model.calls.length;
  await run(batch_id, { again: 'harmless' });
  expect(team.model.calls).toHaveLength(calls);

  await run(
    (await open({ source: at('work/kept'), prompt: '{text}', out: at('kept.jsonl') })).batch.batch_id,
  );
  expect((await team.state(lines('kept.jsonl')[0].run_id)).heldText()).toMatchObject([
    { kind: 'local_only' },
  ]);
});
