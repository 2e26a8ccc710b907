import { expect, test } from 'vitest';
import { Edge, Team } from '../../protocol/team/team';
import { describeSchemaIssue } from '../../team-files/schema-issue';
import { checkRoutes } from './check';

const OUTPUT = {
  type: 'object',
  properties: {
    label: { enum: ['billing', 'bug'] },
    note: { type: 'string' },
    score: { type: 'integer' },
    steps: { type: 'array' },
    who: { type: 'object', properties: { vip: { type: 'boolean' } } },
  },
  required: ['label'],
};

function issuesOf(edges: object[], output: object | null = OUTPUT): string[] {
  const agents = [{ id: 'a', output: output ?? undefined }, { id: 'b' }];
  const all = edges.map((edge) => ({ from: 'a', to: 'b', kind: 'next', ...edge }));
  const team = Team.parse({ version: 1, name: 'T', lead: 'a', agents, edges: all });
  return [...checkRoutes(team)].map(({ severity, message }) => `${severity}: ${message}`);
}

test.each<[object[], RegExp]>([
  [[{ when: { lable: 'bug' } }], /^blocking.*no field "lable". It has: label, note/],
  [[{ when: { label: 'Bug' } }], /^blocking.*never "Bug". It can be: billing, bug/],
  [[{ when: { 'who.name': 'x' } }], /^blocking.*no field "who.name"/],
  [[{ when: { score: '>3' } }], /^blocking.*"score" is a number, and never ">3"/],
  [[{ when: { score: [3, '4', null] } }, { when: 'otherwise' }], /^$/],
  [[{ when: { who: 'vip' } }], /^blocking.*holds fields.*"who.vip"/],
  [[{ for_each: 'note' }], /^blocking.*"note" is no list/],
  [[{ for_each: 'steps', kind: 'delegate' }], /^blocking.*Only a "next" edge/],
  [[{ when: { label: 'bug' } }], /^warning.*with \{ label: billing \}/],
  [[{ when: { 'who.vip': [true, false] } }], /^warning.*who.vip: null/],
  [[{ when: { note: 'x' } }], /^warning.*any other "note"/],
  [[{ when: { label: 'bug' } }, { when: { label: 'billing' }, for_each: 'steps' }], /^$/],
  [[{ when: { note: 'x' } }, { when: 'otherwise' }], /^$/],
])('the edges %j', (edges, issue) => expect(issuesOf(edges).join()).toMatch(issue));

test.each<[object | null, RegExp]>([
  [null, /which has no output/],
  [{ label: 'string' }, /must be a JSON Schema/],
  [{ type: 'object', properties: { label: 'string' } }, /output.properties.label must be a schema/],
  [{ properties: { label: { type: 'text' } } }, /label.type is "text"/],
  [{ properties: { label: {} }, required: ['lable'] }, /required names "lable"/],
  [{ $ref: 'https://example.com/schema' }, /\$ref must lead to a place in this schema/],
])('the output %j', (output, issue) =>
  expect(issuesOf([{ when: { label: 'bug' } }], output).join()).toMatch(issue),
);

test('a condition that is written as an expression is told the right form', () => {
  const edge = Edge.safeParse({ from: 'a', to: 'b', when: 'label == bug' }, { reportInput: true });
  expect(describeSchemaIssue(edge.error!.issues[0]!)).toMatch(/^"when": Give fields and their values/);
});
