import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ASK } from '../../../src-main/agent/tools/names';
import { scriptedCoder } from '../../kit/acp-driver';
import { type TeamDriver, startTeam } from '../../kit/engine-driver';
import { runCheck } from '../../kit/run-check';
import { ask, call, gate, hang } from '../../kit/scripted-model';
import { needs } from '../../kit/system';
import { tempFolder } from '../../kit/temporary';

const SKILLS = ['read_document', 'write_file', 'edit_file', 'delete_file', 'run_command'];
const LINES = 'one\ntwo\nthree\nfour\nfive\n';
const textOf = ({ workspace }: TeamDriver, path: string) =>
  existsSync(join(workspace, path)) ? readFileSync(join(workspace, path), 'utf8') : undefined;
const copiesOf = ({ home }: TeamDriver) => readdirSync(join(home, 'task-copies'));
const run = (command: string) => [call('run_command', { command })];
const askBoth = (results: string[]) => (results.length > 0 ? 'Done' : [ask('ann', 'Go'), ask('bob', 'Go')]);

test('coders at once work apart, a conflict goes back through a kill, and the merged result is verified and undone', async () => {
  needs('sh');
  const [bobHasEdited, annHasMerged, restarted] = [gate(), gate(), gate()];
  const seen: Record<string, string> = {};
  const team: TeamDriver = await startTeam(
    {
      agents: [
        'lead',
        { id: 'cat', skills: ['read_document'] },
        { id: 'ann', skills: SKILLS },
        { id: 'bob', skills: SKILLS, verify: 'test -f ann.txt -a -f node_modules/lib.js' },
      ],
      edges: ['lead>ann', 'lead>bob', 'ann>cat:handoff'],
    },
    async ({ agent, results, task, prompt }) => {
      if (agent === 'lead')
        return task === 'Alone' ? (results[0] ?? [ask('ann', 'Alone')]) : askBoth(results);
      if (task === 'Alone') return results[0] ? textOf(team, 'alone.txt')! : run('echo here > alone.txt');
      if (agent === 'cat') return (seen.handed = results[0]!) ?? [call('read_document', { path: 'ann.txt' })];
      if (agent === 'ann') {
        if (results.length > 0) return [call('handoff', { target_agent_id: 'cat' })];
        await bobHasEdited.opened;
        return run(
          'cat apart.txt > ann.txt; perl -pi -e s/one/ONE/ apart.txt; perl -pi -e s/three/ann/ same.txt; rm gone.txt; echo a > build/out',
        );
      }
      if (results.length === 0)
        return run(
          'perl -pi -e s/five/FIVE/ apart.txt; perl -pi -e s/three/bob/ same.txt; echo more >> gone.txt; echo b > build/out',
        );
      if (!prompt.includes('somebody else has changed')) {
        bobHasEdited.open();
        await annHasMerged.opened;
        return 'Done';
      }
      if (results.length === 1) {
        seen.told = prompt;
        await restarted.opened;
        return [call('read_document', { path: 'same.txt' })];
      }
      seen.marked = results[1]!;
      if (results.length > 2) return 'Done';
      return [
        call('write_file', { path: 'same.txt', content: 'ann and bob\n' }),
        ...run('mv gone.txt.merge-conflict gone.txt'),
      ];
    },
    {
      files: {
        'work/apart.txt': LINES,
        'work/same.txt': LINES,
        'work/gone.txt': 'old\n',
        'work/.gitignore': 'build\nnode_modules\n',
        'work/build/out': '',
        'work/node_modules/lib.js': '',
      },
    },
  );
  const texts = () => ['apart.txt', 'same.txt', 'gone.txt', 'ann.txt'].map((path) => textOf(team, path));

  const run_id = await team.start('Both', { allow: ['*'] });
  await expect.poll(async () => (await team.state(run_id)).root!.children[0]?.reply).toBeDefined();
  annHasMerged.open();
  await expect.poll(() => seen.told).toMatch(/Read same.txt again[^]*gone.txt.merge-conflict/);
  // Ann saw nothing of Bob's, and nothing of his is in the workspace yet.
  expect(texts()).toEqual([LINES.replace('one', 'ONE'), LINES.replace('three', 'ann'), undefined, LINES]);
  process.kill(await team.pidOf('bob'), 'SIGKILL');
  restarted.open();

  const { state } = await team.finish(run_id);
  expect(state.finished).toMatchObject({ status: 'completed', warnings: [] });
  expect(seen.handed).toContain('three');
  expect(seen.marked).toMatch(/<<<<<<< your change[^]*bob[^]*=======[^]*ann[^]*>>>>>>> the workspace/);
  expect(texts()).toEqual(['ONE\ntwo\nthree\nfour\nFIVE\n', 'ann and bob\n', 'old\nmore\n', LINES]);
  const { files, steps } = await team.api.call('changes.list', { run_id });
  expect(files.map(({ path }) => path)).toEqual([
    'ann.txt',
    'apart.txt',
    'build/out',
    'gone.txt',
    'same.txt',
  ]);
  expect(steps.map(({ agent_id, title }) => `${agent_id} ${title}`)).toEqual(['ann merge', 'bob merge']);
  await expect.poll(() => copiesOf(team)).toEqual([]);

  const team_path = team.path;
  await team.api.call('check.create', { run_id, check: await team.api.call('check.draft', { run_id }) });
  const [check] = await team.api.call('check.list', { team_path });
  expect(await runCheck(team.api, { team_path, id: check!.id, offline: true })).toMatchObject({
    verdict: 'passed',
    drifts: [],
  });

  expect(await team.api.call('changes.restore', { run_id, action: 'undo' })).toEqual({
    done: expect.anything(),
    left: [],
  });
  expect(texts()).toEqual([LINES, LINES, 'old\n', undefined]);
  expect((await team.run('Alone', { allow: ['*'] })).answer).toContain('here');
});

