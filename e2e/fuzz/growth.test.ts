// Inputs that a careless reader takes quadratic time over, at a size where that would be many minutes.
import { expect, test } from 'vitest';
import { readDecision } from '../../src-main/agent/strategies/constrained/decision';
import { callsInText } from '../../src-main/agent/tools/text-calls';
import { toProblem } from '../../src-main/domain/problem';
import { ThinkingFilter } from '../../src-main/models/thinking';
import { importTeams } from '../../src-main/team-files/import';

const much = (piece: string) => piece.repeat(1_000_000 / piece.length);

test('a model that writes a great deal of nothing is read in one pass', () => {
  expect(callsInText(`{"name": "a",${much(' ')}"arguments": {}}`, ['a'])).toHaveLength(1);
  for (const piece of ['{', '[', '"a" ', '{a:1},']) expect(readDecision(much(piece))).toBeUndefined();
  let text = '';
  const filter = new ThinkingFilter((_, piece) => void (text += piece));
  for (const piece of `${much('\n')}Hi`) filter.add(piece);
  expect(text).toHaveLength(1_000_002);
});

const TEAM = 'version: 1\nname: T\nlead: a\nagents: [{ id: a, skills: [a] }]';
const crew = (code: string) => ({
  'agents.yaml': 'a: { role: R }',
  'crew.py': `import crewai\n${code}`,
});

test.each<[string, Record<string, string>, RegExp]>([
  ['blank lines', { 'config.yml': much('\n'), 'b.txt': '' }, /No team was found/],
  ['much Python', crew(much('Agent(')), /at most 256 KiB/],
  ['open calls', crew('Agent('.repeat(40_000)), /imported|nests more than/],
  ['a text that doubles', crew(`a = "a"\n${'a = a + a\n'.repeat(60)}`), /steps to read/],
  ['a list that doubles', crew(`a = [1]\n${'a.extend(a)\n'.repeat(60)}`), /steps to read/],
  ['an open class', { 'a.team.yaml': TEAM, 'skills/a.py': `class A(${much('a')}` }, /imported/],
  ['an empty class', { 'a.team.yaml': TEAM, 'skills/a.py': `class A(B):${much(' ')}` }, /imported/],
  [
    'a long provider',
    { 'a.json': JSON.stringify({ provider: much('a'), config: { participants: [] } }) },
    /./,
  ],
  ['a long path', { [much('a')]: '' }, /more than 500 characters/],
  ['many aliases', { 'a.yaml': `a: &a 1\nb: [${'*a, '.repeat(5000)}]` }, /more than 1000 aliases/],
])('so is an import with %s', async (_, files, ending) => {
  const given = Object.entries(files).map(([path, text]) => ({ path, base64: btoa(text) }));
  const said = await importTeams({ files: given }).then(
    () => 'imported',
    (error) => toProblem(error).message,
  );
  expect(said).toMatch(ending);
});
