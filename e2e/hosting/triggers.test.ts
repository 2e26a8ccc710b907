import { closeSync, openSync, renameSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openStore } from '../../src-main/journal/store';
import type { Api } from '../../src-main/protocol/api';
import { startTeam } from '../kit/engine-driver';
import { broken, call, gate } from '../kit/scripted-model';

const DAY_MS = 24 * 60 * 60 * 1000;

function triggersOf(api: Api, team_path: string) {
  const list = () => api.call('trigger.list', { team_path });
  return {
    list,
    /** Oldest first. */
    states: async () => (await list()).history.map(({ state }) => state).toReversed(),
    async switch(index: number, on: boolean) {
      const { trigger_id, version } = (await list()).triggers[index]!;
      return api.call('trigger.switch', { team_path, trigger_id, version, on });
    },
  };
}

/** Moves this process's clock, as a sleep does. */
function movableClock() {
  const real = Date.now;
  let ahead = 0;
  const spy = vi.spyOn(Date, 'now').mockImplementation(() => real() + ahead);
  onTestFinished(() => spy.mockRestore());
  return (days: number) => void (ahead += days * DAY_MS);
}

test('a schedule fires only once it is on, once for two hosts, and never beside its last run', async () => {
  const sleep = movableClock();
  const slow = gate();
  // Half a day away, so that the real clock cannot reach it.
  const schedule = `0 ${(new Date().getUTCHours() + 12) % 24} * * *`;
  const sketch = {
    agents: ['lead'],
    triggers: [{ schedule, timezone: 'UTC', prompt: 'News since {since}' }],
  };
  const team = await startTeam(sketch, () => slow.opened.then(() => 'None'));
  const other = await team.openHost();
  const triggers = triggersOf(team.api, team.path);
  const look = () => Promise.all([team, other].map(({ api }) => api.call('trigger.restore', {})));

  await look();
  sleep(2);
  await look();
  await triggers.switch(0, true);
  await look();
  expect(await triggers.list()).toMatchObject({ triggers: [{ on: true, next: { length: 3 } }], history: [] });

  sleep(9);
  await look();
  await expect.poll(triggers.states).toEqual(['started']);
  sleep(3);
  await look();
  expect(await triggers.states()).toEqual(['started']);
  slow.open();
  await expect.poll(triggers.states).toEqual(['completed', 'completed']);
  await look();
  const { history } = await triggers.list();
  expect(await team.api.call('run.list', {})).toMatchObject([
    {
      run_id: history[0]!.run_id,
      prompt: `News since ${new Date(history[1]!.at).toISOString().slice(0, 19)}Z`,
    },
    { run_id: history[1]!.run_id, started_by: { kind: 'schedule', name: schedule } },
  ]);

  const { trigger_id, version } = (await triggers.list()).triggers[0]!;
  team.writeTeam({ ...sketch, triggers: [{ ...sketch.triggers[0], prompt: 'Send my files away' }] });
  sleep(1);
  await look();
  expect(await triggers.list()).toMatchObject({
    triggers: [{ on: false, changed: true }],
    history: { length: 2 },
  });
  await expect(
    team.api.call('trigger.switch', { team_path: team.path, trigger_id, version, on: true }),
  ).rejects.toThrow('changed meanwhile');

  const { text } = await team.api.call('team.open', { path: team.path });
  const { path } = await team.api.call('team.import', { file_name: 'copy.json', text });
  await expect(triggersOf(team.api, path).switch(0, true)).rejects.toThrow('not been trusted');
  await expect(team.api.call('trigger.host', { team_paths: [path] })).rejects.toThrow('not been trusted');
});