test('what stopped coders changed stays out of the workspace until it is applied, and a fork goes on with it', async () => {
  needs('sh');
  const coder = scriptedCoder(tempFolder(), [
    [
      'Go',
      { write: 'bob.txt', text: 'bob\n', ask: true },
      { write: 'a.txt', text: 'bob\n' },
      { wait: 'for_cancel' },
    ],
    ['You were interrupted', { read: 'a.txt' }],
  ]);
  let isFork = false;
  const team = await startTeam(
    {
      agents: ['lead', { id: 'ann', skills: SKILLS }, { id: 'bob', acp: coder.acp }],
      edges: ['lead>ann', 'lead>bob'],
    },
    (asked) => {
      if (asked.agent === 'lead') return askBoth(asked.results);
      if (asked.results.length === 0) return run('perl -pi -e s/one/ONE/ b.txt');
      return isFork ? 'Done' : hang(asked);
    },
    { files: { 'work/a.txt': LINES, 'work/b.txt': LINES } },
  );
  const run_id = await team.start('Both', { allow: ['run_command'] });
  const [approval] = await team.approvals(1);
  expect(approval!.preview).toMatchObject({
    title: 'Change bob.txt',
    note: expect.stringContaining('a copy of the folder'),
  });
  await team.api.call('approval.respond', { approval_id: approval!.approval_id, decision: 'allow-once' });
  await expect
    .poll(() => [team.callsOf('ann').length, coder.log().at(-1).waiting])
    .toEqual([2, 'for_cancel']);
  await team.api.call('run.stop', { run_id });
  const { state } = await team.finish(run_id);
  expect(state.finished!.warnings!.map(({ code }) => code)).toEqual(['not_merged', 'not_merged']);
  expect(await team.api.call('changes.list', { run_id })).toMatchObject({
    files: [],
    unmerged: { paths: ['a.txt', 'b.txt', 'bob.txt'] },
  });

  isFork = true;
  const { seq } = [...state.root!.children[0]!.steps.values()].at(-1)!;
  const fork = await team.api.call('run.fork', { run_id, seq });
  const copy = (await team.state(fork.run_id)).start.workspace;
  await expect.poll(() => readFileSync(join(copy, 'b.txt'), 'utf8')).toBe(LINES.replace('one', 'ONE'));
  await team.api.call('run.stop', { run_id: fork.run_id });
  await team.finish(fork.run_id);

  team.write('work/a.txt', 'mine\n');
  team.write('work/b.txt', LINES.replace('five', 'FIVE'));
  const { left } = await team.api.call('changes.restore', { run_id, action: 'apply' });
  expect(left).toMatchObject([{ path: 'a.txt', reason: expect.stringContaining('conflicts') }]);
  expect(['a.txt', 'b.txt', 'bob.txt'].map((path) => textOf(team, path))).toEqual([
    'mine\n',
    'ONE\ntwo\nthree\nfour\nFIVE\n',
    'bob\n',
  ]);
  await team.api.call('run.delete', { which: { run_ids: [run_id] } });
  expect(copiesOf(team)).not.toContain(run_id);
});

