import { describe, expect, test } from 'vitest';
import { textOf } from '../../src-main/protocol/hiacp';
import { bench, isAlive } from '../support/engine-bench';
import { type ModelCall, ask, call, gate, hang } from '../support/scripted-model';

const broken = (response: any) =>
  response.writeHead(400, { 'content-type': 'application/json' }).end('{"error":"boom"}');

/** Makes the calls, and then answers with the last result. */
const then = ({ results }: ModelCall, ...calls: ReturnType<typeof call>[]) => results.at(-1) ?? calls;

describe('discovery', () => {
  const agents = [
    { id: 'pm', reach: 'registry', description: 'Translates plans into French tasks.' },
    { id: 'linguist', description: 'Translates text into French and German.', payment_address: '0xabc' },
    { id: 'archivist', description: 'Looks through folders.', skills: ['list_files'] },
    { id: 'chef', description: 'Writes recipes.' },
  ];
  const search = (capability_name: string, more = {}) =>
    call('search_for_agents', { capability_name, ...more });

  test('matches words without an embedding model, and an exact skill name first', async () => {
    const team = await bench({ agents }, (request) => then(request, search(request.task)));
    expect(JSON.parse((await team.run('someone for translating French')).answer!)).toMatchObject({
      method: 'lexical',
      agent_ids: ['linguist'],
      agents: [{ payment_address: '0xabc', score: 1 }],
    });
    expect(JSON.parse((await team.run('list_files')).answer!)).toMatchObject({
      method: 'exact',
      agent_ids: ['archivist'],
    });
  });

  test('ranks by meaning with one, within a limit and a threshold, and says when it had to fall back', async () => {
    const embed = (text: string) =>
      /dinner|recipes/.test(text) ? [1, 0] : /German/.test(text) ? [0.6, 0.8] : [0, 1];
    const models = { scripted: ['completion', 'tools'], embedder: ['embedding'] };
    const team = await bench(
      { agents, model: { embedding: 'embedder' } },
      (request) => then(request, search('dinner', JSON.parse(request.task))),
      { embed, models },
    );
    const found = async (options: object) => JSON.parse((await team.run(JSON.stringify(options))).answer!);
    expect(await found({})).toMatchObject({
      method: 'semantic',
      agents: [
        { agent_id: 'chef', score: 1 },
        { agent_id: 'linguist', score: 0.6 },
      ],
    });
    expect((await found({ limit: 1 })).agent_ids).toEqual(['chef']);
    expect((await found({ similarity_threshold: 0.7 })).agent_ids).toEqual(['chef']);
    team.writeTeam({ agents, model: { embedding: 'absent' } });
    expect(await found({})).toMatchObject({ method: 'lexical', note: expect.stringContaining('"absent"') });
  });

  test('leaves out the caller, the chain, and an agent that just timed out', async () => {
    const experts = ['pm', 'middle', 'slow', 'free'].map((id) => ({
      id,
      reach: 'registry',
      description: 'Knows tax law.',
    }));
    const team = await bench({ agents: experts }, (request) => {
      if (request.agent === 'slow') return hang(request);
      if (request.agent === 'pm') return then(request, ask('middle', 'Find help'));
      return (
        [[ask('slow', 'Hurry', { timeout: 0.2 })], [search('tax law')]][request.results.length] ??
        request.results[1]
      );
    });
    await team.api.call('team.activate', { path: team.path });
    await team.pidOf('slow');
    const run = await team.run();
    expect(JSON.parse(JSON.parse(run.answer!).response).agent_ids).toEqual(['free']);
  });

  test('finds, and can ask, an agent that was added in mid-run', async () => {
    const team = await bench({ agents: agents.slice(0, 1) }, ({ agent, results }) => {
      if (agent === 'chef') return 'Soup';
      if (results.length === 0) team.writeTeam({ agents });
      if (results.length === 0) return [search('recipes')];
      return results.length === 1 ? [ask(JSON.parse(results[0]!).agent_ids[0], 'Cook')] : results[1];
    });
    expect(JSON.parse((await team.run()).answer!)).toMatchObject({ success: true, response: 'Soup' });
  });

  test('the registry lists each process, and has the same search', async () => {
    const team = await bench({ agents }, () => undefined);
    await team.api.call('team.activate', { path: team.path });
    const found = await team.api.call('registry.search', { team_path: team.path, capability_name: 'recipe' });
    expect(found.agents.map(({ agent_id }) => agent_id)).toEqual(['chef']);
    const entries = await team.registry();
    expect(new Set(entries.map(({ pid }) => pid)).size).toBe(4);
    expect(entries[2]).toMatchObject({
      agent_id: 'archivist',
      status: 'online',
      load: 0,
      address: expect.stringMatching(/^tcp:\/\/127\.0\.0\.1:\d+\/archivist$/),
      capabilities: [{ name: 'archivist' }, { name: 'list_files' }],
    });
  });
});

