import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { RunEvent } from '../../../src-main/protocol/events/events';
import { startTeam } from '../../kit/engine-driver';
import { type Script, ask, call } from '../../kit/scripted-model';
import { TRIO, held, relay } from './relay-team';

/** The number of the first message from one agent to another that is not an acceptance. */
const seqOf = (events: RunEvent[], from: string, to: string) =>
  events.find(
    (event) =>
      event.type === 'message' &&
      event.message.performative !== 'ACCEPT' &&
      event.message.sender_id === from &&
      event.message.receiver_id === to,
  )!.seq;

test('a fork with an edited message reuses what came before, and leaves its origin as it was', async () => {
  const team = await startTeam(TRIO, relay);
  await team.api.call('team.activate', { path: team.path });
  const origin = await team.run('cats');
  const { run_id, events } = origin;
  const fork = async (seq: number, intervention?: object, from = run_id) => {
    team.model.calls.length = 0;
    const run = await team.finish(
      (await team.api.call('run.fork', { run_id: from, seq, intervention })).run_id,
    );
    return { ...run, callers: team.model.calls.map(({ agent }) => agent) };
  };

  const request = seqOf(events, 'lead', 'worker');
  const edited = await fork(request, { action: 'send', text: 'Dogs' });
  expect(edited).toMatchObject({ answer: 'Heard: worker did "Dogs"', callers: ['worker', 'lead'] });
  expect(edited.forked_from).toMatchObject({ run_id, seq: request - 1 });
  expect(edited.events.map(({ at }) => at)).toEqual(edited.events.map(({ at }) => at).toSorted());
  expect(await fork(seqOf(events, 'worker', 'lead'), { action: 'send', text: 'Fish' })).toMatchObject({
    answer: 'Heard: Fish',
    callers: ['lead'],
  });
  expect(
    await fork(seqOf(events, 'user', 'lead'), { action: 'send', text: 'birds', to: 'other' }),
  ).toMatchObject({
    prompt: 'birds',
    to: 'other',
    answer: 'other did "birds"',
  });
  // A fork of a fork builds on the first one's edit.
  expect(
    await fork(seqOf(edited.events, 'lead', 'worker'), { action: 'send', to: 'other' }, edited.run_id),
  ).toMatchObject({
    answer: 'Heard: other did "Dogs"',
  });
  expect(await team.events(run_id)).toEqual(events);

  const step = events.find(({ type }) => type === 'step_started')!.seq;
  await expect(fork(step, { action: 'drop' })).rejects.toThrow('not a message');
  await expect(fork(999)).rejects.toThrow('no event 999');
  expect(await team.api.call('run.list', {})).toHaveLength(5);

  const comparison = await team.api.call('run.compare', { a: run_id, b: edited.run_id });
  expect(comparison).toMatchObject({
    differences: 3,
    divergence: { a: { seq: request, text: 'Look up cats' }, b: { text: 'Dogs', by_hand: true } },
    a: { usage: { calls: 3 }, reused: { calls: 0 } },
    b: { usage: { calls: 3 }, reused: { calls: 1 } },
  });
});

test('a fork from a message that was changed by hand keeps the change, but not an answer given for it', async () => {
  const team = await startTeam(TRIO, relay);
  await team.api.call('team.activate', { path: team.path });
  const run_id = await team.start('cats', { breakpoints: [{ from: 'lead', to: 'worker' }] });
  const [{ message_id }] = await held(team, run_id);
  const intervention = { action: 'send' as const, to: 'other', text: 'Dogs' };
  await team.api.call('debug.release', { run_id, message_id, intervention });
  const forkAtRequest = async (from: { run_id: string; events: RunEvent[] }, wish?: object) => {
    const at = { run_id: from.run_id, seq: seqOf(from.events, 'lead', 'other') };
    return team.finish((await team.api.call('run.fork', { ...at, intervention: wish })).run_id);
  };
  const origin = await team.finish(run_id);
  const answered = await forkAtRequest(origin, { action: 'answer', text: 'Mine' });
  expect(answered.answer).toBe('Heard: Mine');
  expect((await forkAtRequest(answered)).answer).toBe('Heard: other did "Dogs"');
  expect((await forkAtRequest(origin, { action: 'send', text: 'Fish' })).answer).toBe(
    'Heard: other did "Fish"',
  );
  // The row of the hold has the message as its sender wrote it.
  const { seq } = origin.events.find(({ type }) => type === 'message_held')!;
  const original = await team.finish((await team.api.call('run.fork', { run_id, seq })).run_id);
  expect(original.answer).toBe('Heard: worker did "Look up cats"');
});

