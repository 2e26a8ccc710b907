import { readFileSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseTeam } from '../../../src-main/team-files/parse';
import { startTeam } from '../../kit/engine-driver';
import { ROOT } from '../../kit/paths';
import { type Script, ask, call } from '../../kit/scripted-model';

/** For each example: what its lead does, and the pattern that must then be in the trace. */
const EXAMPLES = {
  discovery: [
    [call('search_for_agents', { capability_name: 'French' }), ask('translator', 'Go')],
    'delegate',
  ],
  ask: [[ask('supporter', 'Go'), ask('sceptic', 'Go')], 'delegate'],
  handoff: [[call('handoff', { target_agent_id: 'billing' })], 'handoff'],
  pipeline: [[], 'next'],
  review: [[], 'review'],
  helpers: [[call('delegate_task', { goal: 'Go' })], 'helper'],
  broadcast: [[call('broadcast', { topic: 'budget', message: '40' }), call('read_notes')], 'broadcast'],
  vote: [[call('call_vote', { question: 'Which?', options: ['Approve', 'Reject'] })], 'vote'],
  failover: [[ask('pool', 'Go')], 'backup'],
  'ask-user': [[call('ask_user', { question: 'Where?' })], 'question'],
} as const;

test('the docs link every example, and each is run here', () => {
  const files = Object.keys(EXAMPLES).map((name) => `${name}.team.yaml`);
  expect(readdirSync(`${ROOT}/examples/patterns`).toSorted()).toEqual(files.toSorted());
  for (const file of files)
    expect(readFileSync(`${ROOT}/docs/guide/patterns.md`, 'utf8')).toContain(`examples/patterns/${file}`);
});

test.each(Object.entries(EXAMPLES))('the %s example runs', async (name, [calls, via]) => {
  const { team, issues } = parseTeam(
    readFileSync(`${ROOT}/examples/patterns/${name}.team.yaml`, 'utf8'),
    name,
  );
  expect(issues).toEqual([]);
  const script: Script = ({ agent, results }) =>
    agent === team.lead && results.length < calls.length ? [...calls] : 'Approve';
  const host = await startTeam(team, script);
  const run_id = await host.start();
  if (via === 'question') {
    await expect.poll(async () => (await host.state(run_id)).openQuestions()).toHaveLength(1);
    await host.api.call('run.answer', {
      run_id,
      request_id: (await host.state(run_id)).openQuestions()[0]!.id,
      text: 'Oslo',
    });
  }
  const run = await host.finish(run_id);
  expect(run.status).toBe('completed');
  expect(run.events).toContainEqual(expect.objectContaining({ type: 'message', via }));
  expect(
    run.events.filter((event) => event.type === 'step_finished' && event.outcome.kind === 'error'),
  ).toEqual([]);
});
