import { expect, test } from 'vitest';
import { textOf } from '../../../src-main/domain/messages';
import type { Intervention } from '../../../src-main/protocol/events/debug';
import { startTeam } from '../../kit/engine-driver';
import { ask, call, gate } from '../../kit/scripted-model';
import { TRIO, fatesIn, held, relay, responses } from './relay-team';

const ON_EDGE = { breakpoints: [{ from: 'lead', to: 'worker' }] };

test('a held request or reply can be edited, sent elsewhere, answered by hand or dropped', async () => {
  const team = await startTeam(TRIO, relay);
  await team.api.call('team.activate', { path: team.path });
  const pass: Intervention = { action: 'send' };
  const outcome = async (...decisions: Intervention[]) => {
    const [run_id, before] = [await team.start('cats', ON_EDGE), team.callsOf('worker').length];
    for (const intervention of decisions) {
      const [{ message_id }] = await held(team, run_id);
      await team.api.call('debug.release', { run_id, message_id, intervention });
    }
    const { answer, events } = await team.finish(run_id);
    return [answer, fatesIn(events).join(), team.callsOf('worker').length - before];
  };
  const dropped = (what: string) => `Heard: The user dropped the ${what} in the debugger.`;

  expect(await outcome(pass, pass)).toEqual(['Heard: worker did "Look up cats"', 'passed,passed', 1]);
  expect(await outcome({ action: 'send', text: 'Dogs' }, pass)).toEqual([
    'Heard: worker did "Dogs"',
    'edited,passed',
    1,
  ]);
  // There is no edge to "other": the person's choice is the permission.
  expect(await outcome({ action: 'send', to: 'Other' })).toEqual([
    'Heard: other did "Look up cats"',
    'redirected',
    0,
  ]);
  expect(await outcome({ action: 'answer', text: 'Mine' })).toEqual(['Heard: Mine', 'answered', 0]);
  expect(await outcome({ action: 'drop' })).toEqual([dropped('request'), 'dropped', 0]);
  expect(await outcome(pass, { action: 'send', content: { result: 'New' } })).toEqual([
    'Heard: New',
    'passed,edited',
    1,
  ]);
  expect(await outcome(pass, { action: 'drop' })).toEqual([dropped('reply'), 'passed,dropped', 1]);
});

test('a decision that cannot be carried out is refused, and the message stays held', async () => {
  const team = await startTeam(TRIO, relay);
  const run_id = await team.start('cats', ON_EDGE);
  const [request] = await held(team, run_id);
  const release = (intervention: Intervention, { message_id } = request) =>
    team.api.call('debug.release', { run_id, message_id, intervention });
  await expect(release({ action: 'send', to: 'nobody' })).rejects.toThrow(/worker/);
  await expect(release({ action: 'send', to: 'lead' })).rejects.toThrow('Choose another agent');
  await expect(release({ action: 'send', text: ' ' })).rejects.toThrow('empty');
  await expect(release({ action: 'send', content: {} })).rejects.toThrow('"parameters"');
  await release({ action: 'send' });
  await expect(release({ action: 'drop' })).rejects.toThrow('no longer held');
  const [reply] = await held(team, run_id);
  await expect(release({ action: 'send', to: 'other' }, reply)).rejects.toThrow('whoever asked');
  await team.api.call('debug.continue', { run_id });
  expect((await team.finish(run_id)).status).toBe('completed');
  await expect(team.api.call('debug.pause', { run_id })).rejects.toThrow('has ended');
});

test('a pause lets no new call begin, and each step lets exactly one message through', async () => {
  const [thinking, writing] = [gate(), gate()];
  const team = await startTeam(
    { ...TRIO, agents: [{ id: 'lead', skills: ['list_files'] }, 'worker'] },
    async (one) => {
      if (one.agent === 'worker') return 'Found';
      if (one.results.length > 0) return one.results.length > 1 ? 'Done' : [ask('worker', 'Look')];
      thinking.open();
      await writing.opened;
      return [call('list_files')];
    },
  );
  const run_id = await team.start();
  await thinking.opened;
  await team.api.call('debug.pause', { run_id });
  writing.open();
  // The host lets go only once nothing more can happen.
  await expect.poll(() => team.api.call('run.pause', { run_id })).toBe(true);
  expect([...(await team.state(run_id)).root!.steps.keys()]).toEqual(['m0']);
  await team.api.call('run.resume', { run_id });

  const seen: string[] = [];
  for (let steps = 0; steps < 3; steps++) {
    await team.api.call('debug.step', { run_id });
    seen.push(textOf((await held(team, run_id))[0]));
  }
  expect(seen).toEqual(['Look', 'Found', 'Done']);
  await team.api.call('debug.step', { run_id });
  expect((await team.finish(run_id)).answer).toBe('Done');
  expect(team.model.calls).toHaveLength(4);
});

