import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseCheck } from '../../../team-files/checks';
import { fillCase } from './fill-case';

const filled = (expectations: string, row: Record<string, unknown>, input = '"{q}"') =>
  fillCase(
    parseCheck(
      `version: 1\nname: n\ncases: c.csv\ninput: ${input}\nexpect:\n  ${expectations}\n`,
      'n.check.yaml',
    ),
    { q: 'Why?', ...row },
    'Row 3',
  );

const awkward = fc.string({ unit: fc.constantFrom(...'\'"`$\\;|&(){}*[]. \na'), minLength: 1, maxLength: 8 });

test.skipIf(process.platform === 'win32')('a value stays text in a command, however that quotes it', () => {
  const command = `command: |\n    printf '%s|' {v} '{v}' "it's {v}" "$(printf '(%s)' {v})" "\${v:-none}"`;
  fc.assert(
    fc.property(awkward, (v) => {
      const printed = execFileSync('sh', ['-c', filled(command, { v }).expect.command!], {
        encoding: 'utf8',
      });
      expect(printed).toBe(`${v}|${v}|it's ${v}|(${v})|none|`);
    }),
    { seed: 19, numRuns: 40 },
  );
});

test('a value stays text in a pattern', () => {
  fc.assert(
    fc.property(awkward, (v) =>
      new RegExp(filled("matches: '^x{2}{v}$'", { v }).expect.matches!).test(`xx${v}`),
    ),
    { seed: 19 },
  );
});

test('a name in braces needs no quotes, and any letter case', () => {
  const { input, expect: wanted } = filled(
    'output: { label: {Label} }\n  contains: [{label}]',
    { label: 'bug' },
    '{q}',
  );
  expect([input, wanted.output, wanted.contains]).toEqual(['Why?', { label: 'bug' }, ['bug']]);
});

test('a row that could not fail, and a column that is not there, are refused', () => {
  expect(() => filled('contains: ["{a}"]', { a: ' ' })).toThrow('Row 3 is empty where');
  expect(() => filled('output: { a: "{a}" }\n  judge: It is {a}.', { a: '' })).toThrow(
    'Row 3 is empty where',
  );
  expect(() => filled('lacks: ["{b}"]', { a: 'x' })).toThrow('nothing for {b}');
  expect(filled('contains: ["{a}", "{b}"]', { a: '', b: 'x' }).expect.contains).toEqual(['x']);
});
