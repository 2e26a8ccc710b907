import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { ROOT } from '../../e2e/kit/paths';
import { HAS_PYTHON } from '../../e2e/kit/processes';
import { replyWith, skillDriver } from '../../e2e/kit/skill-driver';
import { skillTemplate, skillTypes } from './catalog/templates';

const EXAMPLES = join(ROOT, 'examples/skills');
const doc = (name) => readFileSync(join(ROOT, 'docs/reference', name), 'utf8');

test('the docs show each example as it is', () => {
  const docs = doc('skills.md') + doc('skill-api.md');
  const files = globSync(['*.{ts,py}', '*/SKILL.md'], { cwd: EXAMPLES });
  expect(files).toHaveLength(5);
  for (const file of files) expect(docs, file).toContain(readFileSync(join(EXAMPLES, file), 'utf8'));
});

test('the docs name each built-in skill and setting', async () => {
  const { skills } = await skillDriver().list();
  expect(skills).toHaveLength(21);
  for (const name of skills.flatMap(({ name, settings }) => [name, ...Object.keys(settings)]))
    expect(doc('skills.md')).toContain(`\`${name}\``);
});

test('the examples work', async () => {
  const { setup, run, execute, preview, read } = skillDriver();
  setup.folders = [EXAMPLES];
  const team = {
    discover: async () => [{ agent_id: 'worker', capabilities: [{ name: 'count_words' }] }],
    sendAndWait: async ({ content }) =>
      replyWith('INFORM', {
        result: content.skill ? await run(content.skill, content.parameters) : 'An answer',
      }),
    model: async (prompt) => `Asked: ${prompt}`,
  };
  expect(await preview('save_note', { text: 'Hi' })).toMatchObject({ body: '+- Hi' });
  expect((await execute('save_note', { text: 'Hi' })).files).toMatchObject([{ path: 'notes.md' }]);
  expect(read('work/notes.md')).toBe('- Hi\n');
  expect(await run('ask_everyone', { task: 'Why?' }, { team })).toMatch(/^Asked: .*An answer/s);
  expect(await run('release-notes', { file: 'references/layout.md' })).toContain('## Fixed');
  const judged = await run('judge_length', { task: 'one two three' }, { team }).catch(
    (error) => error.message,
  );
  expect(judged).toContain(HAS_PYTHON ? 'Asked: Is 3 words' : 'Python');
});

test('each template works as it is, and the types beside it check it', async () => {
  const files = [
    skillTemplate('typescript', 'a-1'),
    skillTemplate('python', 'b_2'),
    skillTemplate('skill_md', '3'),
    ...skillTypes(),
  ];
  const { run, at, write } = skillDriver(
    Object.fromEntries(files.map(({ path, text }) => [`skills/${path}`, text])),
  );
  expect(await run('a-1', { text: 'one two' })).toEqual({ words: 2 });
  expect(await run('3')).toContain('main point');
  if (HAS_PYTHON) expect(await run('b_2', { text: 'one two' })).toEqual({ words: 2 });
  expect(() => skillTemplate('python', '../up')).toThrow('letters');

  write('skills/wrong.ts', files[0].text.replace('context.log', 'context.lag'));
  const args = [join(ROOT, 'node_modules/typescript/bin/tsc'), '--noEmit', '--strict', 'a-1.ts', 'wrong.ts'];
  const { stdout } = spawnSync(process.execPath, args, { cwd: at('skills'), encoding: 'utf8' });
  expect(stdout.trim().split('\n')).toEqual([expect.stringMatching(/^wrong\.ts.*'lag' does not exist/)]);
});
