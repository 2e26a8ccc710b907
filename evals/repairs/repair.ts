// A small project with a fault, as a job for the project team.
import { readText } from '../checks';
import type { Check, Item } from '../item';
import { runInCopy } from '../python';

/** Printed after the last assertion, so that code which exits early does not pass. */
const PASSED = 'every assertion held';

export interface Repair {
  id: string;
  request: string;
  /** Those whose path has "test" in it, and `package.json`, must stay as they are. */
  files: Record<string, string>;
  /** A program in the project's language, which the team never sees. */
  hidden: string;
  /** One repair that is right, for the test of the judge. */
  mend: [path: string, before: string, after: string][];
}

/** A test file of `unittest`, with a method for each entry. */
export function unittests(imports: string, tests: Record<string, string>): string {
  const methods = Object.entries(tests).map(
    ([name, body]) => `    def test_${name}(self):\n${body.replace(/^/gm, '        ')}\n`,
  );
  return `import unittest\n\n${imports}\n\n\nclass Tests(unittest.TestCase):\n${methods.join('\n')}`;
}

/** The same for Node's own runner. */
export function nodeTests(imports: string, tests: Record<string, string>): string {
  const calls = Object.entries(tests).map(
    ([name, body]) => `test('${name}', () => {\n${body.replace(/^/gm, '  ')}\n});\n`,
  );
  return `import assert from 'node:assert/strict';\nimport { test } from 'node:test';\n${imports}\n\n${calls.join('\n')}`;
}

export const PACKAGE = { 'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }\n' };

export function repairItem({ id, request, files, hidden }: Repair): Item {
  const isNode = 'package.json' in files;
  const tests = Object.keys(files).filter((path) => path.includes('test'));
  const commands = isNode
    ? [
        [process.execPath, '--test', ...tests],
        [
          process.execPath,
          '--input-type=module',
          '-e',
          `import assert from 'node:assert/strict';\n${hidden}\nconsole.log('${PASSED}');`,
        ],
      ]
    : [
        ['python3', '-m', 'unittest', ...tests],
        ['python3', '-c', `${hidden}\nprint('${PASSED}')`],
      ];
  const judge: Check = async ({ workspace }) => {
    const changed = [...tests, 'package.json'].find((path) => readText(workspace, path) !== files[path]);
    if (changed) return `${changed} was changed.`;
    const [own = [], unseen = []] = commands;
    if ((await runInCopy(own, workspace)).code !== 0) return "The project's tests fail.";
    return (await runInCopy(unseen, workspace)).stdout.includes(PASSED)
      ? undefined
      : 'The hidden tests fail.';
  };
  return { id, team: 'project', turns: [request], files, checks: [judge] };
}
