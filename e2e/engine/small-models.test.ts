// What constrained mode and `relay` do for a small model.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { startTeam } from '../kit/engine-driver';
import { type ModelCall, ask, call, gate, stepsIn } from '../kit/scripted-model';
import { needs } from '../kit/system';

const SMALL = { model: { name: 'scripted-plain' } };
const PAIR = { agents: ['pm', 'worker'], edges: ['pm>worker'], ...SMALL };
const files = {
  'skills/price.js': `export default {
    name: 'price', description: 'Finds a price.', effect: 'read',
    parameters: { type: 'object', properties: { item: { type: 'string' } }, required: ['item'] },
    execute({ item }) { if (item !== 'tea') throw new Error('No such item.'); return 'Tea costs 3.'; },
  };`,
};

const clerks = ['drinks', 'food'].map((id) => ({ id, skills: ['price'] }));
const SHOP = { agents: ['pm', ...clerks, 'writer'], edges: ['pm>drinks', 'pm>food', 'pm>writer'], ...SMALL };
const offered = (calls: ModelCall[]) => calls.map(({ body }) => stepsIn(body.format));
const choosing =
  (choice: string) =>
  ({ body }: ModelCall) =>
    body.format.properties.choice.enum.includes(choice) ? choice : undefined;

test('each prompt extends the one before but for its last question, and none shows a call', async () => {
  const team = await startTeam(
    SHOP,
    ({ agent, results }) => {
      if (agent === 'drinks') return [call('price', { item: 'tea' })];
      return results.length === 0 ? [ask('drinks', 'Find it')] : `From ${results[0]}`;
    },
    { files },
  );
  expect((await team.run('Report')).answer).toBe('From Tea costs 3.');
  const [first, second, last] = team
    .callsOf('pm')
    .map(({ prompt }) => prompt.slice(0, prompt.lastIndexOf('\n[')));
  expect(second).toBe(last);
  expect(last!.slice(first!.length).trim()).toBe('Result of drinks ("Find it"):\nTea costs 3.');
});

test.each(['greeting', 'calculation'])('a %s is answered with no plan', async (kind) => {
  const team = await startTeam(SHOP, () => 'Here.', { files, choose: choosing(kind) });
  expect((await team.run()).talk).toEqual(['user DELEGATE_TASK pm', 'pm INFORM user']);
  expect(offered(team.model.calls)).toEqual([undefined]);
});

test.each([
  'Write a small Python example that prints the first five squares.',
  'Show me a function that adds 2 and 3.',
  'Have the writer explain why 7 is prime.',
  'Add 2 and 3, and save that as sum.txt.',
])('what a model takes for a calculation is still planned: %s', async (request) => {
  const script = ({ agent, results }: ModelCall) =>
    agent === 'pm' && results.length === 0 ? [ask('writer', 'Do it')] : 'Done.';
  const team = await startTeam(SHOP, script, { files, choose: choosing('calculation') });
  expect((await team.run(request)).talk).toContain('pm DELEGATE_TASK writer');
});

test('a teammate that the user has named is asked, although the lead would answer without it', async () => {
  const team = await startTeam(
    { agents: ['pm', 'coder', 'writer', 'critic'], edges: ['pm>coder', 'pm>writer', 'pm>critic'], ...SMALL },
    ({ agent, body, results }) => {
      const steps = stepsIn(body.format);
      if (agent !== 'pm' || !steps || steps.mayEnd) return 'Done.';
      return [ask(results.length === 0 ? 'coder' : steps.teammates[0], 'Do it')];
    },
  );
  const { talk } = await team.run(
    'Have the coder add 2 and 3, and the writer explain it. Do not ask the critic.',
  );
  expect(talk.filter((line) => line.startsWith('pm DELEGATE_TASK'))).toEqual([
    'pm DELEGATE_TASK coder',
    'pm DELEGATE_TASK writer',
  ]);
  expect(offered(team.callsOf('pm'))[1]).toEqual({ teammates: ['writer'], tools: [], mayEnd: false });
});

