import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { moduleWith, skillDriver } from '../../e2e/kit/skill-driver';

const body = (name) => `{ name: '${name}', description: 'd', effect: 'read', execute: () => word }`;
const esm = (name, from) => `import { defineSkill } from 'muster/skill'; import { word } from '${from}';
  export default defineSkill(${body(name)});`;

test('loads every kind of module, with muster/skill and its siblings', async () => {
  const { list, run } = skillDriver({
    'skills/words.ts': `export const word: string = 'typed';`,
    'skills/_plain.mjs': `import 'muster/skill'; export const word = 'plain';`,
    'skills/a.ts': `\uFEFF${esm('a', './words')}\r\nenum Unused { One }`,
    'skills/b.mts': esm('b', './words.js'),
    'skills/c.js': esm('c', './words.ts'),
    'skills/d.mjs': esm('d', './_plain.mjs'),
    'skills/e.cjs': `const word = 'common'; module.exports = require('muster/skill').defineSkill(${body('e')});`,
    'skills/f/index.ts': esm('f', '../words'),
    'skills/g/skill.js': esm('g', '../words'),
    'skills/many.ts': `const word = await Promise.resolve('named'); export const h = ${body('h')}, i = ${body('i')};`,
    'skills/j.ts': `export const name = 'j', description = 'd'; export function execute() { return 'flat'; }`,
    'skills/a.test.ts': 'throw new Error("a test is not a skill")',
  });
  const { skills, faults } = await list();
  expect(faults).toEqual([]);
  const names = skills
    .filter(({ source }) => source === 'module')
    .map(({ name }) => name)
    .sort();
  expect(names.join('')).toBe('abcdefghij');
  const results = await Promise.all(names.map((name) => run(name)));
  expect(results.join(' ')).toBe('typed typed typed plain common typed typed named named flat');
});

test('edits take effect at the next call, and an unchanged file is not loaded again', async () => {
  const { list, run, write, at, log } = skillDriver({
    'skills/a.ts': `console.log('loading'); ${esm('a', '../lib/words')}`,
    'lib/words.ts': `export const word = 'one';`,
    'skills/b.mjs': esm('b', './_words.mjs'),
    'skills/_words.mjs': `export const word = 'one';`,
  });
  await list();
  await list();
  expect(log.filter((line) => line.includes('loading'))).toHaveLength(1);
  expect([await run('a'), await run('b')]).toEqual(['one', 'one']);
  write('lib/words.ts', `export const word = 'two';`);
  write('skills/_words.mjs', `export const word = 'two';`);
  expect([await run('a'), await run('b')]).toEqual(['two', 'two']);
  write('skills/a.ts', esm('a', './later'));
  await expect(run('a')).rejects.toThrow(/a\.ts could not be loaded.*later/s);
  write('skills/later.ts', `export const word = 'three';`);
  expect(await run('a')).toBe('three');
  rmSync(at('skills/a.ts'));
  await expect(run('a')).rejects.toMatchObject({ problem: { code: 'skill_missing' } });
});

test('the first folder wins, and built-in skills come last', async () => {
  const { setup, at, run, list } = skillDriver({
    'skills/x.ts': moduleWith('same', 'return 1'),
    'more/same.ts': moduleWith('same', 'return 2'),
    'more/mine.ts': moduleWith('write_file', 'return 3'),
  });
  setup.folders.push(at('more'), at('absent'));
  expect([await run('same'), await run('write_file')]).toEqual([1, 3]);
  const { skills, faults } = await list(['same', 'nothing']);
  expect(skills).toMatchObject([{ name: 'same', path: at('skills/x.ts') }]);
  expect(faults).toMatchObject([{ name: 'nothing', problem: { code: 'skill_missing' } }]);
});
