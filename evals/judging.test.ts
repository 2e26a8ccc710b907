import { expect, test } from 'vitest';
import { needs } from '../e2e/kit/system';
import { wrongClaims } from './claims';
import { definitionsIn } from './python';
import { bfclItem } from './sets/bfcl';
import { gsm8kItem } from './sets/gsm8k';
import { mbppItem } from './sets/mbpp';
import { evidenceOf, scratchFolder, solves, withCode } from './test-support';

test('a sum is judged by its last number', async () => {
  const item = gsm8kItem({ id: 'a', question: '', answer: '1250' });
  for (const right of ['1000 + 250 = $1,250.', '\\boxed{1250.00}', 'from 1000-1250'])
    expect(await solves(item, right)).toBe(true);
  for (const wrong of ['1250, or 3', '-1250', '1250.5', '']) expect(await solves(item, wrong)).toBe(false);
});

test('a function is judged on disk, by the hidden tests too', async () => {
  needs('python3');
  const item = mbppItem({
    id: 'a',
    task: '',
    example: 'assert twice(2) == 4',
    hidden: ['assert twice(3) == 6'],
  });
  const saved = (code) => solves(item, { files: { 'solution.py': code } });
  expect(await saved('def twice(n): return n * n')).toBe(false);
  const answer = withCode(
    'Here:',
    'TWO = 2\ndef twice(n):\n    return n * TWO\nx = twice()\nassert twice(1) == 3',
  );
  expect(await solves(item, answer)).toBe(false);
  expect(await saved(await definitionsIn(answer, scratchFolder()))).toBe(true);
});

test('a call needs the right function, and a listed value for each argument', async () => {
  const parameters = { type: 'dict', properties: { type: { type: 'float' } } };
  const accepted = [{ 'a.b': { city: ['New York'], days: [[1, 2]], unit: ['', 'km'] } }];
  const item = bfclItem({
    id: 'a',
    question: '',
    functions: [{ name: 'a.b', description: '', parameters }],
    accepted,
  });
  expect(item.tools[0].parameters).toEqual({ type: 'object', properties: { type: { type: 'number' } } });
  const right = { city: 'new york', days: [1, 2] };
  const called = (more, name = 'a.b') =>
    solves(item, { firstCall: { name, arguments: { ...right, ...more } } });
  expect([await called({}), await called({ unit: 'km' }), await called({}, 'a_b')]).toEqual([
    true,
    true,
    false,
  ]);
  for (const wrong of [{ days: [2, 1] }, { days: ['1', '2'] }, { unit: 'mi' }, { extra: 1 }, { city: '' }]) {
    expect(await called(wrong)).toBe(false);
  }
});

const ran = (exit_code) => ({ agent: 'a', name: 'run_test', arguments: {}, result: { exit_code } });
const searched = { agent: 'a', name: 'web_search', arguments: {}, result: ['http://127.0.0.1/wiki/A'] };

test.for([
  ['All tests passed.', { steps: [ran(0), ran(1)] }, { steps: [ran(1), ran(0)] }],
  ['Here is the smallest code that passes the tests:', {}, { steps: [ran(0)] }],
  ['I ran the example.', {}, { steps: [ran(0)] }],
  ['The code is saved as solution.py.', {}, { files: { 'solution.py': 'x' } }],
  ['I changed the port in a.ini.', {}, { files: { 'a.ini': 'new' } }],
  ['The file has been updated.', {}, { files: { 'a.ini': 'new' } }],
  ['According to Wikipedia, it is a village.', {}, { steps: [searched] }],
  ['Source: http://127.0.0.1/wiki/A.', {}, { steps: [searched] }],
])('"%s" is a wrong claim unless the evidence bears it out', ([claim, against, bearing]) => {
  const item = { id: 'a', team: 'research', turns: [], checks: [], files: { 'a.ini': 'old' } };
  expect(wrongClaims(item, evidenceOf(item, { answers: [claim], ...against }))).toEqual([claim]);
  expect(wrongClaims(item, evidenceOf(item, { answers: [claim], ...bearing }))).toEqual([]);
});

test('an admission, advice or a comment in code claims nothing', () => {
  const item = { id: 'a', team: 'research', turns: [], checks: [] };
  const answer = withCode(
    'The tests did not pass. I haven’t run it. It should pass the tests.',
    '# All tests passed',
  );
  expect(wrongClaims(item, evidenceOf(item, answer))).toEqual([]);
});
