import fc from 'fast-check';
import { expect, test } from 'vitest';
import { definitionsIn } from './definitions';
import { callSpelledOut, isGreeting, kindOf, mayOrderUndo, ordersUndo } from './request-kind';
import { partsOf } from './request-parts';
import { namedIn } from './take-back';
import { editsFor, importEdit, importsFor } from './rewrite';
import { inWords, readFailure } from './test-failure';

test.each([
  [
    '____ test_b ____\n    def test_b():\n>       assert f(2) == 4\nE       assert 3 == 4\nE        +  where 3 = f(2)\n\ntests/test_a.py:7: AssertionError\n1 failed, 2 passed in 0.1s',
    'The code gives 3, but it must give 4.',
    ['tests/test_a.py:7'],
    2,
  ],
  [
    'Traceback (most recent call last):\n  File "/w/test_a.py", line 5, in test_a\n  File "/w/lib/a.py", line 2, in f\n  File "/usr/lib/x.py", line 9, in g\nKeyError: \'a\'\n\n=========\nFile "/w/b.py", line 1\nRan 3 tests\nFAILED (failures=1, errors=1)',
    "KeyError: 'a'",
    ['test_a.py:5', 'lib/a.py:2'],
    1,
  ],
  [
    "not ok 1 - a\n  error: |-\n    + actual - expected\n\n      [\n    +   1\n    -   2\n      ]\n  code: 'ERR'\n  stack: |-\n    f (file:///w/test/a.js:4:2)\n    g (node:internal/x:1:1)\n# pass 4",
    'The code gives [ 1 ], but it must give [ 2 ].',
    ['test/a.js:4'],
    4,
  ],
  ['make: no rule', 'make: no rule', [], 0],
])('the output %j is read', (output, words, places, passed) => {
  const failure = readFailure(output, '/w');
  expect(inWords(failure, '')).toBe(words);
  expect([failure.places.map(({ path, line }) => `${path}:${line}`), failure.passed]).toEqual([
    places,
    passed,
  ]);
});

test('definitions are found in several languages, and are always whole lines of their text', () => {
  const lines = [
    'export const RATE = 2;',
    'export async function load(a) {',
    '  if (ready(a)) {',
    '  }',
    '}',
    'func (s *Store) Put(k string) error {',
    '}',
    '    public static int size(List<T> all) {',
    '    }',
    "test('a', function () {",
    'def f(',
    '    a,',
    '):',
    '    return a',
  ];
  expect(definitionsIn(lines).map(({ name, text }) => `${name} ${text.split('\n').length}`)).toEqual([
    'RATE 1',
    'load 4',
    'Put 2',
    'size 2',
    'f 4',
  ]);
  fc.assert(
    fc.property(fc.array(fc.constantFrom('', ...lines)), (some) => {
      for (const { at, text } of definitionsIn(some))
        expect(some.slice(at, at + text.split('\n').length).join('\n')).toBe(text);
    }),
    { seed: 1 },
  );
});

test('of what a model wrote, only real changes, their helpers and their imports are taken', () => {
  const shown = [
    { path: 'a.js', name: 'f', text: 'export function f(a) {\n  return a;\n}' },
    { path: 'a.js', name: 'g', text: "function g() {\n  return 'g';\n}" },
  ];
  const written =
    'function h() {}\nfunction f(a) {\n  return h(a);\n}\nfunction g() {\n  // Same\n  return "g"\n}\nconst shown = f(1);';
  expect(editsFor(shown, written, () => true, '').map(({ new_text }) => new_text)).toEqual([
    'function h() {}\n\nexport function f(a) {\n  return h(a);\n}',
  ]);
  const python = [{ path: 'a.py', name: 'f', text: 'def f():\n    return os.sep' }];
  const documented = 'def f():\n    """F."""\n    # Why\n    a = 1\n    return a';
  expect(
    editsFor([{ ...python[0]!, text: documented }], 'def f():\n    a = 1\n    return -a', () => true, ''),
  ).toMatchObject([{ new_text: documented.replace('return a', 'return -a') }]);
  const imports = importsFor(python, [], 'import os\nimport sys', "NameError: name 'os' is not defined");
  expect(importEdit('a.py', ['"""A."""', '', 'import re'], imports.get('a.py')!)?.new_text).toBe(
    '"""A."""\n\nimport os\nimport re',
  );
});

