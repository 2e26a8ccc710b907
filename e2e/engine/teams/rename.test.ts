import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Directory } from '../../../src-main/hosts/mcp/directory';
import { startTeam } from '../../kit/engine-driver';
import { call } from '../../kit/scripted-model';

test('a team whose file is renamed keeps its chats, files, checks, memory, trust and MCP channel', async () => {
  const driver = await startTeam(
    { agents: [{ id: 'a', skills: ['write_file'] }] },
    ({ task, results, prompt }) => {
      if (task === 'Again') return prompt.includes('Write it') ? 'I remember.' : 'Who are you?';
      return results[0] ?? [call('write_file', { path: 'a.txt', content: 'A' })];
    },
  );
  const { api } = driver;
  await expect(api.call('team.rename_file', { path: driver.path })).rejects.toThrow(
    'only the files that it has named',
  );
  const { workspace: _, ...team } = (await api.call('team.open', { path: driver.path })).team;
  const old = await api.call('team.create', { name: 'Untitled team', team });
  async function run(team_path: string, prompt: string, chat_id?: string) {
    const { run_id } = await api.call('run.start', { team_path, prompt, chat_id, allow: ['*'] });
    await expect
      .poll(async () => (await api.call('run.get', { run_id })).status, { timeout: 30_000 })
      .toBe('completed');
    return api.call('run.get', { run_id });
  }
  const { run_id, chat_id } = await run(old.path, 'Write it');
  await api.call('check.create', { run_id, check: await api.call('check.draft', { run_id }) });
  await api.call('memory.save', { team_path: old.path, text: 'Be brief.' });
  const directory = new Directory(api, undefined);
  const [main, key] = [
    await directory.find('Untitled team'),
    await directory.keyOf({ team_path: old.path, chat_id }),
  ];
  await api.call('team.save', { ...old, team: { ...old.team, name: 'Newsroom' } });

  const { path: team_path, workspace, trusted } = await api.call('team.rename_file', { path: old.path });
  expect(team_path).toMatch(/newsroom-\w+\.team\.yaml$/);
  expect([trusted, existsSync(old.path), readFileSync(join(workspace, 'a.txt'), 'utf8')]).toEqual([
    true,
    false,
    'A',
  ]);
  expect(await directory.keyOf({ team_path, chat_id })).toBe(key);
  expect(await directory.find(key)).toMatchObject({ team_path, chat_id });
  expect(await directory.find(await directory.keyOf(main))).toMatchObject({
    team_path,
    chat_id: main.chat_id,
  });
  expect(await api.call('check.list', { team_path })).toHaveLength(1);
  expect(await api.call('memory.list', { team_path })).toMatchObject([{ text: 'Be brief.' }]);
  expect(await run(team_path, 'Again', chat_id)).toMatchObject({ answer: 'I remember.' });
  expect(await api.call('run.fork_preview', { run_id, seq: 2 })).not.toHaveProperty('team_problem');
});