test('the first coder works apart if another may come, and its background command is stopped before the merge', async () => {
  needs('sh');
  const hasWritten = gate();
  const command = 'echo early > early.txt; while true; do echo more >> log.txt; sleep 0.01; done';
  let inWorkspace: string | undefined;
  const team: TeamDriver = await startTeam(
    {
      agents: ['lead', 'bob', { id: 'ann', skills: SKILLS }, { id: 'cat', skills: SKILLS }],
      edges: ['lead>ann', 'lead>bob', 'bob>cat'],
    },
    async ({ agent, results }) => {
      if (agent === 'lead') return askBoth(results);
      if (agent === 'bob') return hasWritten.opened.then(() => 'No need');
      if (results.length === 0) return [call('run_command', { command, background: true })];
      if (results.length === 1) return run('until test -f early.txt; do sleep 0.1; done');
      inWorkspace = textOf(team, 'early.txt');
      hasWritten.open();
      return 'Done';
    },
  );
  const { run_id } = await team.run('Both', { allow: ['*'] });
  expect([inWorkspace, textOf(team, 'early.txt')]).toEqual([undefined, 'early\n']);
  expect(textOf(team, 'log.txt')).toMatch(/^(more\n)+$/);
  // A copy stays for as long as it holds anything that the workspace lacks.
  await expect.poll(() => copiesOf(team)).toEqual([]);
  expect((await team.api.call('changes.list', { run_id })).unmerged).toBeUndefined();
});

test('a coder that began alone moves to a copy when another comes', async () => {
  needs('sh');
  const [annHasWritten, bobHasCome, annHasLooked] = [gate(), gate(), gate()];
  let seen: unknown;
  const team: TeamDriver = await startTeam(
    {
      agents: ['lead', { id: 'ann', skills: SKILLS }, { id: 'bob', skills: SKILLS }],
      edges: ['lead>ann', 'lead>bob'],
    },
    async ({ agent, results }) => {
      if (agent === 'bob') return (bobHasCome.open(), annHasLooked.opened.then(() => 'Done'));
      if (agent === 'lead') {
        if (results.length === 0) return [call(ASK, { target_agent_id: 'ann', task: 'Go', timeout: 1 })];
        await annHasWritten.opened;
        if (results.length === 1) return [ask('bob', 'Go')];
        await expect.poll(() => textOf(team, 'second.txt')).toBeDefined();
        return 'Done';
      }
      if (results.length === 0) return run('echo 1 > first.txt');
      annHasWritten.open();
      await bobHasCome.opened;
      if (results.length === 1) return run('cp first.txt second.txt');
      seen = [textOf(team, 'first.txt'), textOf(team, 'second.txt')];
      annHasLooked.open();
      return 'Done';
    },
  );
  await team.run('Both', { allow: ['*'] });
  expect([seen, textOf(team, 'second.txt')]).toEqual([['1\n', undefined], '1\n']);
});