describe('handoff', () => {
  const TRIAGE = { agents: ['triage', 'billing'], edges: ['triage>billing:handoff'] };

  test.each([
    [{}, 'Refund me'],
    [{ message: 'Refund order 7' }, 'Refund order 7'],
  ])('with %j, the new agent answers the original asker', async (more, task) => {
    const team = await bench(TRIAGE, (request) =>
      request.agent === 'triage'
        ? [call('handoff', { target_agent_id: 'Billing', ...more })]
        : `Billing: ${request.task}`,
    );
    const run = await team.run('Refund me');
    expect(run.answer).toBe(`Billing: ${task}`);
    expect(run.messages.at(-1)).toMatchObject({
      sender_id: 'billing',
      receiver_id: 'user',
      in_reply_to: run.messages[0]!.message_id,
    });
    expect(team.callsOf('triage')).toHaveLength(1);
  });

  test('JSON and file payloads keep their content type through a handoff and a pipeline', async () => {
    const skill = (name: string, body: string) =>
      `export default { name: '${name}', description: '.', effect: 'read', parameters: { type: 'object', properties: { task: {} } }, async execute({ task }, context) { ${body} } };`;
    const files = {
      'work/a.txt': 'abc',
      'skills/send.js': skill(
        'send',
        `const to = context.agent('relay'); return [await to.run({ n: 1 }), await to.run(await context.workspace.file('a.txt'))];`,
      ),
      'skills/pass.js': skill('pass', `await context.handoff('echo');`),
      'skills/echo.js': skill('echo', 'return task;'),
    };
    const agents = Object.entries({ pm: 'send', relay: 'pass', echo: 'echo', last: 'echo' }).map(
      ([id, coordinator]) => ({ id, coordinator }),
    );
    const team = await bench(
      { agents, edges: ['pm>relay', 'relay>echo:handoff', 'echo>last:next'] },
      () => undefined,
      { files },
    );
    const run = await team.run();
    expect(JSON.parse(run.answer!)).toEqual([{ n: 1 }, { path: 'a.txt', media_type: 'text/plain', size: 3 }]);
    const types = ['application/json', 'application/vnd.muster.file+json'];
    for (const [receiver, performative] of [
      ['echo', 'DELEGATE_TASK'],
      ['last', 'DELEGATE_TASK'],
      ['pm', 'INFORM'],
    ]) {
      const got = run.messages.filter(
        (message) => message.receiver_id === receiver && message.performative === performative,
      );
      expect(got.map(({ content_type }) => content_type)).toEqual(types);
    }
    expect(team.model.calls).toEqual([]);
  });

  test('needs its own kind of edge', async () => {
    const sketch = { agents: ['a', 'b', 'c'], edges: ['a>b:handoff', 'a>c'] };
    const team = await bench(sketch, (request) => then(request, call('handoff', { target_agent_id: 'c' })));
    expect(JSON.parse((await team.run()).answer!)).toMatchObject({ error: 'not_permitted' });
  });
});