test('a named teammate need not be asked once the user has added to the request', async () => {
  const [asked, added] = [gate(), gate()];
  const team = await startTeam(
    { agents: ['pm', 'coder', 'writer'], edges: ['pm>coder', 'pm>writer'], ...SMALL },
    async ({ agent, body }) => {
      if (agent === 'coder') await (asked.open(), added.opened);
      const steps = stepsIn(body.format);
      return steps && !steps.mayEnd ? [ask(steps.teammates[0], 'Do it')] : 'Done.';
    },
  );
  const prompt = 'Have the coder add 2 and 3, and the writer explain it.';
  const { run_id } = await team.api.call('run.start', { team_path: team.path, prompt });
  await asked.opened;
  await team.api.call('run.interject', { run_id, text: 'Skip the writer.' });
  added.open();
  expect((await team.finish(run_id)).answer).toBe('Done.');
  expect(team.callsOf('writer')).toEqual([]);
});

test('saving goes to a teammate who can save, in the user’s words', async () => {
  const agents = ['pm', 'writer', { id: 'coder', skills: ['read_document', 'write_file'] }];
  const team = await startTeam(
    { agents, edges: ['pm>writer', 'pm>coder'], ...SMALL },
    ({ agent, body, results }) => {
      if (!body.format || results.length > 0) return 'Rain falls.';
      return agent === 'pm'
        ? [ask('writer', 'Write and save it')]
        : [call('write_file', { path: 'poem.txt', content: 'Rain falls.' })];
    },
  );
  const { chat_id } = await team.run('Write a poem, then save it as poem.txt.', { allow: ['*'] });
  expect(team.callsOf('coder')[0]!.prompt).toMatch(/From writer:\nRain falls[^]*save it as poem\.txt/);
  expect(offered(team.callsOf('coder'))[0]!.tools).toEqual(['write_file']);
  expect(readdirSync(team.workspace)).toEqual(['poem.txt']);

  const before = team.callsOf('writer').length;
  await team.run('Please save the poem as rain.txt.', { chat_id, allow: ['*'] });
  expect(readFileSync(join(team.workspace, 'rain.txt'), 'utf8')).toBe('Rain falls.\n');
  expect(team.callsOf('writer')).toHaveLength(before);
});

test.each([
  ['Write f in f.py, then test it.', [['write_file', 'run_command'], ['run_command']]],
  ['How do I save a file in vim?', []],
])('for %j, the steps that must be chosen from are %j', async (request, menus) => {
  const team = await startTeam(
    { agents: [{ id: 'pm', skills: ['write_file', 'run_command'] }], ...SMALL },
    ({ body, results }) => {
      if (!body.format || results.length > 1) return 'Done.';
      return [
        results.length === 0
          ? call('write_file', { path: 'f.py', content: 'x = 1' })
          : call('run_command', { command: 'echo ran' }),
      ];
    },
  );
  await team.run(request, { allow: ['*'] });
  expect(offered(team.model.calls).flatMap((steps) => (steps && !steps.mayEnd ? [steps.tools] : []))).toEqual(
    menus,
  );
});

test('a teammate that is told to ask itself is told who it is', async () => {
  const team = await startTeam(PAIR, ({ agent, results }) =>
    agent === 'pm' && results.length === 0 ? [ask('worker', 'Ask the worker for a poem.')] : 'Done.',
  );
  await team.run();
  expect(team.callsOf('worker').at(-1)!.prompt).toContain('for a poem.\nYou are worker, so');
});

test('an agent that is told to save its work cannot only reply', async () => {
  const team = await startTeam(
    { agents: [{ id: 'pm', skills: ['write_file', 'read_document', 'run_test'] }], ...SMALL },
    ({ body, results }) =>
      body.format && results.length === 0
        ? [call('write_file', { path: 'a.py', content: 'x = 1' })]
        : 'Done.',
    { choose: choosing('reply') },
  );
  await team.run('Write a function that adds, save it and test it.', { allow: ['*'] });
  expect(offered(team.model.calls)[0]).toEqual({ teammates: [], tools: ['write_file'], mayEnd: false });
  expect(readdirSync(team.workspace)).toEqual(['a.py']);
});

test('a calculation is offered only to a teammate that is made for one', async () => {
  const agents = ['pm', 'writer', { id: 'ada', description: 'Does the maths.' }];
  const team = await startTeam({ agents, edges: ['pm>writer', 'pm>ada'], ...SMALL }, () => 'Here.', {
    choose: choosing('calculation'),
  });
  await team.run();
  expect(team.model.requests[1]!.body.format.properties.choice.enum).toEqual(['ada', 'none']);
  expect(team.model.calls[0]!.prompt).toContain('step by step');
});

