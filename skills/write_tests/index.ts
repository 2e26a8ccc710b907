import { type LocalContext, defineSkill } from 'muster/skill';
import { type Change, MAX_CHANGED_MIB, applyChange, previewChange } from '../shared/changes';
import { readBytes } from '../shared/files';
import { type Assertion, assertionsIn } from './assertions';

interface Language {
  path: string;
  comment: '#' | '// ';
  head: string;
  test(assertion: Assertion, number: number): string;
}

const LANGUAGES = {
  python: {
    path: 'test_solution.py',
    comment: '#',
    head: 'import unittest\nfrom solution import *\n\n\nclass Tests(unittest.TestCase):\n',
    test: ({ actual, expected }, number) =>
      `    def test_${number}(self):\n        self.${expected ? `assertEqual(${actual}, ${expected})` : `assertTrue(${actual})`}\n`,
  },
  javascript: {
    path: 'solution.test.cjs',
    comment: '// ',
    head: "const assert = require('node:assert');\nconst { test } = require('node:test');\nObject.assign(globalThis, require('./solution.js'));\n\n",
    test: ({ actual, expected }, number) =>
      `test('example ${number}', () => assert.${expected ? `deepStrictEqual(${actual}, ${expected})` : `ok(${actual})`});\n`,
  },
} satisfies Record<string, Language>;

interface Parameters {
  language: keyof typeof LANGUAGES;
  assertions: string;
}

async function plan({ language, assertions }: Parameters, { workspace }: LocalContext): Promise<Change> {
  const { path, comment, head, test }: Language = LANGUAGES[language];
  const tests = assertionsIn(assertions, comment).map((assertion, at) => test(assertion, at + 1));
  if (tests.length === 0) throw new Error('No line begins with assert. Write each test as: assert f(x) == y');
  const real = await workspace.resolve(path, 'write');
  const before = (await readBytes(real, path, MAX_CHANGED_MIB))?.toString();
  return { real, before, after: head + tests.join('\n') };
}

export default defineSkill<Parameters>({
  name: 'write_tests',
  description: 'Save the tests for a function in solution.py or solution.js.',
  parameters: {
    type: 'object',
    properties: {
      language: { type: 'string', enum: Object.keys(LANGUAGES) },
      assertions: {
        type: 'string',
        contentMediaType: 'text/plain',
        maxLength: 100_000,
        description:
          'One line `assert f(x) == y` for each example in the request. If it has no example, make up two. No function, no comments.',
      },
    },
    required: ['language', 'assertions'],
  },
  effect: 'idempotent',
  preview: async (parameters, context) => previewChange('Write', await plan(parameters, context), context),
  async execute(parameters, context) {
    const change = await plan(parameters, context);
    return `Wrote ${await applyChange(change, context)}:\n\n\`\`\`${parameters.language}\n${change.after}\`\`\``;
  },
});
