// A write is checked against what its agent saw, in real runs.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TEMPLATES } from '../../src-main/domain/team/templates';
import { startTeam } from '../kit/engine-driver';
import { type ModelCall, type Reply, call, gate, stepsIn } from '../kit/scripted-model';
import { PRINT_FILE } from '../kit/system';

const ALL = { allow: ['*'] };
const SKILLS = ['read_document', 'search_files', 'write_file', 'edit_file'];
const read = (path: string, more = {}) => call('read_document', { path, ...more });
const write = (path: string, content = 'new\n') => call('write_file', { path, content });
const edit = (path: string, old_text: string, new_text: string) =>
  call('edit_file', { path, old_text, new_text });
const lines = (count: number) =>
  Array.from({ length: count }, (_, at) => `Line ${at} holds some words.\n`).join('');

type Step = Reply | ((model: ModelCall) => Reply | Promise<Reply>);

/** One agent, whose model takes the given steps in each run. A run gives the result of its last call. */
async function player(agent: object, files: Record<string, string>, model = {}) {
  let steps: Step[] = [];
  const team = await startTeam(
    { agents: [{ id: 'pm', ...agent }], model },
    (asked) => {
      const step = steps[asked.body.messages.filter((one) => one.tool_calls?.length).length];
      return typeof step === 'function' ? (step as any)(asked) : (step ?? asked.results.at(-1));
    },
    { files: Object.fromEntries(Object.entries(files).map(([name, text]) => [`work/${name}`, text])) },
  );
  const at = (name: string) => join(team.workspace, name);
  const play = (next: Step[], more = {}) => ((steps = next), team.run('Go', { ...ALL, ...more }));
  return { ...team, at, play, text: (name: string) => readFileSync(at(name), 'utf8') };
}

test('a write needs the whole of the current version, and the error says how to get that', async () => {
  const files = { 'a.txt': 'one\n', 'long.txt': lines(12), 'a.html': '<h1>Tea</h1>\n' };
  const { play, at, text } = await player(
    { skills: SKILLS, skill_settings: { read_document: { page_chars: 200 } } },
    files,
  );
  const userEdits = () => (appendFileSync(at('a.txt'), 'mine\n'), [write('a.txt')]);
  const refusals: [Step[], string][] = [
    [[[write('a.txt')]], 'you have not read it'],
    [[[read('a.txt'), write('a.txt')]], 'you have not read it'],
    [[[call('search_files', { query: 'one' })], [write('a.txt')]], 'only a part'],
    [[[read('long.txt')], [write('long.txt')]], 'only a part'],
    [[[read('a.html')], [write('a.html')]], 'converted form'],
    [[[read('a.txt')], userEdits], 'has changed since'],
    [[[read('a.txt')], [edit('a.txt', 'one', '1'), write('a.txt')]], 'has changed since'],
  ];
  for (const [steps, cause] of refusals) expect((await play(steps)).answer).toContain(cause);
  expect(Object.keys(files).map(text)).toEqual(['1\nmine\n', files['long.txt'], files['a.html']]);

  await play([
    [read('long.txt', { page: 2 }), read('long.txt'), read('a.html', { source: true }), read('a.txt')],
    [edit('a.txt', '1', '2'), edit('a.txt', '2', '3')],
    Object.keys(files).map((name) => write(name)),
  ]);
  expect(Object.keys(files).map(text)).toEqual(['new\n', 'new\n', 'new\n']);
});

test('a text that was shortened for the context is not the whole', async () => {
  const agent = { skills: SKILLS, skill_settings: { read_document: { page_chars: 100_000 } } };
  const { play, text } = await player(
    agent,
    { 'a.txt': lines(500) },
    { context_tokens: 6000, tool_mode: 'native' },
  );
  expect((await play([[read('a.txt')], [write('a.txt')]])).answer).toContain('only a part');
  expect(text('a.txt')).toBe(lines(500));
});

test('what was seen outlasts a kill, and holds in a fork', async () => {
  const [reached, killed] = [gate(), gate()];
  const { play, pidOf, text, api, finish } = await player({ skills: SKILLS }, { 'a.txt': 'one\n' });
  const running = play([
    [read('a.txt')],
    async () => (reached.open(), await killed.opened, [write('a.txt')]),
  ]);
  await reached.opened;
  process.kill(await pidOf('pm'), 'SIGKILL');
  killed.open();
  const { answer, run_id, events } = await running;
  expect([answer, text('a.txt')]).toEqual(['Wrote a.txt.', 'new\n']);
  const { seq } = events.find((event) => event.type === 'step_started' && event.step_id === 'm1')!;
  const fork = await api.call('run.fork', { run_id, seq, ...ALL });
  expect((await finish(fork.run_id)).answer).toBe('Wrote a.txt.');
});