test('a word problem is put to a small lead as the user wrote it, with nothing of its team', async () => {
  const problem = 'Ann has 3 pears and buys 4. How many has she?';
  const instructions = 'You lead a team. Ask worker for facts. Tell our maths team in French.';
  const team = await startTeam({ ...PAIR, agents: [{ id: 'pm', instructions }, 'worker'] }, () => 'Sept.', {
    parameters: 3e9,
    choose: choosing('yes'),
  });
  expect((await team.run(problem)).talk).toEqual(['user DELEGATE_TASK pm', 'pm INFORM user']);
  expect(team.model.calls[0]!.body.messages).toMatchObject([
    { role: 'system', content: 'Tell our maths team in French.' },
    { role: 'user', content: problem },
  ]);
});

test('a lead that has no other instructions gets no system prompt for it', async () => {
  const agents = [{ id: 'pm', instructions: 'You lead a team.' }, 'worker'];
  const team = await startTeam({ ...PAIR, agents }, () => 'Seven.', {
    parameters: 3e9,
    choose: choosing('yes'),
  });
  expect((await team.run('I have 3 and get 4. How many is that?')).answer).toBe('Seven.');
  expect(team.model.calls[0]!.body.messages).toMatchObject([{ role: 'user' }]);
  await team.run('I was born in 1990. How old am I?');
  expect(team.model.calls[1]!.prompt).toContain('Today is');
});

test('a question with figures that is no word problem goes to the team', async () => {
  const team = await startTeam(PAIR, () => 'Here.', { parameters: 3e9 });
  await team.run('I need 3 kettles. What do they cost?');
  expect(offered(team.model.calls)[0]?.teammates).toEqual(['worker']);
});

test.each([
  ['price', { teammates: [], tools: ['price'], mayEnd: false }],
  ['none', undefined],
])('an agent that chooses %s must use a tool, or is offered none', async (choice, steps) => {
  const team = await startTeam({ agents: [clerks[0]!], ...SMALL }, () => 'Here.', {
    files,
    choose: choosing(choice),
  });
  await team.run();
  expect(offered(team.model.calls)[0]).toEqual(steps);
});

test.each([
  ['Save it with write_file.', ['read_document', 'write_file']],
  ['Never use write_file.', ['read_document', 'write_file', 'run_command']],
])('under the instructions %j, the first call is one of %j', async (instructions, tools) => {
  const skills = ['read_document', 'write_file', 'edit_file', 'run_command'];
  const team = await startTeam({ agents: [{ id: 'a', instructions, skills }], ...SMALL }, () => 'Here.');
  await team.run();
  expect(offered(team.model.calls)[0]!.tools.toSorted()).toEqual(tools.toSorted());
});

test.each([
  ['Run git log --oneline and tell me what it shows.', ['run_command']],
  ['Could you please run build.sh?', ['run_command']],
  ['Run me through notes.md.', ['read_document']],
])('the request %j begins with %j', async (request, tools) => {
  const skills = ['read_document', 'write_file', 'run_command'];
  const team = await startTeam({ agents: [{ id: 'a', skills }], ...SMALL }, () => 'Here.');
  await team.run(request);
  expect(offered(team.model.calls)[0]).toEqual({ teammates: [], tools, mayEnd: false });
});

test.each([
  ['echo a; echo b', 'a\nb'],
  ['exit 3', 'It failed, with exit code 3.\nIt printed nothing.'],
])('the result of %j is shown as plain text', async (command, shown) => {
  needs('sh');
  const team = await startTeam(
    { agents: [{ id: 'a', skills: ['run_command'] }], ...SMALL },
    ({ results }) => results[0] ?? [call('run_command', { command })],
  );
  expect((await team.run('Run it', { allow: ['run_command'] })).answer).toBe(shown);
});

test('the steps of a plan see the request and each other’s results, unless the edge forbids it', async () => {
  const edges = ['pm>a', 'pm>b', { from: 'pm', to: 'c', share_context: false }];
  const team = await startTeam({ agents: ['pm', 'a', 'b', 'c'], edges, ...SMALL }, ({ agent, results }) => {
    if (agent !== 'pm') return `Work of ${agent}`;
    return results.length > 0
      ? 'Done'
      : [ask('a', 'One'), ask('b', 'Two'), ask('b', 'Three'), ask('c', 'Four')];
  });
  await team.run('The job');
  expect(team.callsOf('b').map(({ task }) => task)).toEqual([
    'The overall request: The job\n\nFrom a:\nWork of a\n\nYour task: Two\nThree',
  ]);
  expect(team.callsOf('c')[0]!.task).toBe('Four');
});