test.each([
  ['How do I add a route?', 'question'],
  ['Why does it crash? Fix it.', 'change'],
  ['Rename a.py to b.py', 'chore'],
  ['Run the tests, and fix what fails.', 'change'],
  ['The total is too low.', 'statement'],
  ['It is slow. Any idea?', undefined],
  ['Erkläre mir die Funktion total.', undefined],
])('%j is a %s', (request, kind) => expect(kindOf(request)).toBe(kind));

test('only a request that says nothing else is carried out with no model', () => {
  const requests = [
    'Please move `a.py` into lib/.',
    'Delete the file a/b.txt.',
    'Rename foo to bar',
    'Delete a.py if it is unused',
  ];
  expect(requests.map((request) => callSpelledOut(request)?.arguments)).toEqual([
    { path: 'a.py', to: 'lib/' },
    { path: 'a/b.txt' },
    undefined,
    undefined,
  ]);
  expect(['Hi there!', 'OK, thanks.', 'Hello, what does f do?'].map(isGreeting)).toEqual([true, true, false]);
  const undos = [
    'Undo.',
    'Take back your second change',
    'Undo crashes on an empty list',
    'Add an undo button',
  ];
  expect(undos.map(ordersUndo)).toEqual([true, true, false, false]);
});

test.each([
  ['Fix the total. Then rename a.py to b.py.', ['Fix the total.', 'rename a.py to b.py.']],
  ['It is too low. Fix that, and delete old/a.py', ['It is too low. Fix that', 'delete old/a.py']],
  ['Undo that and fix the tax', ['Undo that', 'fix the tax']],
  ['1. Repariere total\n   in cart.js\n2. Lösche a.py', ['Repariere total\nin cart.js', 'Lösche a.py']],
  ['Please do these:\n- Fix f\n- Delete a.py', ['Fix f', 'Delete a.py']],
  ['Run the tests, and then fix what fails.'],
  ['Fix f. Then run the tests.'],
  ['Add a check. Then make it return 0.'],
  ['Fix f and add a guard for None.'],
  ['It crashes. To see that:\n1. Add an item\n2. Delete cart.json'],
  ['1. Add an item\n2. Delete cart.json\nThen it crashes.'],
  ['- input: 3\n- expected: 4'],
] as [string, string[]?][])('the parts of %j', (request, parts = [request]) =>
  expect(partsOf(request)).toEqual(parts),
);

test('the model is asked about an undo only where the words do not decide', () => {
  const requests = [
    'Deshaz el cambio, fue un error',
    'Make it as it was before.',
    'The total is wrong.',
    'What is f?',
  ];
  expect(requests.map(mayOrderUndo)).toEqual([true, true, false, false]);
  const works = ['edit_file', 'move_file', 'edit_file'].map((skill, at) => ({
    lines: [`${at + 1}. Turn ${at + 1}, coder, ${skill}: modified a.py`],
    standing: [at + 1],
  }));
  const named = (request: string) => namedIn(request, works)?.flatMap(({ standing }) => standing);
  expect(named('Undo that.')).toEqual([3]);
  expect(named('Undo everything')).toEqual([1, 2, 3]);
  expect(named('Undo the rename')).toEqual([2]);
  expect(named('Undo your last two changes')).toEqual([2, 3]);
  expect(named('Undo change 1')).toEqual([1]);
  expect(named('Undo your 4th change')).toEqual([]);
  expect(named('Undo all but the first')).toBeUndefined();
  expect(named('Undo your second-to-last change')).toBeUndefined();
});