test('a hold survives the end of its host and of its sender, and any host can decide it', async () => {
  const team = await startTeam(TRIO, relay);
  const run_id = await team.start('cats', ON_EDGE);
  const [request] = await held(team, run_id);
  await team.engine.close();

  const owner = await team.openHost();
  expect((await owner.api.call('run.get', { run_id })).status).toBe('paused');
  await owner.api.call('run.resume', { run_id });
  process.kill(await owner.pidOf('lead'), 'SIGKILL');
  const window = await team.openHost();
  expect(await held(window, run_id)).toEqual([request]);
  const decisions = [
    { message_id: request.message_id, intervention: { action: 'send' as const, text: 'Dogs' } },
  ];
  await window.api.call('debug.continue', { run_id, decisions });
  const [{ message_id }] = await held(window, run_id);
  await owner.engine.close();

  // With no owner, the decision is recorded and waits.
  await window.api.call('debug.release', { run_id, message_id, intervention: { action: 'send' } });
  await window.api.call('run.resume', { run_id });
  expect((await window.finish(run_id)).answer).toBe('Heard: worker did "Dogs"');
  expect(team.model.calls.map(({ agent }) => agent)).toEqual(['lead', 'worker', 'lead']);
});

test('Stop ends a run that holds its first request, a request or a reply', async () => {
  const team = await startTeam(TRIO, relay);
  await team.api.call('team.activate', { path: team.path });
  for (const steps of [0, 1, 2]) {
    const run_id = await team.start('cats', { breakpoints: [{ agent: 'lead' }] });
    for (let done = 0; done < steps; done++) {
      await held(team, run_id);
      await team.api.call('debug.continue', { run_id });
    }
    await held(team, run_id);
    await team.api.call('run.stop', { run_id });
    const { status, events } = await team.finish(run_id);
    expect([status, fatesIn(events).at(-1)]).toEqual(['cancelled', 'lapsed']);
  }
});

test('a handoff and a broadcast can be held, and a dropped broadcast is not sent again', async () => {
  const agents = [
    { id: 'lead', abilities: ['broadcast'] },
    { id: 'worker', subscribes: ['news'] },
    { id: 'other', subscribes: ['news'] },
  ];
  const team = await startTeam({ agents, edges: ['lead>worker:handoff'] }, ({ agent, results, prompt }) => {
    if (agent !== 'lead') return `${agent} ${/\[Message from lead.*?\] (\w+)/.exec(prompt)?.[1]}`;
    return [
      results.length > 0
        ? call('handoff', { target_agent_id: 'worker' })
        : call('broadcast', { topic: 'news', message: 'Rain' }),
    ];
  });
  const run_id = await team.start('Go', { breakpoints: [{ agent: 'worker' }] });
  const messages = await held(team, run_id, 3);
  const wishes: Intervention[] = [
    { action: 'drop' },
    { action: 'send', text: 'Sun' },
    { action: 'send', to: 'other' },
  ];
  const decisions = messages.map(({ message_id }, at) => ({ message_id, intervention: wishes[at] }));
  await team.api.call('debug.continue', { run_id, decisions });
  const { answer, talk } = await team.finish(run_id);
  expect(answer).toBe('other Sun');
  expect(talk.filter((line) => line.endsWith('worker'))).toEqual([]);
});

test('a secret that is typed into a held message stays out of the journal', async () => {
  process.env.MUSTER_TEST_HELD_KEY = 'sk-held-0123456789';
  const lead = { id: 'lead', skill_settings: { web_search: { api_key: '${env:MUSTER_TEST_HELD_KEY}' } } };
  const team = await startTeam({ ...TRIO, agents: [lead, 'worker'] }, ({ results, agent }) =>
    agent === 'lead' && results.length === 0 ? [ask('worker', 'Look')] : responses(results),
  );
  const run_id = await team.start('Go', ON_EDGE);
  const [{ message_id }] = await held(team, run_id);
  const intervention = { action: 'answer' as const, text: 'Use sk-held-0123456789' };
  await team.api.call('debug.release', { run_id, message_id, intervention });
  const { events, answer } = await team.finish(run_id);
  expect(answer).toMatch(/^Use /);
  expect(JSON.stringify(events)).not.toContain('0123456789');
});