test('after a failed lookup the plan ends, and only others who look things up are on offer', async () => {
  const team = await startTeam(
    SHOP,
    ({ agent, results }) => {
      if (agent !== 'pm') return [call('price', { item: agent === 'food' ? 'gin' : 'tea' })];
      const plans = [[ask('food', 'Find it'), ask('writer', 'Write it')], [ask('drinks', 'Find it')]];
      return plans[results.length] ?? results.join(' ');
    },
    { files },
  );
  expect((await team.run()).answer).toMatch(/^Failed: .*No such item\. Tea costs 3\.$/);
  expect(offered(team.callsOf('pm')).slice(1, 3)).toEqual([
    { teammates: ['drinks'], tools: [], mayEnd: false },
    { teammates: ['drinks', 'food', 'writer'], tools: [], mayEnd: true },
  ]);
  expect(['writer', 'food', 'drinks'].map((id) => team.callsOf(id).length)).toEqual([0, 1, 1]);
});

test.each([
  ['as it stands', `Report ${'x'.repeat(200)} \`\`\`code\`\`\``, true],
  ['unless it has lost the code', `Report ${'x'.repeat(200)}`, false],
])('a lead adopts a writer’s report %s', async (_, report, adopted) => {
  const agents = ['pm', { id: 'coder', skills: ['write_file'] }, 'writer'];
  const team = await startTeam(
    { agents, edges: ['pm>coder', 'pm>writer'], ...SMALL },
    ({ agent, results }) => {
      if (agent !== 'pm') return agent === 'writer' ? report : '```code```';
      return results.length === 0 ? [ask('coder', 'Code'), ask('writer', 'Write')] : 'My own words';
    },
    { choose: choosing('yes') },
  );
  expect((await team.run()).answer).toBe(adopted ? report : 'My own words');
});

test('a file’s text is written outside JSON, and is the answer of an agent that only writes', async () => {
  const code = 'print("a\\n")\n';
  const team = await startTeam(
    { agents: [{ id: 'coder', skills: ['write_file'] }], ...SMALL },
    ({ body, results }) => {
      if (body.format) return [call('write_file', { path: 'a.py', content: '(follows)' })];
      return results.length === 0 ? `Here:\n\`\`\`python\n${code}` : undefined;
    },
  );
  const run = await team.run('Go', { allow: ['*'] });
  expect(JSON.stringify(team.model.calls[0]!.body.format)).toContain('"content":{"enum":["(follows)"]}');
  expect(readFileSync(join(team.workspace, 'a.py'), 'utf8')).toBe(code);
  expect(run.answer).toBe(`\`a.py\`:\n\n\`\`\`python\n${code}\`\`\``);
});

test.each([
  [["print('a' * 2)"], ['*'], 'Output:\n\n```text\naa\n```', []],
  [['print(1)\nprint(2)'], ['*'], '```text\n1\n2\n```', []],
  [['print(a)', 'print(1)'], ['*'], 'print(1)\n```\n\nOutput:\n\n```text\n1', []],
  [['print(a)', 'print(b)'], ['*'], "name 'b' is not defined", ['code_failed']],
  [['import absent\nprint(1)'], ['*'], 'It could not be run here', []],
  [['def f(): pass'], [], 'def f(): pass\n```', []],
])('a teammate’s example %j comes with what running it showed', async (tries, allow, shown, warnings) => {
  needs('sh', 'Python');
  const team = await startTeam(
    { agents: ['pm', { id: 'coder', skills: ['run_command'] }], edges: ['pm>coder'], ...SMALL },
    ({ agent, results }) => {
      if (agent === 'pm') return results[0] ?? [ask('coder', 'Show it')];
      return `\`\`\`python\n${tries[team.callsOf('coder').length - 1]}\n\`\`\`\nIt prints 7.`;
    },
    { choose: choosing('new code') },
  );
  const run = await team.run('Go', { allow });
  expect(run.answer).toContain(shown);
  expect(run.answer).not.toContain('prints 7');
  expect(run.state.finished!.warnings?.map(({ code }) => code) ?? []).toEqual(warnings);
});

