import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { probeSandbox } from '../../src-main/skills/sandbox/shell';
import { cliDriver } from '../kit/cli-driver';
import { CLI } from '../kit/paths';
import { type Script, ask, call, startModel } from '../kit/scripted-model';

const FILLER = Array.from({ length: 2800 }, (_, at) => `export const rate${at} = ${at};\n`);
const REPOSITORY = {
  ...Object.fromEntries(
    Array.from({ length: 1993 }, (_, at) => [
      `src/part${at % 40}/m${at}.js`,
      `export const m${at} = () => ${at};\n`,
    ]),
  ),
  '.gitignore': 'dist\n',
  'AGENTS.md': 'Note each fix in NEWS.md.',
  'NEWS.md': '# News\n',
  'package.json': '{ "type": "module", "scripts": { "test": "node check.js" } }',
  'check.js':
    "import { total } from './src/cart.js';\nif (total(200) !== 220) throw new Error('Wrong total');\n",
  'src/cart.js': "import { addTax } from './tax.js';\nexport const total = (net) => addTax(net);\n",
  'src/tax.js': FILLER.toSpliced(
    1900,
    0,
    'export function addTax(net) {\n\treturn net - net / 10;\n}\n',
  ).join(''),
  'dist/tax.js': 'export function addTax() {}\n',
};

const plan = (done: number) =>
  call('update_plan', {
    steps: ['Mend the total', 'Report'].map((text, at) => ({
      text,
      status: at < done ? 'completed' : 'pending',
    })),
  });

/** Each call follows from what the one before it showed. */
const script: Script = ({ agent, task, results, prompt }) => {
  if (agent === 'reviewer')
    return /-\treturn net - net \/ 10;\n\+\treturn net \+/.test(task) ? 'APPROVE' : undefined;
  if (agent === 'lead' && task.includes('second change')) {
    const change = Number(/^(\d+)\./.exec(results[0]?.split('\n')[1] ?? '')?.[1]);
    return [[call('show_changes')], [call('undo_change', { change })]][results.length] ?? results[1];
  }
  if (agent === 'lead')
    return [[plan(0)], [ask('coder', task)], [plan(2)]][results.length] ?? JSON.parse(results[1]!).response;
  const [, path, line] = /^(.+):(\d+): [^\n]*$/.exec(results[0] ?? '') ?? [];
  const edit = (file = '', old_text = '', new_text = '') =>
    call('edit_file', { path: file, old_text, new_text });
  const next = [
    call('search_files', { query: String.raw`function addTax\(`, regex: true }),
    call('read_document', { path, from_line: Number(line), to_line: Number(line) + 2 }),
    edit(path, `    ${/1902\t\t(.*)/.exec(results[1] ?? '')?.[1]}`, '    return net + net / 10;'),
    edit(/each fix in (\S+)\./.exec(prompt)?.[1], '# News\n', '# News\n\nTax is added.\n'),
    edit('src/cart.js', './tax.js', './taxes.js'),
    call('move_file', { path, to: 'src/taxes.js' }),
  ][results.length];
  return next ? [next] : 'The tax was taken off, and is now added.';
};

test.runIf(await probeSandbox())(
  'the project team mends a repository of 2,000 files with no approval, and takes back its second change',
  async () => {
    const model = await startModel(script, { models: { scripted: ['completion', 'tools'] } });
    onTestFinished(() => model.close());
    const { folder, write, launch } = cliDriver();
    const muster = (...args: string[]) =>
      launch(process.execPath, [CLI, ...args], { OLLAMA_HOST: model.url }).ended;
    const read = (path: string) => readFileSync(join(folder, 'repo', path), 'utf8');
    for (const [path, text] of Object.entries(REPOSITORY)) write(`repo/${path}`, text);
    const team = (await muster('new', 'project')).stdout.trim();

    // With nobody to ask, a run that needed an approval would pause.
    const first = await muster(
      'run',
      team,
      'The total is too low.',
      '--workspace',
      'repo',
      '--mode',
      'free',
      '--json',
    );
    const { run_id, ...result } = JSON.parse(first.stdout);
    expect(result, first.stderr).toMatchObject({
      status: 'completed',
      warnings: [],
      answer: expect.stringContaining('is now added'),
    });
    expect(first.stderr).toMatch(
      /Lead's plan: 0 of 2 done\n +\[ \] Mend the total\n[^]*Coder uses run_test[^]*\[x\] Report/,
    );
    expect([existsSync(join(folder, 'repo/src/tax.js')), read('NEWS.md')]).toEqual([
      false,
      '# News\n\nTax is added.\n',
    ]);

    const second = await muster('run', team, 'Take back your second change.', '--continue');
    expect(second.stdout, second.stderr).toBe('Undid change 2, in NEWS.md.\n');
    expect(read('NEWS.md')).toBe('# News\n');
    expect(read('src/cart.js')).toContain('./taxes.js');
    expect(read('src/taxes.js')).toBe(REPOSITORY['src/tax.js'].replace('net - net', 'net + net'));
    expect((await muster('changes', run_id)).stdout).toMatch(/NEWS.md.*undone/i);
  },
);
