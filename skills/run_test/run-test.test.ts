import { expect, test } from 'vitest';
import { HAS_PYTHON } from '../../e2e/kit/processes';
import { skillDriver } from '../../e2e/kit/skill-driver';
import { needs } from '../../e2e/kit/system';

const SCRIPT = '\uFEFF{"scripts": {"test": "node --test"}}';
const UNITTEST =
  'import unittest\nfrom add import add\nclass T(unittest.TestCase):\n  def test_add(self): self.assertEqual(add(2, 3), 5)\n';

test.each([
  [{ 'a.test.js': '', 'a.js': '' }, {}, 'node --test a.test.js'],
  [
    { 'a.test.js': '', 'package.json': '{"scripts": {"test": "echo no test specified"}}' },
    {},
    'node --test a.test.js',
  ],
  [{ 'package.json': SCRIPT }, {}, 'npm test'],
  [{ 'package.json': SCRIPT, 'a.test.js': '' }, { path: './a.test.js' }, 'npm test -- a.test.js'],
  [{ 'app/package.json': SCRIPT }, { path: 'app' }, 'npm --prefix app test'],
  [{ 'tests/test_a.py': UNITTEST }, {}, 'python3 -m unittest tests/test_a.py'],
  [
    { 'package.json': SCRIPT, 'check.py': 'def test_a(): pass' },
    { path: 'check.py' },
    'python3 -m pytest -q check.py',
  ],
  [{ "-x'; touch y.test.js": '' }, {}, String.raw`node --test './-x'\''; touch y.test.js'`],
  [{ 'package.json': SCRIPT, 'pnpm-lock.yaml': '' }, {}, 'pnpm test'],
  [{ 'Cargo.toml': '', 'tests/test_a.py': UNITTEST }, {}, 'cargo test'],
  [{ '.venv/pyvenv.cfg': '', 'test_a.py': '' }, {}, '.venv/bin/python -m pytest -q test_a.py'],
  [{ 'go.mod': '' }, {}, 'go test ./...'],
  [{ Makefile: 'all:\ncheck: all\n', '.tox/test_a.py': UNITTEST }, {}, 'make check'],
  [{}, { command: 'make check' }, 'make check'],
])('for %j and %j, the command is %s', async (files, args, command) => {
  if (/python|'/.test(command)) needs('sh');
  const { preview } = skillDriver(
    Object.fromEntries(Object.entries(files).map(([path, text]) => [`work/${path}`, text])),
  );
  expect(await preview('run_test', args)).toMatchObject({
    format: 'command',
    body: command,
    scope: expect.stringContaining(`\`${command}\``),
  });
});

test('with no tests, the model is told what to write', async () => {
  await expect(skillDriver().run('run_test')).rejects.toThrow('No tests were found');
});

test('a failing test is a result, and passes once the code is mended', async () => {
  const { run, write } = skillDriver({
    'work/add.mjs': 'export const add = (a, b) => a - b;',
    'work/add.test.mjs': `import assert from 'node:assert'; import { add } from './add.mjs'; assert.equal(add(2, 3), 5);`,
    'work/add.py': 'def add(a, b): return a - b',
    'work/test_add.py': UNITTEST,
  });
  for (const [path, code] of [
    ['add.test.mjs', 'add.mjs'],
    ...(HAS_PYTHON ? [['test_add.py', 'add.py']] : []),
  ]) {
    expect(await run('run_test', { path })).toMatchObject({
      passed: false,
      exit_code: 1,
      output: expect.stringContaining('-1'),
    });
    await run('edit_file', { path: code, old_text: 'a - b', new_text: 'a + b' });
    expect(await run('run_test', { path })).toMatchObject({ passed: true });
  }
  write('work/package.json', SCRIPT);
  expect(await run('run_test')).toMatchObject({ passed: true, command: 'npm test' });
});