test('each file that the task names is asked about, and written if it is wanted', async () => {
  const team = await startTeam(
    { agents: [{ id: 'poet', skills: ['write_file'] }], ...SMALL },
    ({ body, prompt, results }) => {
      if (body.format) return results.length === 0 ? [call('write_file', { path: 'tea.txt' })] : 'Done';
      return /You saved .*?file\./.exec(prompt)?.[0] ?? '```txt\nA line';
    },
    { choose: choosing('new/rain.txt') },
  );
  const run = await team.run('In the style of model.txt, write tea.txt and new/rain.txt.', { allow: ['*'] });
  expect(run.answer).toContain('You saved tea.txt, new/rain.txt, and no other file.');
  expect(readdirSync(team.workspace).sort()).toEqual(['new', 'tea.txt']);
});

test('a file’s text that the token limit cut is not written', async () => {
  const cut = { message: { content: '```\nhalf' }, done: true, done_reason: 'length' };
  const team = await startTeam(
    { agents: [{ id: 'coder', skills: ['write_file'] }], ...SMALL },
    ({ body, results }) => {
      if (results.length > 0) return results[0];
      return body.format
        ? [call('write_file', { path: 'a.py' })]
        : (response) => response.end(`${JSON.stringify(cut)}\n`);
    },
  );
  expect((await team.run('Go', { allow: ['*'] })).answer).toContain('cut off');
  expect(readdirSync(team.workspace)).toEqual([]);
});

test('a server that ignores the schema may answer with a bare list of calls', async () => {
  const team = await startTeam(PAIR, ({ agent, body }) => {
    if (!body.format) return `${agent} is done`;
    const content = JSON.stringify([call('worker', { task: 'Go' }), call('answer')]);
    return (response) => response.end(`${JSON.stringify({ message: { content }, done: true })}\n`);
  });
  expect((await team.run()).talk).toContain('worker INFORM pm');
});

test('a model that is known to be small is constrained though it has tools, and asks a writer once', async () => {
  const team = await startTeam(
    { agents: ['pm', 'writer'], edges: ['pm>writer'] },
    ({ agent, body, results }) =>
      agent === 'pm' && body.format ? [ask('writer', `Chapter ${results.length}`)] : 'Text',
    { parameters: 3e9 },
  );
  expect((await team.run()).answer).toBe('Text');
  expect(team.callsOf('writer')).toHaveLength(1);
  expect(team.model.calls.flatMap(({ tools }) => tools)).toEqual([]);
});

test('a small model that repeats a passage is stopped, and tried again at a higher temperature', async () => {
  async function* endless(signal: AbortSignal) {
    for (let count = 0; count < 5000 && !signal.aborted; count++) yield await sleep(1, 'print("again")\n');
  }
  const team = await startTeam(
    { agents: ['a'] },
    ({ body, signal }) => (body.options.temperature < 0.5 ? endless(signal) : 'Once.'),
    {
      parameters: 3e9,
    },
  );
  const run = await team.run();
  expect(run.answer).toBe('Once.');
  expect(run.state.root!.steps.get('m0')!.outcome).toMatchObject({ problem: { code: 'model_looping' } });
});

test('voters see the request, and a closed vote is reported at once', async () => {
  const chair = { id: 'chair', abilities: ['vote'], instructions: 'Decide with call_vote.' };
  const team = await startTeam({ agents: [chair, 'a'], edges: ['chair>a'], ...SMALL }, ({ agent, results }) =>
    agent === 'a'
      ? 'Tea'
      : (results[0] ?? [call('call_vote', { question: 'Which?', options: ['Tea', 'Gin'] })]),
  );
  expect((await team.run('Tea is free')).answer).toContain(
    'The winner is Tea.\nVotes: 1 for Tea, 0 for Gin.',
  );
  expect(team.callsOf('a')[0]!.task).toContain('Tea is free');
  expect(offered(team.callsOf('chair'))).toEqual([
    { teammates: [], tools: ['call_vote'], mayEnd: false },
    undefined,
  ]);
});