describe('pipelines and reviews', () => {
  test('next edges fan out and join, with no model decision', async () => {
    const edges = ['a>b:next', 'a>c:next', 'b>d:next', 'c>d:next'];
    const team = await bench({ agents: ['a', 'b', 'c', 'd'], edges }, ({ agent }) => `<${agent} wrote this>`);
    const run = await team.run('The brief');
    expect(run.answer).toBe('<d wrote this>');
    expect(team.model.calls.map(({ agent }) => agent).toSorted()).toEqual(['a', 'b', 'c', 'd']);
    expect(team.callsOf('b')[0]!.task).toMatch(/<a wrote this>[^]*The brief/);
    expect(team.callsOf('d')[0]!.task).toMatch(/<b wrote this>[^]*<c wrote this>/);
    expect(run.talk.at(-1)).toBe('d INFORM user');
  });

  test('a failed stage fails the pipeline, and cancels the stage beside it', async () => {
    const team = await bench({ agents: ['a', 'b', 'c'], edges: ['a>b:next', 'a>c:next'] }, (request) =>
      request.agent === 'b' ? hang(request) : request.agent === 'c' ? broken : 'Draft',
    );
    const run = await team.run();
    expect(run).toMatchObject({ status: 'failed', error: { message: expect.stringContaining('boom') } });
    expect(run.talk).toContain('a CANCEL b');
  });

  test('a reviewer sends the result back until it passes', async () => {
    const team = await bench(
      { agents: ['writer', 'critic'], edges: ['writer>critic:review'] },
      ({ agent, task, body }) => {
        if (agent === 'writer') return task.includes('Too short') ? 'Second draft' : 'First draft';
        if (body.format) return '{"choice": "APPROVE"}';
        return task.includes('First draft') ? '**Revise**: Too short' : 'I like it.';
      },
    );
    const run = await team.run();
    expect(run.answer).toBe('Second draft');
    const requests = [...run.state.tasks.values()].map(({ via }) => via);
    expect(requests).toEqual(['user', 'review', 'revise', 'review']);
  });

  test('a result that never passes goes on after its last revision, with a note', async () => {
    const edges = ['pm>writer', { from: 'writer', to: 'critic', kind: 'review', max_revisions: 1 }];
    const team = await bench({ agents: ['pm', 'writer', 'critic'], edges }, (request) =>
      request.agent === 'pm'
        ? then(request, ask('writer', 'Write'))
        : request.agent === 'critic'
          ? 'REVISE: no'
          : 'Draft',
    );
    const run = await team.run();
    expect(JSON.parse(run.answer!)).toMatchObject({
      success: true,
      response: 'Draft',
      note: expect.stringContaining('had not approved'),
    });
    expect([team.callsOf('writer').length, team.callsOf('critic').length, run.state.warnings.size]).toEqual([
      2, 2, 1,
    ]);
  });
});

describe('helpers', () => {
  const boss = {
    id: 'boss',
    instructions: 'SECRET ORDERS',
    abilities: ['helpers', 'notes'],
    skills: ['list_files'],
  };

  test("run in their own processes with a clean context and the parent's skills, and then leave", async () => {
    const seen = gate();
    const tasks = [{ goal: 'slow', context: 'Background' }, { goal: 'quick' }];
    const team = await bench({ agents: [boss, 'peer'], edges: ['boss>peer'] }, async (request) => {
      if (request.agent === 'boss') return then(request, call('delegate_task', { tasks }));
      if (request.task.includes('slow')) await seen.opened;
      return `did ${request.task.split(' ').at(-1)}`;
    });
    const id = await team.start('The whole job');
    const pid = await team.pidOf('boss/helper-1');
    seen.open();
    const run = await team.finish(id);
    expect(JSON.parse(run.answer!).results).toEqual([
      { success: true, response: 'did slow' },
      { success: true, response: 'did quick' },
    ]);
    const [helperCall] = team.callsOf('boss/helper-1');
    expect(helperCall).toMatchObject({ tools: ['list_files'], task: expect.stringContaining('Background') });
    expect(helperCall!.prompt).not.toMatch(/SECRET ORDERS|The whole job/);
    expect([...run.state.helpers.values()].map(({ left }) => left)).toEqual([true, true]);
    await expect.poll(() => isAlive(pid)).toBe(false);
  });

  test('are limited in number and depth', async () => {
    const limits = { max_helpers: 3, max_helper_depth: 2 };
    const team = await bench({ agents: [boss], limits }, (request) => {
      if (request.task === 'many')
        return then(request, call('delegate_task', { tasks: [1, 2, 3, 4].map((n) => ({ goal: `${n}` })) }));
      return request.tools.includes('delegate_task')
        ? then(request, call('delegate_task', { goal: 'deeper' }))
        : 'bottom';
    });
    expect(JSON.parse((await team.run('many')).answer!)).toMatchObject({ error: 'limit_reached' });
    expect([...(await team.run('deep')).state.helpers.keys()]).toEqual([
      'boss/helper-1',
      'boss/helper-1/helper-2',
    ]);
  });
});

test('subscribers hear a broadcast, and notes are shared', async () => {
  const agents = [
    { id: 'pm', abilities: ['broadcast', 'notes'] },
    { id: 'a', subscribes: ['news'], abilities: ['notes'] },
    { id: 'b', subscribes: ['sport'] },
  ];
  const team = await bench({ agents, edges: ['pm>a', 'pm>b'] }, (request) => {
    if (request.agent !== 'pm') return then(request, call('read_notes'));
    const rounds = [
      [
        call('broadcast', { topic: 'News', message: 'Deadline moved' }),
        call('write_note', { key: 'plan', text: 'Step one' }),
      ],
      [],
      [ask('a', 'Go'), ask('b', 'Go')],
    ];
    return rounds[request.results.length] ?? JSON.stringify(request.results);
  });
  const run = await team.run();
  const [told, , fromA, fromB] = JSON.parse(run.answer!).map((text: string) => JSON.parse(text));
  expect(told).toEqual({ told: ['a'] });
  expect(team.callsOf('a')[0]!.prompt).toContain('Deadline moved');
  expect(team.callsOf('b')[0]!.prompt).not.toContain('Deadline moved');
  expect(JSON.parse(fromA.response)).toEqual({ notes: { plan: 'Step one' } });
  expect(JSON.parse(fromB.response)).toMatchObject({ error: 'invalid_call' });
  expect(run.state.notes.get('plan')).toMatchObject({ agent_id: 'pm', text: 'Step one' });
});

