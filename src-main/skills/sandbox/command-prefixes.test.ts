import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { needs } from '../../../e2e/kit/system';
import { tempFolder } from '../../../e2e/kit/temporary';
import { prefixesOf } from './command-prefixes';

const covers = (command: string, platform = 'linux') =>
  prefixesOf(command, platform).prefixes?.includes('npm test') ?? false;

test('a prefix covers plain arguments, and nothing that the shell would act on', () => {
  const covered = ['', ' -- a.test.js', ` -t 'a; b' "c | d"`, ' src/*.js', '\n', ' \\\n x', ' a\\;b'];
  expect(covered.filter((rest) => !covers(`npm test${rest}`))).toEqual([]);
  const endings = [
    '; rm x',
    ' && rm x',
    ' | sh',
    ' &',
    '\nrm x',
    ' $(rm x)',
    ' "`rm x`"',
    ' > x',
    ' 2>&1',
    ' <<E\nE',
  ];
  const others = [' $HOME', ' <(rm x)', ' {a,b}', " $'a'", " 'open", ' #\nrm x', 's', ':x', '*', '\r'];
  const wrapped = ['A=1 npm test', '(npm test)', '! npm test', '>x npm test', './npm test', "'npm test'"];
  const all = [...[...endings, ...others].map((rest) => `npm test${rest}`), ...wrapped];
  expect(all.filter((command) => covers(command))).toEqual([]);

  expect(covers('npm test -- src\\a.js', 'win32')).toBe(true);
  const onWindows = [` 'a & del x'`, ' %X%', ' a\\&b', ' "a"', ' ^', ' !X!', '\ndel x'];
  expect(onWindows.filter((rest) => covers(`npm test${rest}`, 'win32'))).toEqual([]);
});

test.each([
  ['npm test -- a', 'npm test'],
  ['npm run build --watch', 'npm run build'],
  ['python3 -m pytest -q', 'python3 -m pytest'],
  ['pytest tests', 'pytest'],
  ['node -e 1', undefined],
  ['uv run python x.py', undefined],
  ['/bin/rm -rf x', undefined],
])('for %s, the prefix that is suggested is %s', (command, usual) => {
  expect(prefixesOf(command, 'linux').usual_prefix).toBe(usual);
});

test('whatever is covered, the real shell runs as one call of that program', () => {
  const pieces = [
    ...' \'"\\;&|<>()`$#{}*[]!=\n',
    ' ',
    ' ',
    'a',
    'other',
    '$(other)',
    '\\\n',
    "''",
    '""',
    '${a}',
  ];
  const line = fc
    .array(fc.constantFrom(...pieces), { maxLength: 8 })
    .map((rest) => `npm test ${rest.join('')}`);
  const covered = fc.sample(line, { seed: 15, numRuns: 700 }).filter((command) => covers(command));
  expect(covered.length).toBeGreaterThan(50);
  needs('sh');
  const cwd = tempFolder();
  for (const command of new Set(covered)) {
    const script = `npm() { echo "npm $1"; }; other() { echo other >&2; }; PATH=; ${command}`;
    const { stdout, stderr } = spawnSync('/bin/sh', ['-c', script], { cwd, encoding: 'utf8' });
    expect({ command, stdout, stderr }).toEqual({ command, stdout: 'npm test\n', stderr: '' });
  }
  expect(readdirSync(cwd)).toEqual([]);
});