test('an agent whose task names a file must read before it may edit', async () => {
  const skills = ['write_file', 'edit_file', 'read_document'];
  const team = await startTeam(
    { agents: [{ id: 'a', skills }], ...SMALL },
    ({ results }) => results[0] ?? [call('read_document', { path: 'app.ini' })],
    { files: { 'work/app.ini': 'port = 1' }, choose: choosing('reply') },
  );
  await team.run('Change the port in app.ini, as Node.js wants it.');
  expect(offered(team.model.calls).map((steps) => steps?.tools.toSorted())).toEqual([
    ['read_document'],
    skills.toSorted(),
    undefined,
  ]);
});

test.each([
  ['Be brief. Save the code as out.py.', true],
  ['Write your findings to `notes/today.md`.', true],
  ['Save it as out.py if you are asked to.', false],
  ['Write according to style.md.', false],
  ['Save the user time.', false],
])('the instructions "%s" keep work from staying in the chat: %s', async (instructions, mustAct) => {
  const team = await startTeam(
    { agents: [{ id: 'a', instructions, skills: ['write_file', 'read_document', 'run_test'] }], ...SMALL },
    () => 'Here.',
    {
      choose: choosing('reply'),
    },
  );
  await team.run('Write a function that adds two numbers.');
  expect(offered(team.model.calls)[0]?.tools).toEqual(mustAct ? ['write_file'] : undefined);
});

test('what the user adds reaches an agent whose answer needed no model call', async () => {
  const added = gate();
  const team = await startTeam(
    { agents: [{ id: 'a', skills: ['write_file'] }], ...SMALL },
    async ({ body, prompt, results }) => {
      if (body.format) return results.length < 2 ? [call('write_file', { path: 'a.txt' })] : 'Done';
      await added.opened;
      return `\`\`\`txt\n${prompt.includes('In French') ? 'Bonjour' : 'Hello'}`;
    },
  );
  const run_id = await team.start('Go', { allow: ['*'] });
  await expect.poll(() => team.model.calls).toHaveLength(2);
  await team.api.call('run.interject', { run_id, text: 'In French' });
  added.open();
  expect((await team.finish(run_id)).answer).toContain('Bonjour');
  expect(readFileSync(join(team.workspace, 'a.txt'), 'utf8')).toBe('Bonjour\n');
});

test('words before a block that was taken for its end never become the file', async () => {
  const team = await startTeam({ agents: [{ id: 'a', skills: ['write_file'] }], ...SMALL }, ({ body }) => {
    if (body.format) return [call('write_file', { path: 'a.txt' })];
    return '**a.txt**\n```\n\nHello\n```\n'.split(body.options.stop?.[0])[0];
  });
  await team.run('Go', { allow: ['*'] });
  expect(readFileSync(join(team.workspace, 'a.txt'), 'utf8')).toBe('\nHello\n');
});

test('replies that are bare lists of calls, as stored runs have them, take the path that they took', async () => {
  const team = await startTeam(
    PAIR,
    ({ agent, task }) => {
      const replies = [
        JSON.stringify([call('worker', { task: 'Count' })]),
        JSON.stringify([call('answer')]),
        'Three.',
      ];
      const content = agent === 'pm' ? replies[team.callsOf('pm').length - 1] : task;
      return (response) => response.end(`${JSON.stringify({ message: { content }, done: true })}\n`);
    },
    { parameters: 3e9 },
  );
  const run = await team.run();
  expect([run.answer, team.callsOf('worker')[0]!.task]).toEqual(['Three.', 'Count']);
});

test('a model that copies its prompt in place of an answer is asked again', async () => {
  const team = await startTeam(PAIR, ({ agent, body, prompt }) => {
    if (agent === 'worker') return 'Three';
    if (body.format) return [ask('worker', 'Count')];
    return body.options.temperature ? 'It is three.' : prompt.slice(prompt.indexOf('How many'));
  });
  expect((await team.run('How many are there?')).answer).toBe('It is three.');
});

test('a lead that cannot write its answer gives its teammates’, and fails if it has none', async () => {
  const agents = ['pm', 'ann', 'bob'];
  const team = await startTeam({ agents, edges: ['pm>ann', 'pm>bob'], ...SMALL }, ({ agent, body, task }) => {
    if (agent !== 'pm') return `Found by ${agent}.`;
    return body.format && task.includes('Count') ? [ask('ann', 'Count'), ask('bob', 'Weigh')] : '';
  });
  const { answer, state } = await team.run('Count and weigh them.');
  expect(answer).toMatch(/^\*\*ann\*\*\n\nFound by ann\.\n\n\*\*bob\*\*\n\nFound by bob\.$/i);
  expect(state.finished!.warnings).toMatchObject([{ code: 'no_own_answer' }]);
  expect((await team.run('Hello')).state.finished!.error).toMatchObject({ code: 'model_empty_reply' });
});

