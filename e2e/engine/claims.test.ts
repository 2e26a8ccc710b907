// An answer is held to its task's steps.
import { expect, test } from 'vitest';
import { startTeam } from '../kit/engine-driver';
import { ask, call } from '../kit/scripted-model';

const SKILLS = ['write_file', 'read_document', 'run_test'];
const save = call('write_file', { path: 'a.js', content: 'x = 1\n' });
const exiting = (code: number) => call('run_test', { command: `node -e "process.exit(${code})"` });
const read = (path: string) => call('read_document', { path });

/** Makes the calls in turn, and then says `said`. The answer is without the file that a small model's ends with. */
async function answerAfter(
  steps: ReturnType<typeof call>[],
  said: string,
  parameters = 3e9,
  request = 'Make it',
) {
  const team = await startTeam(
    { agents: [{ id: 'a', skills: SKILLS }] },
    ({ body, results }) => {
      if (results.length >= steps.length) return said;
      return body.format || body.tools ? [steps[results.length]!] : '```js\nx = 1\n```';
    },
    { parameters, files: { 'work/ci.log': '9 passed', 'work/b.js': 'y = 2' } },
  );
  const { answer, state } = await team.run(request, { allow: ['*'] });
  const warnings = state.finished?.warnings ?? [];
  return {
    words: answer?.split(/\n*`a\.js`:/)[0],
    warning: warnings.find(({ code }) => code === 'unsupported_claim')?.message,
  };
}

test.each([
  ['only saved code', [save], 'It adds. I tested it with 1. It gave 2.', 'Nothing was run.'],
  ['also read code', [read('b.js'), save], 'It adds. All tests passed.', 'No run of the tests passed.'],
  ['found no tests', [save, call('run_test')], 'It adds. The test was run.', 'Nothing was run.'],
  ['saw them fail', [save, exiting(1)], 'It adds. The tests pass.', 'No run of the tests passed.'],
  [
    'ran them before it saved',
    [exiting(1), save],
    'It adds. I tested it, and it works.',
    'No run of the tests',
  ],
  ['saved nothing', [read('b.js')], 'It adds. I saved it as c.js.', 'No file was saved.'],
])('a small model that %s has its false sentences left out', async (_, steps, said, fact) => {
  const { words, warning } = await answerAfter(steps, said);
  expect(words).toBe('It adds.');
  expect(warning).toContain(fact);
});

test.each([
  ['a run that passed', [save, exiting(0)], 'I ran the tests. All tests passed.'],
  ['a run that failed', [save, exiting(1)], 'I ran the tests. They failed.'],
  ['a run before its mend', [exiting(1), save], 'I ran the tests and found that it subtracts.'],
  ['a run that a file tells of', [read('ci.log'), save], 'All tests passed.'],
  ['a file that it saved', [save], 'I saved it as a.js. It has not been tested.'],
])('it may tell of %s', async (_, steps, said) => {
  expect(await answerAfter(steps, said)).toEqual({ words: said, warning: undefined });
});

test('where nothing else was said, the answer is the fact', async () => {
  expect((await answerAfter([read('b.js')], 'I saved c.js.')).words).toBe('No file was saved.');
});

test('a larger model’s answer stays whole, with a warning', async () => {
  expect(await answerAfter([save, exiting(1)], 'It adds. The tests pass.', 70e9)).toEqual({
    words: 'It adds. The tests pass.',
    warning: 'a: No run of the tests passed. The reply says otherwise.',
  });
});

test('code that was saved as a text file has not been run either', async () => {
  const steps = [call('write_file', { path: 'a.txt', content: 'x = 1\n' })];
  const [code, note] = await Promise.all(
    ['Write a script that adds', 'Note that I ran it'].map((request) =>
      answerAfter(steps, 'I tested it.', 70e9, request),
    ),
  );
  expect([code.warning, note.warning]).toEqual(['a: Nothing was run. The reply says otherwise.', undefined]);
});

test.each([
  ['Have the coder add, and the writer explain it.', ['coder'], 'As the writer explained, it adds.', true],
  ['Explain adding.', ['coder'], '**Writer:** It adds.', true],
  ['Explain adding.', ['coder', 'writer'], '**Writer:** It adds.', false],
  ['What can your team do?', [], '**Writer:** It writes.', false],
  ['Sum up: the Writer said that it adds.', [], 'The Writer said that it adds.', false],
])('for %j, after asking %j, whether %j warns', async (request, asked, said, warns) => {
  const team = await startTeam(
    { agents: ['pm', 'coder', { id: 'writer', name: 'Writer' }], edges: ['pm>coder', 'pm>writer'] },
    ({ agent, results }) => {
      if (agent !== 'pm') return 'Done.';
      return results.length < asked.length ? asked.map((id) => ask(id, 'Do it')) : said;
    },
  );
  const { answer, state } = await team.run(request);
  expect(answer).toBe(said);
  expect(state.finished?.warnings?.map(({ message }) => message)).toEqual(
    warns ? ['pm: It did not ask Writer. What the reply gives as theirs is its own.'] : [],
  );
});

test('a revision may credit the teammate that its first try asked', async () => {
  let reviews = 0;
  const edges = ['pm>writer', { from: 'pm', to: 'critic', kind: 'review' }];
  const team = await startTeam(
    { agents: ['pm', 'writer', 'critic'], edges },
    ({ agent, prompt, results }) => {
      if (agent === 'critic') return reviews++ === 0 ? 'REVISE Shorter.' : 'APPROVE';
      if (agent === 'writer') return 'Rain falls.';
      if (prompt.includes('Shorter.')) return 'The writer wrote: Rain.';
      return results.length === 0 ? [ask('writer', 'Do it')] : 'Rain falls.';
    },
  );
  const { answer, state } = await team.run('Ask the writer for a poem.');
  expect([answer, state.finished?.warnings]).toEqual(['The writer wrote: Rain.', []]);
});

test.each([
  ['writer', 'pm: No file was saved. The reply says otherwise.'],
  ['coder', undefined],
  ['editor', undefined],
])('in a later turn, a lead that asked the %s says that the file is saved', async (asked, warning) => {
  const team = await startTeam(
    {
      agents: ['pm', 'writer', 'editor', { id: 'coder', skills: ['write_file'] }],
      edges: ['pm>writer', 'pm>coder', 'pm>editor', { from: 'editor', to: 'coder', kind: 'next' }],
    },
    ({ agent, task, results }) => {
      if (agent !== 'pm' || !task.includes('poem.txt')) return 'Rain falls.';
      return results.length === 0 ? [ask(asked, 'Save it')] : 'I saved it as poem.txt.';
    },
  );
  const { chat_id } = await team.run('Write a poem.');
  const { state } = await team.run('Please save the poem as poem.txt.', { chat_id });
  expect(state.finished?.warnings?.[0]?.message).toBe(warning);
});