test("a fork can take the team's current instructions and models, but keeps its edges", async () => {
  const script: Script = (one) =>
    one.agent === 'worker' ? `${one.body.model} ${one.prompt.includes('Be brief')}` : relay(one);
  const team = await startTeam(TRIO, script);
  const { run_id, events } = await team.run('cats');
  const worker = { id: 'worker', instructions: 'Be brief.', model: { name: 'scripted-plain' } };
  team.writeTeam({ agents: ['lead', worker, 'other'], edges: [] });
  const seq = seqOf(events, 'lead', 'worker');
  const changes = ['worker: instructions, model scripted → scripted-plain'];
  expect(await team.api.call('run.fork_preview', { run_id, seq })).toMatchObject({ changes, reshaped: true });

  const fork = async (current_team: boolean) =>
    team.finish((await team.api.call('run.fork', { run_id, seq, current_team })).run_id);
  expect((await fork(false)).answer).toBe('Heard: scripted false');
  const current = await fork(true);
  expect(current.answer).toBe('Heard: scripted-plain true');
  expect((await team.api.call('run.compare', { a: run_id, b: current.run_id })).changes).toEqual(changes);

  team.write('test.team.json', '{');
  expect((await team.api.call('run.fork_preview', { run_id, seq })).team_problem?.code).toBe('team_invalid');
  await expect(fork(true)).rejects.toMatchObject({ problem: { code: 'team_invalid' } });
  await team.api.call('team.remove', { path: team.path });
  await expect(fork(false)).rejects.toMatchObject({ problem: { code: 'team_untrusted' } });
});

test('a fork remembers the turns before its origin, and neither chat hears of the other', async () => {
  const team = await startTeam({ agents: ['lead'] }, ({ body }) =>
    body.messages.flatMap(({ role, content }: any) => (role === 'user' ? content : [])).join(),
  );
  await team.api.call('team.activate', { path: team.path });
  const { chat_id } = await team.run('one');
  const second = await team.run('two', { chat_id });
  await team.run('three', { chat_id });
  const fork = async (run_id: string, text: string) =>
    team.finish(
      (await team.api.call('run.fork', { run_id, seq: 2, intervention: { action: 'send', text } })).run_id,
    );

  const branch = await fork(second.run_id, 'TWO');
  expect(branch.answer).toBe('one,TWO');
  const next = await team.run('four', { chat_id: branch.chat_id });
  expect(next.answer).toBe('one,TWO,four');
  const twig = await fork(next.run_id, 'FOUR');
  expect(twig.answer).toBe('one,TWO,FOUR');
  expect((await team.run('five', { chat_id })).answer).toBe('one,two,three,five');
  const inherited = await team.api.call('chat.inherited', { chat_id: twig.chat_id });
  expect(inherited.map(({ prompt }) => prompt)).toEqual(['one', 'TWO']);
  const chats = await team.api.call('chat.list', { team_path: team.path });
  expect(chats.map(({ title }) => title)).toEqual(['one', 'Fork: FOUR', 'Fork: TWO']);
});

test('a fork names the side effects that it does not undo, and asks for approval again', async () => {
  const write = (path: string) => [call('write_file', { path, content: 'Text\n' })];
  const team = await startTeam(
    { agents: [{ id: 'lead', skills: ['write_file', 'list_files'] }] },
    ({ results }) => [write('a.txt'), [call('list_files')], write('b.txt')][results.length] ?? 'Done',
  );
  await team.api.call('team.activate', { path: team.path });
  const run_id = await team.start();
  const allow = async () => {
    const [approval] = await team.approvals(1);
    await team.api.call('approval.respond', { approval_id: approval.approval_id, decision: 'allow-once' });
    return approval;
  };
  await allow();
  // A fork of a run that waits for an approval has a question of its own.
  const [waiting] = await team.approvals(1);
  const { last_seq } = await team.api.call('run.get', { run_id });
  const early = await team.api.call('run.fork', { run_id, seq: last_seq });
  expect((await team.approvals(2)).map((one) => one.run_id)).toEqual([run_id, early.run_id]);
  await team.api.call('run.stop', { run_id: early.run_id });
  expect(await allow()).toEqual(waiting);
  const { events } = await team.finish(run_id);

  const seq = events.findLast(({ type }) => type === 'effect_started')!.seq;
  expect(await team.api.call('run.fork_preview', { run_id, seq })).toMatchObject({
    point: "lead's call of write_file",
    reused: { calls: 3 },
    effects: [
      { title: expect.stringContaining('b.txt'), place: 'later' },
      { title: expect.stringContaining('a.txt'), place: 'reused' },
    ],
  });
  for (const name of ['a.txt', 'b.txt']) team.write(`work/${name}`, 'Changed since\n');
  const fork = await team.api.call('run.fork', { run_id, seq });
  expect(await allow()).toMatchObject({
    run_id: fork.run_id,
    preview: { body: expect.stringContaining('--- /dev/null') },
  });
  const { workspace: copy } = (await team.finish(fork.run_id)).state.start;
  const textsIn = (folder: string) =>
    ['a.txt', 'b.txt'].map((name) => readFileSync(join(folder, name), 'utf8'));
  expect(textsIn(copy)).toEqual(['Text\n', 'Text\n']);
  expect(textsIn(team.workspace)).toEqual(['Changed since\n', 'Changed since\n']);
});