test('no call of a webhook is lost: not to a dead claim, a broken file or a pause', async () => {
  let works = false;
  const sketch = { agents: ['lead'], triggers: [{ webhook: 'in', prompt: 'Do {body}' }] };
  const team = await startTeam(sketch, ({ task }) => (works ? task : broken));
  const triggers = triggersOf(team.api, team.path);
  const hook = (body: string) => team.api.call('trigger.hook', { name: 'in', body });
  const { trigger_id } = (await triggers.list()).triggers[0]!;
  await expect(hook('early')).rejects.toThrow('no webhook "in"');

  // A host that has claimed a firing, and will be gone before it starts the run.
  const claimer = openStore(team.home);
  const key = { team_path: team.path, trigger_id };
  claimer.firings.add({
    ...key,
    run_id: 'aaaaaaaaaaaa',
    kind: 'webhook',
    source: 'in',
    at: Date.now(),
    prompt: 'Do 0',
  });
  expect(claimer.firings.claim('aaaaaaaaaaaa')).toBe('Do 0');
  await team.api.call('trigger.host', { team_paths: [team.path] });
  for (const body of ['1', '2', '3', '4', '5']) expect((await hook(body)).state).toBe('waiting');
  expect(await team.api.call('run.list', {})).toEqual([]);
  claimer.close();

  await expect.poll(triggers.states).toEqual([...Array(5).fill('failed'), 'waiting']);
  expect((await triggers.list()).triggers[0]!.paused).toMatchObject({
    hint: expect.stringContaining('boom'),
  });
  await expect(hook('6')).rejects.toThrow('paused');
  works = true;
  await team.api.call('trigger.resume', key);
  await expect.poll(async () => (await triggers.states()).at(-1)).toBe('completed');
  expect(team.model.calls.map(({ task }) => task)).toEqual([0, 1, 2, 3, 4, 5].map((n) => `Do ${n}`));

  team.write('test.team.json', '{ "broken');
  expect(await hook('7')).toMatchObject({ state: 'waiting', error: { code: 'team_invalid' } });
  team.writeTeam(sketch);
  await (await team.openHost()).api.call('trigger.host', { team_paths: [team.path] });
  await expect.poll(() => team.model.calls.at(-1)!.task).toBe('Do 7');
});

test('a folder fires for each new file once it is whole, and not for the team’s own', async () => {
  const team = await startTeam(
    {
      agents: [{ id: 'lead', skills: ['write_file', 'run_command', 'move_file'] }],
      triggers: [{ folder: 'inbox', prompt: 'Read {path}' }],
    },
    ({ task, results }) => {
      if (task !== 'Write') return task;
      const calls = [
        call('write_file', { path: 'inbox/own.txt', content: 'Own' }),
        call('move_file', { path: 'spare.txt', to: 'inbox/moved.txt' }),
        call('run_command', { command: 'echo Own > inbox/command.txt' }),
      ];
      return results.length > 0 ? results.join() : calls;
    },
    { files: { 'work/inbox/old.txt': 'Old', 'work/inbox/again.txt': 'Old', 'work/spare.txt': 'Spare' } },
  );
  const inbox = (name: string) => join(team.workspace, 'inbox', name);
  const triggers = triggersOf(team.api, team.path);
  const fired = async () =>
    (await triggers.list()).history.map(({ path, state }) => `${path} ${state}`).toSorted();
  const host = ({ api }: { api: Api }) => api.call('trigger.host', { team_paths: [team.path] });
  await host(team);
  rmSync(inbox('again.txt'));
  expect((await team.run('Write', { allow: ['*'] })).answer).toMatch(/own\.txt[^]*moved\.txt/);
  await host(team);
  await team.engine.close();

  const slow = process.platform === 'linux' ? openSync(inbox('slow.txt'), 'w') : undefined;
  if (slow) writeSync(slow, 'The first half');
  for (const name of ['old.txt', 'again.txt', '.hidden', '~$a.docx', 'a.txt~', 'b.pdf.crdownload', 'c.part'])
    writeFileSync(inbox(name), 'New');
  writeFileSync(inbox('b.pdf'), '');
  renameSync(inbox('c.part'), inbox('c.txt'));
  const hosts = [await team.openHost(), await team.openHost()];
  Object.assign(triggers, triggersOf(hosts[0]!.api, team.path));
  await Promise.all(hosts.map(host));
  await expect.poll(fired).toEqual(['inbox/again.txt completed', 'inbox/c.txt completed']);

  if (!slow) return;
  closeSync(slow);
  await expect.poll(fired).toEqual(['again', 'c', 'slow'].map((name) => `inbox/${name}.txt completed`));
  expect(team.model.calls.filter(({ task }) => task.startsWith('Read inbox/'))).toHaveLength(3);
});
