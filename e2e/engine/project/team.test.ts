import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Script, type ToolCall, ask, call } from '../../kit/scripted-model';
import { needs } from '../../kit/system';
import { startProject } from './project-team';

const edit = (path: string, old_text: string, new_text: string) =>
  call('edit_file', { path, old_text, new_text });
/** A request that names each agent's calls. Each makes them one after another, and answers with the results. */
const orders = (calls: Record<string, ToolCall[]>) => JSON.stringify(calls);
const obeying: Script = ({ agent, task, results }) => {
  if (agent === 'reviewer')
    return /Edited a.txt[^]*The real diff/.test(task) ? 'REVISE: Look again.' : 'APPROVE';
  if (task.includes('sent your result back')) return 'It is right.';
  const next = JSON.parse(task)[agent]?.[results.length];
  return next ? [next] : results.join('\n') || 'Nothing to do.';
};
const byCoder = (...coder: ToolCall[]) => orders({ lead: [ask('coder', orders({ coder }))] });

test('the tests hold only a coder that changed something, the reviewer sees the diff, and a change can be taken back', async () => {
  const team = await startProject(obeying, {
    'CLAUDE.md': 'Use tabs.',
    'a.txt': 'one\n',
    'b.txt': 'two\n',
    Makefile: 'test:\n\t@echo It was broken before; exit 1\n',
  });
  const first = await team.run(byCoder(call('read_document', { path: 'a.txt' })));
  const turn = (prompt: string, more = {}) =>
    team.run(prompt, { chat_id: first.chat_id, allow: ['*'], ...more });
  const lastOf = (agent: string) => team.callsOf(agent).at(-1)!;
  expect([first.status, first.state.warnings.size]).toEqual(['completed', 0]);
  expect(first.state.start.private_text).toEqual([{ kind: 'private', from: 'CLAUDE.md' }]);
  for (const agent of ['lead', 'coder', 'reviewer'])
    expect(lastOf(agent).prompt).toContain('CLAUDE.md:\nUse tabs.');
  expect(lastOf('reviewer').task).toContain('No file was changed.');

  team.write('work/AGENTS.md', 'Use spaces.\n'.repeat(20_000));
  const refused = await turn(byCoder(edit('a.txt', 'one', '1')), { mode: 'read_only' });
  expect([refused.status, refused.state.warnings.size, team.read('a.txt')]).toEqual([
    'completed',
    0,
    'one\n',
  ]);
  const system = lastOf('lead').body.messages[0].content;
  expect(system).toMatch(/AGENTS.md:\nUse spaces\.[^]*\n\[The rest is in AGENTS.md.\]$/);
  expect(system.length).toBeLessThan(lastOf('lead').body.options.num_ctx);

  const secret = call('write_file', { path: '.env', content: 'KEY=' + 'hunter2' });
  const moves = [
    edit('a.txt', 'one', '1'),
    edit('a.txt', '1', '11'),
    call('move_file', { path: 'b.txt', to: 'c/b.txt' }),
  ];
  const changed = await turn(byCoder(...moves, secret), { mode: 'ask' });
  expect(changed.status).toBe('completed');
  expect(changed.state.finished!.warnings).toMatchObject([{ code: 'verify_failed' }]);
  const diff = lastOf('reviewer').task.split('The real diff')[1]!;
  expect(diff).toMatch(/-one\n\+11\n[^]*c\/b.txt: Moved here from b.txt[^]*The tests fail/);
  expect(diff.split('Your task')[0]).not.toContain('hunter2');

  const undo = (change: number) => call('undo_change', { change });
  const { answer } = await turn(
    orders({ lead: [undo(1), undo(3), undo(3), undo(9), call('show_changes', { diff: true })] }),
  );
  expect(answer).toMatch(/a.txt: It has changed since[^]*Undid change 3[^]*undone already[^]*no change 9/);
  expect(answer).toContain('3. Turn 3, coder, move_file: deleted b.txt (undone), added c/b.txt (undone)');
  expect([team.read('a.txt'), team.read('b.txt')]).toEqual(['11\n', 'two\n']);
  await team.api.call('changes.restore', { run_id: changed.run_id, action: 'redo' });
  expect(team.read('c/b.txt')).toBe('two\n');
});

test('a plan outlasts a compaction, a restart and its turn, and private files stay out of prompts and searches', async () => {
  const steps = [
    { text: 'Read the quokka files', status: 'in_progress' },
    { text: 'Report', status: 'pending' },
  ];
  const pages = Array.from({ length: 6 }, (_, at) =>
    call('read_document', { path: 'long.txt', page: at + 1 }),
  );
  const moves = [
    call('update_plan', { steps }),
    ...pages,
    call('search_files', { query: 'earns', regex: true }),
  ];
  let made = 0;
  let pid = 0;
  const team = await startProject(
    ({ prompt }) => {
      if (prompt.includes('Your context is nearly full')) return 'Notes.';
      if (made === 3 && pid) pid = Number(!process.kill(pid, 'SIGKILL'));
      return moves[made] ? [moves[made++]!] : 'Done.';
    },
    {
      'long.txt': Array.from({ length: 4000 }, (_, at) => `line ${at}\n`).join(''),
      'hr/pay.txt': 'Ada earns plenty',
      'CLAUDE.md': 'Ada earns plenty',
    },
    { team: { local_only: ['hr', 'CLAUDE.md'], model: { context_tokens: 6000 } } },
  );
  needs('symbolic links');
  symlinkSync('hr/pay.txt', join(team.workspace, 'AGENTS.md'));
  pid = await team.pidOf('lead');
  const run = await team.run('Go', { mcp_client: 'another program' });
  expect([run.answer, run.state.plans.get('lead')]).toEqual(['Done.', steps]);
  expect(run.events.filter(({ type }) => type === 'plan_set' || type === 'agent_died')).toHaveLength(2);
  const { prompt, results } = team.model.calls.at(-1)!;
  expect(prompt).toContain('Your plan:\n[>] Read the quokka files\n[ ] Report');
  expect(results.at(-1)).toMatch(/^No line matches[^]*private: CLAUDE.md, hr\/pay.txt/);
  expect(team.model.calls.map((one) => one.prompt).join()).not.toContain('plenty');
  await team.run('Go on', { chat_id: run.chat_id });
  expect(team.model.calls.at(-1)!.prompt).toContain('left its plan so: [>] Read the quokka files');
});
