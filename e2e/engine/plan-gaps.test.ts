// What is added to a small lead's plan.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startTeam } from '../kit/engine-driver';
import { ask, call, stepsIn } from '../kit/scripted-model';

const agents = [
  'pm',
  { id: 'librarian', skills: ['search_documents'] },
  { id: 'writer', skills: ['write_file'] },
];

/** Its lead gives everything to the writer, unless the writer is not on offer. */
const office = () =>
  startTeam(
    { agents, edges: ['pm>librarian', 'pm>writer'], model: { name: 'scripted-plain' } },
    ({ agent, body, task, results }) => {
      if (agent === 'librarian') return 'A night may cost 140.';
      const steps = body.format && results.length === 0 && stepsIn(body.format);
      if (agent === 'writer')
        return steps && task.includes('note.md')
          ? [call('write_file', { path: 'note.md', content: 'Note' })]
          : 'Note';
      if (!body.format || results.length > 0) return 'Done';
      return steps?.teammates.join() === 'librarian'
        ? [ask('librarian', 'Find it')]
        : [ask('writer', 'Write a note.')];
    },
    { files: { 'work/travel.md': 'A night in a hotel may cost 140.' } },
  );

test.each([
  ['Look up the hotel limit, and write a note.', ['librarian', 'writer']],
  ['Write a note about our hotel limit.', ['librarian', 'writer']],
  ['Write a note about our cat.', ['writer']],
])('for %j, the lead asks %j', async (request, asked) => {
  const team = await office();
  const { state } = await team.run(request);
  expect(state.root!.children.map(({ agentId }) => agentId)).toEqual(asked);
  expect(team.callsOf('writer')[0]!.prompt.includes('140')).toBe(asked.length === 2);
});

test('an order to save, which the plan leaves out, goes to the writer', async () => {
  const team = await office();
  const { state } = await team.run('Write a note about spring. Save it as note.md', {
    allow: ['write_file'],
  });
  expect(team.callsOf('writer')[0]!.task).toContain('Write a note, and save it as note.md');
  expect(readFileSync(join(state.start.workspace, 'note.md'), 'utf8')).toContain('Note');
});