test.each([[['write_file']], [SKILLS]])(
  'an agent with %j may change its own file in a later turn, unless the user has',
  async (skills) => {
    const { play, at, text } = await player({ skills }, {});
    const { chat_id } = await play([[write('a.txt', 'first\n')]]);
    await play([[write('a.txt', 'second\n')]], { chat_id });
    appendFileSync(at('a.txt'), 'mine\n');
    expect((await play([[write('a.txt')]], { chat_id })).answer).toContain('has changed since');
    expect(text('a.txt')).toBe('second\nmine\n');
    // In a new chat it never saw the file, and is sent to read it only if it can.
    await play([[write('a.txt')]]);
    expect(text('a.txt')).toBe(skills.length === 1 ? 'new\n' : 'second\nmine\n');
  },
);

test('a small model is led from a refused write to the read, and back', async () => {
  const menus: string[][] = [];
  const team = await startTeam(
    { agents: [{ id: 'pm', skills: SKILLS }], model: { name: 'scripted-plain' } },
    ({ body, results }) => {
      const menu = stepsIn(body.format);
      if (!menu) return '```\nnew\n```';
      menus.push(menu.tools);
      // It ends whenever it may, and never reads unless it must.
      if (menu.mayEnd && results.length > 0) return 'Done';
      return menu.tools.includes('write_file')
        ? [call('write_file', { path: 'a.txt' })]
        : [read('a.txt', { source: true })];
    },
    { files: { 'work/a.txt': 'one\n' } },
  );
  await team.run('Go', ALL);
  expect(menus.slice(1, 3)).toEqual([['read_document'], ['write_file', 'edit_file']]);
  expect(readFileSync(join(team.workspace, 'a.txt'), 'utf8').trim()).toBe('new');
});

test('test-first runs again in the same workspace, in the same chat and in a new one', async () => {
  const { agents, edges } = TEMPLATES.find(({ id }) => id === 'test-first')!.team;
  let factor = 0;
  const team = await startTeam(
    { agents, edges, model: { name: 'scripted-plain' } },
    ({ agent, body, results }) => {
      if (!body.format)
        return agent === 'tester'
          ? `\`\`\`\nassert f(1) == ${factor}\n\`\`\``
          : `\`\`\`js\nexports.f = () => ${factor};\n\`\`\``;
      if (results.length > 0) return 'Done';
      return [
        agent === 'tester'
          ? call('write_tests', { language: 'javascript' })
          : call('write_file', { path: 'solution.js' }),
      ];
    },
  );
  let chat_id: string | undefined;
  for (factor = 1; factor <= 3; factor++) {
    const run = await team.run('Write f.', { ...ALL, chat_id: factor === 2 ? chat_id : undefined });
    expect([run.status, readFileSync(join(team.workspace, 'solution.js'), 'utf8')]).toEqual([
      'completed',
      expect.stringContaining(`=> ${factor}`),
    ]);
    chat_id = run.chat_id;
  }
});

test('what could not be decoded is announced, whichever skill brings it', async () => {
  const calls = [
    call('read_document', { path: 'a.csv' }),
    call('search_files', { query: 'noir' }),
    call('search_documents', { question: 'noir' }),
    call('query_table', { path: 'a.csv', sql: 'SELECT * FROM data' }),
    call('run_command', { command: `${PRINT_FILE} a.csv` }),
  ];
  const skills = ['read_document', 'search_files', 'search_documents', 'query_table', 'run_command'];
  const team = await startTeam(
    { agents: [{ id: 'solo', skills }] },
    ({ results }) => (results.length > 0 ? 'Done.' : calls),
    { files: { 'work/a.csv': '' } },
  );
  writeFileSync(
    join(team.workspace, 'a.csv'),
    Buffer.from('\xEF\xBB\xBFdrink,n\ncaf\xE9 noir,2\n', 'latin1'),
  );
  await team.run('Look.', { allow: ['*'] });
  expect(team.model.calls.at(-1)!.results).toEqual(
    calls.map(() => expect.stringMatching(/caf\uFFFD noir[^]*Each \uFFFD stands for/)),
  );
});
