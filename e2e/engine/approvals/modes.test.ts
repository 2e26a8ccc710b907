// The three modes, and a folder that the user chooses for a chat.
import { existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { type TeamDriver, startTeam } from '../../kit/engine-driver';
import { type ToolCall, ask, call } from '../../kit/scripted-model';
import { needs } from '../../kit/system';

const write = (path: string) => call('write_file', { path, content: 'new' });
const run = (command: string) => call('run_command', { command });

/** A lead that passes each request to a coder, who makes the calls in `plan.calls` one by one. */
async function startPair(files: Record<string, string>) {
  const plan = { calls: [] as ToolCall[] };
  const team = await startTeam(
    { agents: ['lead', { id: 'coder', skills: ['write_file', 'run_command'] }], edges: ['lead>coder'] },
    ({ agent, results }) => {
      if (agent === 'lead') return results[0] ? 'Done' : [ask('coder', 'Work')];
      const next = plan.calls[results.length];
      return next ? [next] : 'Worked';
    },
    { files },
  );
  return { team, plan, results: () => team.callsOf('coder').at(-1)!.results };
}

/** Denies whatever is asked, and gives the titles or commands. */
async function denying({ api }: TeamDriver, run_id: string) {
  const asked: string[] = [];
  await expect
    .poll(async () => {
      for (const { approval_id, preview } of await api.call('approval.list', {})) {
        asked.push(preview.format === 'command' ? preview.body : preview.title);
        await api.call('approval.respond', { approval_id, decision: 'deny' });
      }
      return (await api.call('run.get', { run_id })).status;
    })
    .toBe('completed');
  return asked;
}

test('the free mode asks only for what undo cannot take back, and read only overrides what was allowed', async () => {
  needs('sh');
  const { team, plan, results } = await startPair({
    'work/.git/HEAD': 'ref',
    'work/node_modules/dep/index.js': 'kept',
    'work/old.txt': 'old',
  });
  const has = (path: string) => existsSync(join(team.workspace, path));
  const wipe = 'rm -rf .git/HEAD node_modules/dep';
  plan.calls = [
    write('a.txt'),
    run('echo made > b.txt; rm old.txt; echo > node_modules/.cache/x'),
    write('.vscode/tasks.json'),
    run('git commit -am x'),
    run(wipe),
    run(wipe),
  ];
  const free = await team.start('Go', { mode: 'free' });
  expect(await denying(team, free)).toEqual(['Write .vscode/tasks.json', 'git commit -am x', wipe]);
  expect(results()[4]).toContain('run it again, which asks the user');
  const kept = ['a.txt', 'b.txt', '.git/HEAD', 'node_modules/dep/index.js', 'node_modules/.cache/x'];
  expect(kept.filter((path) => !has(path))).toEqual([]);
  await team.api.call('changes.restore', { run_id: free, action: 'undo' });
  expect(['a.txt', 'b.txt', 'old.txt'].map(has)).toEqual([false, false, true]);

  const { chat_id } = await team.finish(free);
  plan.calls = [write('c.txt'), run('cat old.txt; rm old.txt')];
  const readOnly = await team.run('Look', { chat_id, mode: 'read_only', allow: ['*'] });
  expect(results()).toEqual([expect.stringContaining('read only'), expect.stringMatching(/old.*read only/)]);
  expect((await team.run('Again', { chat_id, allow: ['*'] })).state.mode).toBe('read_only');
  const fork = await team.api.call('run.fork', { run_id: readOnly.run_id, seq: 2, allow: ['*'] });
  const copy = (await team.finish(fork.run_id)).state.start.workspace;
  for (const folder of [team.workspace, copy])
    expect(['c.txt', 'old.txt'].map((path) => existsSync(join(folder, path)))).toEqual([false, true]);
});

test('a chat keeps its chosen folder, and a mode that is chosen in mid-run settles what waits', async () => {
  const { team, plan } = await startPair({ 'project/readme.md': 'Hello' });
  const project = realpathSync(join(dirname(team.path), 'project'));
  mkdirSync(join(team.home, 'inner'));
  for (const [workspace, why] of [
    [`${project}t`, `Did you mean ${project}?`],
    [join(project, 'readme.md'), 'it is a file'],
    ['project', 'not a whole path'],
    [join(team.home, 'inner'), 'data folder'],
    [homedir(), 'all of your files'],
  ] as const) {
    const refusal = await team.start('Go', { workspace }).catch((error) => error.problem);
    expect(`${refusal.message} ${refusal.hint}`).toContain(why);
  }

  plan.calls = [write('a.txt')];
  const run_id = await team.start('Go', { workspace: project });
  await team.approvals(1);
  await team.api.call('run.set_mode', { run_id, mode: 'free' });
  const { chat_id } = await team.finish(run_id);
  plan.calls = [write('b.txt')];
  await team.run('More', { chat_id });
  expect(['a.txt', 'b.txt'].map((name) => readFileSync(join(project, name), 'utf8'))).toEqual(['new', 'new']);

  const other = await team.start('A new chat');
  await team.approvals(1);
  await team.api.call('run.set_mode', { run_id: other, mode: 'read_only' });
  expect((await team.finish(other)).state.start.workspace).not.toBe(project);
  expect(existsSync(join(team.workspace, 'b.txt'))).toBe(false);
});