test('a vote follows its rules for quorum, ties and silence, and the tally is in the trace', async () => {
  const agents = [{ id: 'chair', abilities: ['vote'] }, 'a', 'b', 'c', 'mute'];
  const team = await bench(
    { agents, edges: ['a', 'b', 'c', 'mute'].map((id) => `chair>${id}`) },
    (request) => {
      if (request.agent === 'chair')
        return then(
          request,
          call('call_vote', { question: 'Which?', options: ['Tea', 'Coffee'], ...JSON.parse(request.task) }),
        );
      return { a: 'Tea, for calm.', b: 'coffee', c: 'Coffee. It works.' }[request.agent] ?? hang(request);
    },
  );
  await team.api.call('team.activate', { path: team.path });
  const vote = async (rules: object) => {
    const run = await team.run(JSON.stringify(rules));
    expect(run.state.votes.map(({ tally }) => tally)).toEqual([JSON.parse(run.answer!)]);
    return run.state.votes[0]!.tally;
  };
  expect(await vote({ voters: ['a', 'B', 'c', 'b'] })).toMatchObject({
    outcome: 'decided',
    winner: 'Coffee',
    counts: [{ votes: 1 }, { votes: 2 }],
  });
  expect(await vote({ voters: ['a', 'b'] })).toMatchObject({ outcome: 'tie', winner: null });
  expect(await vote({ voters: ['a', 'b'], on_tie: 'first_option' })).toMatchObject({ winner: 'Tea' });
  expect(await vote({ voters: ['mute'], deadline_seconds: 0.3, on_silence: 'first_option' })).toMatchObject({
    outcome: 'no_quorum',
    counts: [{ votes: 1 }, { votes: 0 }],
    ballots: [{ agent_id: 'mute', choice: null }],
  });
});

describe('failover and pools', () => {
  const BACKED = {
    agents: ['pm', 'main', 'spare', 'last'],
    edges: ['pm>main', 'main>spare:backup', 'spare>last:backup', 'last>main:backup'],
  };

  test('a failed task goes down the backups, each once', async () => {
    const team = await bench(BACKED, (request) => {
      if (request.agent === 'pm') return then(request, ask('main', request.task));
      return request.agent === 'last' && request.task === 'easy' ? 'Saved' : broken;
    });
    const saved = await team.run('easy');
    expect(JSON.parse(saved.answer!)).toMatchObject({ success: true, response: 'Saved' });
    expect(saved.talk).toEqual(
      expect.arrayContaining(['main DELEGATE_TASK spare', 'spare DELEGATE_TASK last', 'last INFORM pm']),
    );
    expect(JSON.parse((await team.run('hard')).answer!)).toMatchObject({
      success: false,
      error: 'model_failed',
    });
  });

  test('so does a refused one', async () => {
    const files = {
      'skills/lead.js': `export default { name: 'lead', description: '.', effect: 'read', parameters: { type: 'object' }, execute: (_, context) => context.agent('main').runSkill('list_files') };`,
      'work/here.txt': '',
    };
    const agents = [
      { id: 'pm', coordinator: 'lead' },
      'main',
      { id: 'spare', skills: ['list_files'] },
      'last',
    ];
    const run = await (await bench({ ...BACKED, agents }, () => undefined, { files })).run();
    expect(run.answer).toContain('here.txt');
    expect(run.events).toContainEqual(
      expect.objectContaining({
        type: 'reply_held',
        reply: expect.objectContaining({ performative: 'REFUSE' }),
      }),
    );
  });

  test('so does the task of an agent that dies', async () => {
    const team = await bench(BACKED, (request) => {
      if (request.agent === 'pm') return then(request, ask('main', 'Work'));
      return request.agent === 'main' ? hang(request) : 'Saved';
    });
    const id = await team.start();
    await expect.poll(() => team.callsOf('main')).toHaveLength(1);
    process.kill(await team.pidOf('main'), 'SIGKILL');
    expect(JSON.parse((await team.finish(id)).answer!)).toMatchObject({ response: 'Saved' });
    expect(team.callsOf('main')).toHaveLength(1);
  });

  test('replicas share tasks by load', async () => {
    const release = gate();
    const team = await bench(
      { agents: ['pm', { id: 'worker', replicas: 3 }], edges: ['pm>worker'] },
      (request) =>
        request.agent === 'pm'
          ? then(request, ...[1, 2, 3, 4, 5, 6].map((n) => ask('worker', `${n}`)))
          : release.opened.then(() => 'ok'),
    );
    const id = await team.start();
    await expect.poll(() => team.callsOf('worker')).toHaveLength(6);
    const workers = (await team.registry()).filter(({ agent_id }) => agent_id === 'worker');
    expect(workers.map(({ load }) => load)).toEqual([2, 2, 2]);
    expect(new Set(workers.map(({ pid }) => pid)).size).toBe(3);
    release.open();
    expect((await team.finish(id)).status).toBe('completed');
  });

  test('a message for an offline agent waits until its deadline, then fails back to the sender', async () => {
    const team = await bench(
      { agents: ['pm', 'away'], edges: ['pm>away'] },
      (request) => then(request, ask('away', 'Hello?', { timeout: 0.5 })),
      {
        engine: { timings: { firstBackOffMs: 600_000, maxBackOffMs: 600_000 } },
      },
    );
    await team.api.call('team.activate', { path: team.path });
    process.kill(await team.pidOf('away'), 'SIGKILL');
    await expect.poll(async () => (await team.registry())[1]!.status).toBe('restarting');
    const run = await team.run();
    expect(JSON.parse(run.answer!)).toMatchObject({ success: false, error: 'agent_gone' });
    expect(run.talk).toContain('away FAILURE pm');
  });
});

