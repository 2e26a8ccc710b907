import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { textIn } from '../../../src-main/domain/parts';
import { startTeam } from '../../kit/engine-driver';
import { type ModelCall, type Script, ask, call, gate, hang } from '../../kit/scripted-model';

const TEAM = {
  agents: ['pm', { id: 'coder', skills: ['write_file', 'run_command'] }, 'writer'],
  edges: ['pm>coder', 'pm>writer'],
};
const ALLOW = { allow: ['*'] };
const sideOf = ({ body }: ModelCall, role: string): string =>
  body.messages.flatMap((one: any) => (one.role === role ? one.content : [])).join('\n');

const script: Script = ({ agent, task, results }) => {
  if (task.includes('Build it')) return results.length > 0 ? 'Built.' : [ask('coder', 'Write sum.py')];
  if (task.includes('Write sum.py'))
    return (
      [
        [call('write_file', { path: 'sum.py', content: 'x = 1' })],
        [call('run_command', { command: 'exit 3' })],
      ][results.length] ?? 'The module is written.'
    );
  return agent === 'pm' && results.length === 0 ? [ask('coder', 'Recall'), ask('writer', 'Recall')] : 'Fine.';
};

test('the lead is told the team’s work, a teammate only its own, and the timeline has both prompts', async () => {
  const team = await startTeam(TEAM, script);
  const { chat_id } = await team.run('Build it', ALLOW);
  const later = await team.run('And now?', { chat_id });
  const [lead, coder, writer] = ['pm', 'coder', 'writer'].map((id) => team.callsOf(id).at(-1)!);

  expect(sideOf(lead!, 'user')).toMatch(
    /pm asked coder: "Write sum.py" Answer: "The module is written."\nFiles written: sum.py\ncoder ran "exit 3": exit code 3/,
  );
  expect(sideOf(lead!, 'assistant')).not.toContain('sum.py');
  expect(sideOf(coder!, 'user')).toMatch(/Write sum.py[^]*Files written: sum.py/);
  expect(sideOf(coder!, 'assistant')).toBe('The module is written.');
  expect(coder!.prompt).not.toContain('Build it');
  expect(writer!.prompt).not.toContain('sum.py');

  for (const sent of [lead!, coder!]) {
    const task = [...later.state.tasks.values()].find(({ agentId }) => agentId === sent.agent)!;
    const { seq } = later.events.findLast(
      (event) => event.type === 'step_started' && event.task_id === task.id && event.input.kind === 'model',
    )!;
    const { prompt } = await team.api.call('trace.detail', { run_id: later.run_id, seq });
    const shown = prompt!.messages.flatMap(({ role, parts }) => (role === 'user' ? textIn(parts) : []));
    expect(shown.join('\n')).toBe(sideOf(sent, 'user'));
  }
});

test('a run that was stored without a record of its work is folded for one', async () => {
  const team = await startTeam(TEAM, script);
  const { chat_id } = await team.run('Build it', ALLOW);
  await team.engine.close();
  const journal = new DatabaseSync(
    join(
      team.home,
      readdirSync(team.home).find((name) => name.endsWith('.sqlite'))!,
    ),
  );
  journal.exec(
    `UPDATE events SET body = json_remove(body, '$.work', '$.warnings') WHERE body ->> 'type' = 'run_finished'`,
  );
  journal.close();
  await (await team.openHost()).run('And now?', { chat_id });
  expect(team.callsOf('pm').at(-1)!.prompt).toContain('Files written: sum.py');
});

test('after a stop, the next turn knows the user’s correction and the text written so far', async () => {
  const corrected = gate();
  const team = await startTeam({ agents: ['pm'] }, (request) => {
    if (request.prompt.includes('Go on')) return 'Fine.';
    if (!request.prompt.includes('In French')) return corrected.opened.then(() => 'Once upon a time');
    return (async function* () {
      yield 'Il était une fois';
      yield await hang(request);
    })();
  });
  const run_id = await team.start('Tell a story');
  await expect.poll(() => team.model.calls).toHaveLength(1);
  await team.api.call('run.interject', { run_id, text: 'In French' });
  corrected.open();
  await expect
    .poll(() => team.api.call('run.streams', { run_id }))
    .toMatchObject([{ text: 'Il était une fois' }]);
  await team.api.call('run.stop', { run_id });
  await team.run('Go on', { chat_id: (await team.finish(run_id)).chat_id });
  expect(team.model.calls.at(-1)!.prompt).toMatch(
    /The user added: "In French"\npm had written so far: "Il était une fois"\nThe user stopped the run/,
  );
});

test('a request that is retried stands once, in its own turn and in later ones', async () => {
  let broken = true;
  const team = await startTeam({ agents: ['pm'] }, () =>
    broken ? (response) => response.writeHead(400).end('{"error":"broken"}') : 'Fine.',
  );
  const { chat_id } = await team.run('Count the sheep');
  await team.run('Count the sheep', { chat_id });
  broken = false;
  for (const prompt of ['Count the sheep', 'Thanks']) {
    await team.run(prompt, { chat_id });
    const sent = team.model.calls.at(-1)!.prompt;
    expect([sent.match(/Count the sheep/g)?.length, sent.match(/The run failed/g)?.length]).toEqual([1, 1]);
  }
});

test('the record of a long run is bounded, and counts what it leaves out', async () => {
  const team = await startTeam(TEAM, ({ agent, task, results: { length } }) => {
    if (agent !== 'pm') return `${task} is done. `.repeat(200);
    return length > 0 ? 'Done.' : Array.from({ length: 30 }, (_, n) => ask('writer', `Chapter ${n}`));
  });
  const { work } = (await team.run()).state.finished!;
  expect(work!.record).toMatch(/^\(Earlier requests left out: \d+\)/);
  expect([JSON.stringify(work).length < 8000, work!.tasks.length]).toEqual([true, 3]);
});
