import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Expectations } from '../../src-main/protocol/team/checks';
import { startTeam } from '../kit/engine-driver';
import { runCheck } from '../kit/run-check';
import { type Script, ask, call, hang } from '../kit/scripted-model';

const KEY = 'sk-abcdefghij0123456789abcdefghij';
const lead = { id: 'pm', instructions: 'Be brief.', abilities: ['ask_user'] };
const worker = { id: 'worker', skills: ['write_file'] };
const TEAM = { agents: [lead, worker], edges: ['pm>worker'] };

const script: Script = (one) => {
  const { agent, results, body } = one;
  if (body.model === 'stuck') return hang(one);
  if (body.model === 'lazy') return 'Sorry, no.';
  if (agent === 'worker')
    return results[0] ? `Saved with ${KEY}` : [call('write_file', { path: 'a.txt', content: 'A' })];
  return (
    [[call('ask_user', { question: 'Where?' })], [ask('worker', 'Save it.')]][results.length] ??
    'It is in  OSLO.'
  );
};

test('a run becomes a check, which runs live on several models and offline', async () => {
  const tools = ['completion', 'tools'];
  const host = await startTeam(TEAM, script, { models: { scripted: tools, lazy: tools, stuck: tools } });
  const { api, path: team_path, model } = host;
  await api.call('team.activate', { path: team_path });
  const run_id = await host.start('Plan a trip', { allow: ['write_file'] });
  await expect.poll(async () => (await host.state(run_id)).openQuestions()).toHaveLength(1);
  await expect(api.call('check.draft', { run_id })).rejects.toThrow('needs a completed run');
  await api.call('run.answer', {
    run_id,
    request_id: (await host.state(run_id)).openQuestions()[0]!.id,
    text: 'Oslo',
  });
  await host.finish(run_id);

  const draft = await api.call('check.draft', { run_id });
  expect(draft).toMatchObject({
    input: 'Plan a trip',
    answers: ['Oslo'],
    expect: { asks: [{ from: 'pm', to: 'worker' }] },
  });
  const check = { ...draft, expect: { ...draft.expect, contains: ['in Oslo'], lacks: ['sorry'] } };
  const { path, unmet } = await api.call('check.create', { run_id, check });
  expect(unmet).toEqual([]);
  expect(readFileSync(path.replace('check.yaml', 'replies.json'), 'utf8')).not.toContain(KEY);
  const id = 'plan-a-trip';
  const run = (more: object = {}) => runCheck(api, { team_path, id, ...more });

  expect(await run({ allow: ['write_file'] })).toMatchObject({ verdict: 'passed', models: ['scripted'] });
  expect((await run()).failures).toEqual([expect.stringContaining('needs your approval for write_file')]);
  expect(await run({ model: 'lazy' })).toMatchObject({
    verdict: 'failed',
    models: ['lazy'],
    failures: [
      'The answer does not contain "in Oslo".',
      'The answer contains "sorry".',
      'pm did not ask worker.',
    ],
  });
  const stuck = run({ model: 'stuck' });
  await expect.poll(() => model.calls.at(-1)?.body.model).toBe('stuck');
  await api.call('check.stop', { team_path });
  expect(await stuck).toBeUndefined();
  expect((await api.call('check.scores', { team_path }))[0]).toMatchObject({ state: 'stopped' });
  expect(await api.call('chat.list', { team_path })).toHaveLength(1);

  // From here on no model is called, no skill has an effect, and no key is needed.
  const calls = model.calls.length;
  rmSync(join(host.workspace, 'a.txt'));
  const offline = () => run({ offline: true });
  host.writeTeam({ ...TEAM, model: { api_key: '${env:MUSTER_TEST_UNSET}' } });
  expect(await offline()).toMatchObject({ verdict: 'passed', drifts: [] });
  expect(existsSync(join(host.workspace, 'a.txt'))).toBe(false);

  host.writeTeam({ ...TEAM, agents: [{ ...lead, instructions: 'Be rude.' }, worker] });
  expect(await offline()).toMatchObject({
    verdict: 'changed',
    failures: [],
    drifts: [{ message: "pm's prompt has changed.", diff: expect.stringContaining('-Be brief.\n+Be rude.') }],
  });
  host.writeTeam({ ...TEAM, edges: [] });
  expect(await offline()).toMatchObject({
    verdict: 'failed',
    failures: ['pm did not ask worker.'],
    drifts: expect.arrayContaining([{ message: 'worker no longer makes a recorded call.' }]),
  });
  host.writeTeam({ ...TEAM, edges: ['pm>worker', 'pm>worker:next'] });
  expect((await offline()).drifts).toEqual([
    { message: 'worker made a call to its model that is not in the recording.' },
  ]);

  host.writeTeam(TEAM);
  const failuresWith = async (expectations: Expectations) => {
    await api.call('check.change', { team_path, id, check: { ...check, expect: expectations } });
    return (await offline()).failures.join(' ');
  };
  expect(await failuresWith({ max_tokens: 10 })).toMatch(/took [\d,]+ tokens, and its budget is 10\./);
  expect(
    await failuresWith({
      matches: '^no',
      never_asks: [
        { from: 'PM', to: 'worker' },
        { from: 'pm', to: 'wrker' },
      ],
    }),
  ).toMatch('The answer does not match /^no/. pm asked worker. There is no agent "wrker".');
  expect(model.calls).toHaveLength(calls);

  // A result is out of date once the code of a skill in use has changed.
  const skill = (name: string, result: number) =>
    host.write(
      `skills/${name}.ts`,
      `export default { name: '${name}', description: 'Counts.', run: () => ${result} };`,
    );
  skill('count', 1);
  host.writeTeam({ ...TEAM, agents: [lead, worker, { id: 'idle', skills: ['count'] }] });
  const results = () => api.call('check.results', { team_path });
  await api.call('check.start', { team_path, ids: [id], columns: [{ offline: true }], times: 1 });
  await expect.poll(results).toMatchObject({ running: false });
  const offlineResults = async () => (await results()).results.filter((one) => one.offline);
  skill('unused', 1);
  expect(await offlineResults()).toMatchObject([{ is_current: true }]);
  skill('count', 2);
  expect(await offlineResults()).toMatchObject([{ is_current: false }]);

  await api.call('check.remove', { team_path, id });
  expect(await api.call('check.list', { team_path })).toEqual([]);
});