test('a lead that cannot write its answer leaves the task to its backup', async () => {
  const edges = ['pm>worker', 'pm>spare:backup'];
  const team = await startTeam({ agents: ['pm', 'worker', 'spare'], edges, ...SMALL }, ({ agent, body }) => {
    if (agent !== 'pm') return `By ${agent}.`;
    return body.format ? [ask('worker', 'Count')] : '';
  });
  expect((await team.run('Count them.')).answer).toBe('By spare.');
});

test('a copied heading is left out also where it is made bold', async () => {
  const team = await startTeam(PAIR, ({ agent, body }) => {
    if (agent === 'worker') return 'Three';
    return body.format ? [ask('worker', 'Count')] : '**Result of worker ("Count")**\n\nThere are three.';
  });
  expect((await team.run('How many are there?')).answer).toBe('There are three.');
});

test('a copied result is the answer without its heading, and a copied tally is not asked for again', async () => {
  const copying = ({ prompt }: ModelCall) => prompt.slice(prompt.indexOf('Result of'));
  const pair = await startTeam(PAIR, (modelCall) => {
    if (modelCall.agent === 'worker') return 'Three';
    return modelCall.body.format ? [ask('worker', 'Count')] : copying(modelCall);
  });
  expect((await pair.run('How many are there?')).answer).toBe('Three');

  const agents = [{ id: 'pm', abilities: ['vote' as const] }, 'ann', 'bob'];
  const panel = await startTeam({ agents, edges: ['pm>ann', 'pm>bob'], ...SMALL }, (modelCall) => {
    if (modelCall.agent !== 'pm') return 'Tea';
    if (modelCall.body.format) return [call('call_vote', { question: 'Which?', options: ['Tea', 'Milk'] })];
    return `Tea or milk?\n\n${copying(modelCall)}`;
  });
  expect((await panel.run('Tea or milk?')).answer).toMatch(/^The winner is Tea\.\nVotes: 2 for Tea[^[]*$/);
  expect(panel.callsOf('pm')).toHaveLength(2);
});

test('a call that is doubled, or said again after it succeeded, is made once', async () => {
  const team = await startTeam(PAIR, ({ agent, body }) =>
    agent === 'pm' && body.format ? [ask('worker', 'Go'), ask('worker', 'Go')] : 'Done',
  );
  const run = await team.run();
  expect(run.answer).toBe('Done');
  expect(team.callsOf('worker')).toHaveLength(1);
  expect(run.state.root!.children).toHaveLength(1);
});

test('a teammate whose id is a tool’s name can still be asked', async () => {
  const team = await startTeam(
    { agents: ['pm', 'answer'], edges: ['pm>answer'], ...SMALL },
    ({ agent, results }) => {
      if (agent === 'answer') return '42';
      return results[0] ?? [call('send_collaboration_request', { target_agent_id: 'Answer', task: 'Go' })];
    },
  );
  expect((await team.run()).answer).toBe('42');
  expect(offered(team.callsOf('pm'))[0]!.teammates).toEqual(['answer']);
});

test.each(['scripted', 'scripted-plain'])('on %s, a relay answers with its skill’s outcome', async (name) => {
  const team = await startTeam(
    { agents: [{ id: 'clerk', skills: ['price'], relay: true }], model: { name } },
    ({ task, results }) => [
      call('price', task === 'slip' && results.length === 0 ? {} : { item: task === 'gin' ? task : 'tea' }),
    ],
    { files },
  );
  expect((await team.run('tea')).answer).toBe('Tea costs 3.');
  expect(team.model.calls).toHaveLength(1);
  expect(await team.run('gin')).toMatchObject({
    status: 'failed',
    error: { message: expect.stringContaining('No such item.') },
  });
  expect((await team.run('slip')).answer).toBe('Tea costs 3.');
});

test('a relay that found nothing is not asked the same again', async () => {
  const team = await startTeam(
    { agents: ['pm', { id: 'food', skills: ['price'], relay: true }], edges: ['pm>food'], ...SMALL },
    ({ agent, task, body }) => {
      if (agent !== 'pm') return [call('price', { item: task })];
      return body.format ? [ask('food', 'gin')] : 'We have no gin.';
    },
    { files },
  );
  expect((await team.run()).answer).toBe('We have no gin.');
  expect(team.callsOf('food')).toHaveLength(1);
});

test('a handoff does not get round a required teammate', async () => {
  const edges = [{ from: 'pm', to: 'checker', required: true }, 'pm>other:handoff'];
  const handoff = [call('handoff', { target_agent_id: 'other' })];
  const team = await startTeam({ agents: ['pm', 'checker', 'other'], edges }, ({ agent, results }) => {
    if (agent !== 'pm') return agent;
    return results.length === 1 ? [ask('checker', 'Check')] : handoff;
  });
  expect((await team.run()).answer).toBe('other');
  expect(team.callsOf('pm')[1]!.results[0]).toContain('You must ask checker first');
  expect(team.callsOf('checker')).toHaveLength(1);
});

test('a model that will not ask a required teammate fails soon, and says so', async () => {
  const edges = [{ from: 'pm', to: 'checker', required: true }];
  const team = await startTeam({ agents: ['pm', 'checker'], edges }, () => 'I know it myself.');
  expect((await team.run()).error?.message).toContain('keeps answering without asking checker');
  expect(team.callsOf('pm')).toHaveLength(4);
});

test('a message that the user adds in the last round is read, and the task still ends with an answer', async () => {
  const added = gate();
  const team = await startTeam({ agents: ['pm'], limits: { max_rounds: 1 } }, async ({ prompt }) => {
    await added.opened;
    return prompt.includes('In French') ? 'Bonjour' : 'Hello';
  });
  const run_id = await team.start();
  await expect.poll(() => team.model.calls).toHaveLength(1);
  await team.api.call('run.interject', { run_id, text: 'In French' });
  added.open();
  expect((await team.finish(run_id)).answer).toBe('Bonjour');
});

test('a task that names a tool begins with it, and no later page is on offer before the first', async () => {
  const team = await startTeam(
    { agents: [{ id: 'clerk', skills: ['list_files', 'write_file'] }], ...SMALL },
    ({ results, body }) => (body.format && results.length === 0 ? [call('list_files')] : 'None.'),
  );
  await team.run('What is here? Find out with list_files.');
  const [first, second] = team.model.calls;
  expect(offered([first])).toEqual([{ teammates: [], tools: ['list_files'], mayEnd: false }]);
  expect([first, second].map(({ body }) => JSON.stringify(body.format).includes('"page"'))).toEqual([
    false,
    true,
  ]);
});

test('an item of a list that names its file can write no other item’s', async () => {
  const output = { type: 'object', properties: { jobs: { type: 'array' } } };
  const offered: unknown[] = [];
  const team = await startTeam(
    {
      agents: [
        { id: 'planner', output, abilities: [] },
        { id: 'coder', skills: ['write_file'] },
      ],
      edges: [{ from: 'planner', to: 'coder', kind: 'next', for_each: 'jobs' }],
    },
    ({ agent, body }) => {
      if (agent === 'planner') return '{"jobs": ["Write b.py"]}';
      offered.push(...(JSON.stringify(body.format ?? '').match(/"path":{"enum":.*?}/g) ?? []));
      return body.format ? '{"stated": true}' : 'Done.';
    },
    { parameters: 3e9 },
  );
  await team.run('Write a.py and b.py.');
  expect(offered).toEqual(['"path":{"enum":["b.py"]}']);
});

test('an agent that has searched for agents asks one of those that it found', async () => {
  const team = await startTeam(
    {
      agents: [
        { id: 'lead', reach: 'registry', abilities: [] },
        { id: 'translator', description: 'Translates text.' },
      ],
    },
    ({ agent, body }) => {
      if (agent === 'translator') return 'Bonjour';
      const format = JSON.stringify(body.format ?? '');
      if (format.includes('stated')) return '{"stated": true}';
      if (format.includes('"target_agent_id":{"enum":["translator"]}')) return [ask('translator', 'Hello')];
      return body.format
        ? [call('search_for_agents', { capability_name: 'translates text' })]
        : 'It is Bonjour.';
    },
    { parameters: 3e9 },
  );
  const { state } = await team.run('Have this translated into French: hello.');
  expect(state.root!.children.map(({ agentId }) => agentId)).toEqual(['translator']);
});