test.each([
  ['write', 'unknown_outcome'],
  ['idempotent', 'permission'],
])('a fork from inside a skill with the effect "%s" asks before it runs again', async (effect, kind) => {
  const skill = `export default {
    name: 'post', description: 'Posts.', effect: '${effect}', parameters: { type: 'object', properties: {} },
    execute: (_, context) => context.agent('worker').run('Draft'),
  };`;
  const team = await startTeam({ ...TRIO, agents: [{ id: 'lead', coordinator: 'post' }, 'worker'] }, relay, {
    files: { 'skills/post.js': skill },
  });
  const { run_id, events } = await team.run('Go', { allow: ['*'] });
  const seq = seqOf(events, 'worker', 'lead');
  expect((await team.api.call('run.fork_preview', { run_id, seq })).effects).toMatchObject([
    { place: 'unfinished' },
  ]);
  const fork = await team.api.call('run.fork', {
    run_id,
    seq,
    intervention: { action: 'send', text: 'Mine' },
  });
  const [approval] = await team.approvals(1);
  expect(approval.kind).toBe(kind);
  const decision = kind === 'permission' ? 'allow-once' : 'retry';
  await team.api.call('approval.respond', { approval_id: approval.approval_id, decision });
  expect((await team.finish(fork.run_id)).answer).toBe('Mine');
});

test('a run that is held, or was stopped, can be forked, and the fork runs on', async () => {
  const team = await startTeam(
    { ...TRIO, agents: [{ id: 'lead', abilities: ['ask_user'] }, 'worker'] },
    ({ agent, results }) => {
      if (agent === 'worker') return 'Found';
      return (
        [[ask('worker', 'Look')], [call('ask_user', { question: 'Colour?' })]][results.length] ?? results[1]
      );
    },
  );
  await team.api.call('team.activate', { path: team.path });
  const run_id = await team.start('Go', { breakpoints: [{ agent: 'worker' }] });
  await held(team, run_id);
  await team.api.call('run.stop', { run_id });
  const stopped = await team.finish(run_id);

  const fork = (await team.api.call('run.fork', { run_id, seq: stopped.last_seq })).run_id;
  await expect.poll(async () => (await team.state(fork)).openQuestions()).toHaveLength(1);
  await team.api.call('run.answer', {
    run_id: fork,
    request_id: (await team.state(fork)).openQuestions()[0].id,
    text: 'Red',
  });
  const { answer, events } = await team.finish(fork);
  expect(answer).toBe('{"answer":"Red"}');

  // What the user answered can be changed too.
  const { seq } = events.findLast((event) => event.type === 'message' && event.via === 'question')!;
  const again = await team.api.call('run.fork', {
    run_id: fork,
    seq,
    intervention: { action: 'send', text: 'Blue' },
  });
  expect((await team.finish(again.run_id)).answer).toBe('{"answer":"Blue"}');
});

test('a fork from one item of a list keeps the list, and takes the route of its own result', async () => {
  const output = (properties: object) => ({ type: 'object', properties });
  const team = await startTeam(
    {
      agents: [
        { id: 'lister', output: output({ kind: { type: 'string' }, items: { type: 'array' } }) },
        'shouter',
        'other',
      ],
      edges: [
        { from: 'lister', to: 'shouter', kind: 'next', when: { kind: 'pets' }, for_each: 'items' },
        { from: 'lister', to: 'other', kind: 'next', when: 'otherwise' },
      ],
    },
    ({ agent, task }) => {
      if (agent === 'lister') return JSON.stringify({ kind: task, items: ['cat', 'dog'] });
      return agent === 'other' ? 'No pets.' : /cat|dog|eel/.exec(task)![0].toUpperCase();
    },
  );
  const { run_id, events, answer } = await team.run('pets');
  expect(JSON.parse(answer!)).toEqual(['CAT', 'DOG']);
  const forkAt = async (seq: number, text: string) =>
    team.finish(
      (await team.api.call('run.fork', { run_id, seq, intervention: { action: 'send', text } })).run_id,
    );
  const requests = events.filter(
    (event) => event.type === 'message' && event.message.performative === 'DELEGATE_TASK',
  );

  expect(JSON.parse((await forkAt(requests.at(-1)!.seq, 'eel')).answer!)).toEqual(['CAT', 'EEL']);
  expect(team.callsOf('lister')).toHaveLength(1);
  expect((await forkAt(requests[0].seq, 'cars')).answer).toBe('No pets.');
});
