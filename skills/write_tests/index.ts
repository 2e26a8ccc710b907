import { type LocalContext, defineSkill } from 'muster/skill';
import { type Assertion, assertionsIn, fromRequest } from './assertions';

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
  more?: string;
}

function chosen({ language, assertions, more = '' }: Parameters, { task }: LocalContext): Assertion[] {
  const { comment } = LANGUAGES[language];
  const all = [...fromRequest(assertionsIn(assertions, comment), task), ...assertionsIn(more, comment)];
  if (all.length === 0) throw new Error('No line begins with assert. Write each test as: assert f(x) == y');
  return all;
}

function fileOf(parameters: Parameters, context: LocalContext): [path: string, text: string] {
  const { path, head, test }: Language = LANGUAGES[parameters.language];
  const tests = chosen(parameters, context).map((assertion, at) => test(assertion, at + 1));
  return [path, head + tests.join('\n')];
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
      more: {
        type: 'string',
        contentMediaType: 'text/plain',
        maxLength: 100_000,
        description: 'Further lines, for cases of your own whose results are certain',
      },
    },
    required: ['language', 'assertions'],
  },
  effect: 'idempotent',
  preview: (parameters, context) => context.workspace.previewWrite(...fileOf(parameters, context)),
  async execute(parameters, context) {
    const { path } = await context.workspace.write(...fileOf(parameters, context));
    const lines = chosen(parameters, context).map(
      ({ actual, expected }) => `assert ${actual}${expected ? ` == ${expected}` : ''}\n`,
    );
    return `Wrote ${path}, which checks:\n\n\`\`\`${parameters.language}\n${lines.join('')}\`\`\``;
  },
});