describe('the user as a teammate', () => {
  const ASKER = { agents: ['pm', { id: 'clerk', abilities: ['ask_user'] }], edges: ['pm>clerk'] };
  const script = (request: ModelCall) =>
    then(
      request,
      request.agent === 'pm' ? ask('clerk', 'Find out') : call('ask_user', { question: 'Which colour?' }),
    );

  test('a question waits through a restart, and is answered once', async () => {
    const team = await bench(ASKER, script);
    const run_id = await team.start();
    await expect
      .poll(async () => (await team.state(run_id)).openQuestions().map(({ request }) => textOf(request)))
      .toEqual(['Which colour?']);
    await team.engine.close();

    const host = await team.openHost();
    expect((await host.api.call('run.get', { run_id })).status).toBe('paused');
    const answer = { run_id, request_id: (await host.state(run_id)).openQuestions()[0]!.id, text: 'Green' };
    await host.api.call('run.answer', answer);
    await expect(host.api.call('run.answer', { ...answer, text: 'Red' })).rejects.toMatchObject({
      problem: { code: 'already_answered' },
    });
    await host.api.call('run.resume', { run_id });
    expect((await host.finish(run_id)).answer).toContain('Green');
    expect(team.model.calls).toHaveLength(4);
  });

  test('a message that comes while the answer is being written is still read', async () => {
    const added = gate();
    const team = await bench({ agents: ['pm'] }, async ({ prompt }) => {
      await added.opened;
      return prompt.includes('In French') ? 'Bonjour' : 'Hello';
    });
    const run_id = await team.start('Greet me');
    await expect.poll(() => team.model.calls).toHaveLength(1);
    await team.api.call('run.interject', { run_id, text: 'In French' });
    added.open();
    expect((await team.finish(run_id)).answer).toBe('Bonjour');
    await expect(team.api.call('run.interject', { run_id, text: 'Late' })).rejects.toMatchObject({
      problem: { code: 'run_not_active' },
    });
  });
});

test('a query gets capabilities, a status or a note, with no model call', async () => {
  const lead = `export default { name: 'lead', description: '.', effect: 'read', parameters: { type: 'object' }, async execute(_, context) {
    await context.writeNote('plan', 'Go north');
    const query = async (query) => (await context.sendAndWait({ receiver_id: 'a', performative: 'QUERY_REF', content: { query } })).content.result;
    return [await query('capabilities'), await query('status'), await query('note: plan')];
  } };`;
  const agents = [
    { id: 'pm', coordinator: 'lead', abilities: ['notes'] },
    { id: 'a', skills: ['list_files'], abilities: ['notes'] },
  ];
  const team = await bench({ agents, edges: ['pm>a'] }, () => undefined, {
    files: { 'skills/lead.js': lead },
  });
  expect(JSON.parse((await team.run()).answer!)).toMatchObject([
    [{ name: 'list_files' }],
    'online',
    'Go north',
  ]);
});
