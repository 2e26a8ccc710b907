import { describe, expect, test } from 'vitest';
import { PromptLog } from '../../src-main/domain/run/prompt-log';
import { Message } from '../../src-main/protocol/hiacp';
import { startTeam } from '../kit/engine-driver';
import { type Script, ask, call, gate, stepsIn } from '../kit/scripted-model';

const PAIR = { agents: ['pm', { id: 'researcher', name: 'Deep Researcher' }], edges: ['pm>researcher'] };

/** In constrained mode, a teammate's answer comes as plain text. */
const envelopeOf = (result: string) => (result.startsWith('{') ? JSON.parse(result) : result);

/** The lead makes these calls once, and answers with their results. */
const once =
  (...calls: ReturnType<typeof call>[]): Script =>
  ({ agent, task, results }) => {
    if (agent !== 'pm') return `${agent} did: ${task}`;
    return results.length === 0 ? calls : JSON.stringify(results.map(envelopeOf));
  };

describe.each([
  ['native', 'scripted'],
  ['constrained', 'scripted-plain'],
])('in %s mode', (mode, name) => {
  test('a lead asks a manager, who asks a worker, who calls a skill, and every hop is in the trace', async () => {
    const team = await startTeam(
      {
        agents: ['pm', 'manager', { id: 'worker', skills: ['list_files'], relay: false }],
        edges: ['pm>manager', 'manager>worker'],
        model: { name },
      },
      ({ agent, results }) => {
        if (results.length > 0) return `${agent} saw ${results[0]}`;
        return {
          pm: [ask('manager', 'Plan')],
          manager: [ask('worker', 'Look')],
          worker: [call('list_files')],
        }[agent];
      },
      { files: { 'work/found.txt': 'x' } },
    );
    const run = await team.run();
    expect(run.status).toBe('completed');
    expect(run.answer).toMatch(/^pm saw .*manager saw .*worker saw .*found\.txt/s);
    expect(run.talk).toEqual([
      'user DELEGATE_TASK pm',
      'pm DELEGATE_TASK manager',
      'manager DELEGATE_TASK worker',
      'worker INFORM manager',
      'manager INFORM pm',
      'pm INFORM user',
    ]);
    expect(run.messages.filter(({ performative }) => performative === 'ACCEPT')).toHaveLength(3);
    for (const message of run.messages) Message.parse(message);
    const steps = run.events.flatMap((event) => (event.type === 'step_started' ? [event.input] : []));
    expect(steps).toContainEqual(expect.objectContaining({ name: 'list_files', skill: true }));
    expect(steps[0]).toMatchObject({ kind: 'model', mode });
  });

  test('two branches overlap in time, and neither sees the other', async () => {
    const both = gate();
    const share_context = mode === 'native' ? undefined : false;
    const edges = ['a', 'b'].map((to) => ({ from: 'pm', to, share_context }));
    const team = await startTeam({ agents: ['pm', 'a', 'b'], edges, model: { name } }, async (request) => {
      if (request.agent === 'pm') return once(ask('a', 'apples'), ask('b', 'bananas'))(request);
      if (team.callsOf('a').length > 0 && team.callsOf('b').length > 0) both.open();
      await both.opened;
      return `${request.agent} is done`;
    });
    const run = await team.run('the secret plan');
    expect(JSON.parse(run.answer!)).toMatchObject(
      ['a is done', 'b is done'].map((response) =>
        mode === 'native' ? { success: true, response, error: null } : response,
      ),
    );
    expect(team.callsOf('a')[0]!.prompt).not.toMatch(/bananas|secret plan/);
    expect(team.callsOf('b')[0]!.prompt).not.toMatch(/apples|secret plan/);
  });

  test('a follow-up remembers the chat, after a restart too, and the journal gives back each exact prompt', async () => {
    const team = await startTeam({ ...PAIR, model: { name } }, once(ask('researcher', 'Find it')));
    const first = await team.run('My name is Ada');
    await team.engine.close();
    const before = team.model.requests.length;
    const second = await (await team.openHost()).run('Who am I?', { chat_id: first.chat_id });

    const sent = team.model.requests.slice(before).filter(({ agent }) => agent === 'pm');
    expect(sent[0]!.body.messages.slice(1, 4)).toEqual([
      { role: 'user', content: expect.stringMatching(/^My name is Ada\n[^]*asked Deep Researcher/) },
      { role: 'assistant', content: first.answer },
      { role: 'user', content: 'Who am I?' },
    ]);
    expect(JSON.stringify(second.events)).not.toContain('Ada');
    const work = first.state.finished!.work!.record;
    const log = new PromptLog();
    const stored = [...second.state.root!.steps.values()].flatMap(({ input }) =>
      input?.kind === 'model'
        ? [PromptLog.withHistory(log.read(input).messages, [{ ...first, work }], input.history_turns)]
        : [],
    );
    const contents = (messages: { content: string }[]) => messages.map(({ content }) => content);
    expect(
      stored.map((messages) => messages.map(({ parts }) => parts.map((part) => part.text ?? '').join(''))),
    ).toEqual(sent.map(({ body }) => contents(body.messages)));
  });

  test('a required teammate is asked before the lead may answer, and is shown the shared context', async () => {
    const edges = ['a', 'b'].map((to) => ({ from: 'pm', to, required: true, share_context: to === 'b' }));
    const team = await startTeam(
      { agents: ['pm', 'a', 'b'], edges, model: { name } },
      ({ agent, results, prompt }) => {
        if (agent !== 'pm') return `${agent}'s findings`;
        if (results.length === 0) return [ask('a', 'First')];
        return results.length === 1 && prompt.includes('Before you answer, you must ask b')
          ? [ask('b', 'Second')]
          : 'Done';
      },
    );
    const run = await team.run('The big job');
    expect(run.talk).toContain('b INFORM pm');
    expect(team.callsOf('b')[0]!.task).toMatch(/The big job[^]*a's findings[^]*Second/);
    expect(team.callsOf('a')[0]!.task).toBe('First');
  });
});

test.each(['native', 'constrained'])(
  'in %s mode, a refused request to a required teammate lets the run end, with a warning',
  async (tool_mode) => {
    const edges = ['pm>writer', { from: 'writer', to: 'checker', required: true }];
    const team = await startTeam(
      { agents: ['pm', 'writer', 'checker'], edges, limits: { max_depth: 1 }, model: { tool_mode } },
      ({ agent, results }) =>
        results.length > 0 ? 'Done' : [ask(agent === 'pm' ? 'writer' : 'checker', 'Go')],
    );
    const run = await team.run();
    expect(run).toMatchObject({ status: 'completed', answer: 'Done' });
    expect(run.talk).toContain('checker REFUSE writer');
    const warnings = run.events.flatMap((event) => (event.type === 'warning' ? [event.problem] : []));
    expect(warnings.filter(({ code }) => code === 'required_unanswered')).toMatchObject([
      { message: expect.stringMatching(/^writer.* answered without checker, .*max_depth/) },
    ]);
  },
);

test('a greeting needs no delegation, and a claim to have asked leaves no request in the trace', async () => {
  const team = await startTeam(PAIR, () => 'The researcher says hello.');
  const run = await team.run('hello');
  expect(run.talk).toEqual(['user DELEGATE_TASK pm', 'pm INFORM user']);
  expect(run.state.root!.children).toEqual([]);
});

test('each agent is offered only the tools that it can use', async () => {
  const team = await startTeam(PAIR, once(ask('researcher', 'Find it')));
  await team.run();
  expect(team.callsOf('pm')[0]!.tools).toEqual(['send_collaboration_request', 'remember']);
  expect(team.callsOf('researcher')[0]!.tools).toEqual([]);
});

test('the action schema lists teammates as an enum, and leaves out the answer while one is required', async () => {
  const edges = [{ from: 'pm', to: 'researcher', required: true }];
  const team = await startTeam(
    { ...PAIR, edges, model: { tool_mode: 'constrained' } },
    once(ask('researcher', 'Find it')),
  );
  await team.run();
  expect(team.callsOf('pm').map(({ body }) => stepsIn(body.format))).toEqual([
    { teammates: ['researcher'], tools: [], mayEnd: false },
    { teammates: ['researcher'], tools: [], mayEnd: true },
    undefined,
  ]);
});

test('names resolve in another case, quoted, or by display name in any script; others get the candidates', async () => {
  const agents = [
    'pm',
    { id: 'researcher', name: 'Deep Researcher' },
    { id: 'w', name: '研究员' },
    { id: 'x', name: 'Écrivain' },
    { id: 'y', name: 'Twin' },
    { id: 'z', name: 'twin' },
  ];
  const names = ['RESEARCHER', '"deep researcher"', '「研究员」', 'e\u0301crivain', 'TWIN', 'nobody', 'twin'];
  const edges = ['researcher', 'w', 'x', 'y', 'z'].map((id) => `pm>${id}`);
  const team = await startTeam({ agents, edges }, once(...names.map((name, at) => ask(name, `task ${at}`))));
  expect(JSON.parse((await team.run()).answer!)).toMatchObject([
    { response: 'researcher did: task 0' },
    { response: 'researcher did: task 1' },
    { response: 'w did: task 2' },
    { response: 'x did: task 3' },
    { success: false, error: 'ambiguous_agent', response: expect.stringContaining('y (Twin), z (twin)') },
    {
      success: false,
      error: 'unknown_agent',
      response: expect.stringContaining('researcher (Deep Researcher), w (研究员)'),
    },
    { response: 'z did: task 6' },
  ]);
});

test('near-miss arguments are repaired, and others get an error that the model can act on', async () => {
  const send = (given: unknown) => call('send_collaboration_request', given);
  const team = await startTeam(
    PAIR,
    once(
      send('{"target_agent_id": "researcher", "task": "one", "timeout": "30"}'),
      send({ arguments: { TargetAgentId: 'researcher', task: 'two' } }),
      send({ agent: 'researcher', task: 'three' }),
      send({ target_agent_id: 'researcher' }),
      send({ target_agent_id: 'researcher', task: 'four', timeout: 'soon' }),
      call('make_coffee'),
    ),
  );
  expect(JSON.parse((await team.run()).answer!)).toMatchObject([
    { response: 'researcher did: one' },
    { response: 'researcher did: two' },
    { error: 'invalid_call', response: expect.stringContaining('"target_agent_id" is missing') },
    {
      error: 'invalid_call',
      response: expect.stringMatching(/"task" is missing.*takes: target_agent_id, task/),
    },
    { error: 'invalid_call', response: expect.stringContaining('"timeout"') },
    { error: 'invalid_call', response: expect.stringContaining('Use one of: send_collaboration_request') },
  ]);
});

test('a request without an edge is refused by the engine, and never reaches the agent', async () => {
  const team = await startTeam(
    { ...PAIR, agents: [...PAIR.agents, 'outsider'] },
    once(ask('outsider', 'Psst'), ask('user', 'Hm?')),
  );
  const run = await team.run();
  expect(run.talk).toEqual(expect.arrayContaining(['outsider REFUSE pm', 'user REFUSE pm']));
  expect(JSON.parse(run.answer!)).toMatchObject([{ error: 'not_permitted' }, { error: 'not_permitted' }]);
  expect(team.callsOf('outsider')).toEqual([]);
});

test('after a time-out, the request id collects the late reply', async () => {
  const late = gate();
  const team = await startTeam(PAIR, async ({ agent, results, tools }) => {
    if (agent !== 'pm') return late.opened.then(() => 'At last');
    const seen = results.map((result) => JSON.parse(result));
    if (seen.length === 0) return [ask('researcher', 'Slow job', { timeout: 0.3 })];
    const check = (request_id: string) => call('check_collaboration_result', { request_id });
    if (seen.length === 1)
      return tools.includes('check_collaboration_result')
        ? [check(seen[0].request_id), check('nope')]
        : undefined;
    late.open();
    return seen.at(-1).status === 'completed_late' ? JSON.stringify(seen) : [check(seen[0].request_id)];
  });
  await team.api.call('team.activate', { path: team.path });
  await team.pidOf('researcher');
  expect(JSON.parse((await team.run()).answer!)).toMatchObject([
    { success: false, error: 'timeout', request_id: expect.any(String) },
    { success: false, status: 'pending' },
    { success: false, status: 'not_found' },
    { success: true, status: 'completed_late', response: 'At last' },
  ]);
});

test('the user can talk to any agent, by name', async () => {
  const team = await startTeam(PAIR, once());
  expect(await team.run('Hi', { to: 'deep researcher' })).toMatchObject({
    to: 'researcher',
    answer: 'researcher did: Hi',
  });
  await expect(team.start('Hi', { to: 'nobody' })).rejects.toThrow(/Choose from: pm, researcher/);
});
