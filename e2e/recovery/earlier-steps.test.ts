// What was stored or sent before messages had parts. The fixtures are written out in that shape.
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { MIGRATIONS } from '../../src-main/journal/schema';
import { exportTrace, importTrace } from '../../src-main/domain/trace-file';
import { finishClosing } from '../../src-main/journal/closing';
import { enrol, invite, rawPeer } from '../kit/clients/wire';
import { startTeam } from '../kit/engine-driver';
import { journalOf, withSqlite } from '../kit/journal';
import { runCheck } from '../kit/run-check';
import { ask } from '../kit/scripted-model';

const CALL = ask('worker', 'Count');
const COUNTS = { input_tokens: 7, output_tokens: 3 };
const input = (kept: number, ...added: object[]) => ({
  kind: 'model',
  model: 'scripted',
  mode: 'native',
  kept,
  added,
  history_turns: 0,
  inbox_read: 0,
});
const outcome = (reply: object) => ({ kind: 'reply', reply: { ...reply, ...COUNTS } });

const EARLIER: Record<string, { input: object; outcome: object }> = {
  m0: {
    input: input(0, { role: 'system', content: 'You lead.' }, { role: 'user', content: 'Go' }),
    outcome: outcome({ text: '', thinking: 'Hm.', tool_calls: [CALL] }),
  },
  m1: {
    input: input(
      2,
      { role: 'assistant', content: '', tool_calls: [CALL] },
      { role: 'tool', tool_name: CALL.name, content: 'Three' },
    ),
    outcome: outcome({ text: 'It is three.', tool_calls: [] }),
  },
};
const text = (role: string, words: string) => ({ role, parts: [{ type: 'text', text: words }] });
const UPGRADED = {
  m0: {
    input: input(0, text('system', 'You lead.'), text('user', 'Go')),
    outcome: outcome({
      parts: [
        { type: 'thinking', text: 'Hm.' },
        { type: 'call', id: 'm0.0', ...CALL },
      ],
    }),
  },
  m1: {
    input: input(
      2,
      { role: 'assistant', parts: [{ type: 'call', id: 'call00003', ...CALL }] },
      { role: 'tool', parts: [{ type: 'result', call_id: 'call00003', name: CALL.name, text: 'Three' }] },
    ),
    outcome: outcome({ parts: [{ type: 'text', text: 'It is three.' }] }),
  },
};

/** A finished run, and a function that gives one of the lead's events or recorded steps its earlier shape. */
async function finishedRun() {
  const team = await startTeam({ agents: ['pm', 'worker'], edges: ['pm>worker'] }, ({ agent, results }) =>
    agent === 'worker' ? 'Three' : results.length > 0 ? 'It is three.' : [CALL],
  );
  const run = await team.run();
  const earlier = (one: any) => {
    const step = (one.task_id ?? one.task) === run.state.root!.id && EARLIER[one.step_id ?? one.step];
    return step ? { ...one, input: one.input && step.input, outcome: one.outcome && step.outcome } : one;
  };
  return { team, run, earlier };
}

function expectUpgraded({ root }: any) {
  for (const [id, { input: given, outcome: got }] of Object.entries(UPGRADED)) {
    expect(root.steps.get(id).input).toEqual(given);
    expect(root.steps.get(id).outcome).toEqual(got);
  }
}

test('a journal of format 4 opens whole', async () => {
  const { team, run, earlier } = await finishedRun();
  await team.engine.close();
  await finishClosing();
  await withSqlite(journalOf(team.home), (sqlite) => {
    const update = sqlite.prepare('UPDATE events SET body = ? WHERE seq = ?');
    for (const { seq, at: _, ...body } of run.events) update.run(JSON.stringify(earlier(body)), seq);
    for (const [, table] of [
      ...MIGRATIONS.slice(4)
        .join()
        .matchAll(/CREATE TABLE (\w+)/g),
    ].toReversed())
      sqlite.exec(`DROP TABLE ${table}`);
    sqlite.exec('CREATE TABLE commands (id); PRAGMA user_version = 4');
  });
  const host = await team.openHost();
  expectUpgraded(await host.state(run.run_id));
  const others = (events: any[]) => events.filter((event) => earlier(event) === event);
  expect(others(await host.events(run.run_id))).toEqual(others(run.events));
});

test('a trace of version 1 is imported', async () => {
  const { team, run, earlier } = await finishedRun();
  let whole = '';
  for await (const piece of (await exportTrace(team.api, { run_id: run.run_id, format: 'events' })).pieces)
    whole += piece;
  const events = whole
    .trim()
    .split('\n')
    .map((line) => earlier(JSON.parse(line)));
  events[0].trace.version = 1;
  async function* lines() {
    for (const event of events) yield `${JSON.stringify(event)}\n`;
  }
  expectUpgraded(await team.state((await importTrace(team.api, lines())).run_id));
});

test('a recording of version 1 plays', async () => {
  const { team, run, earlier } = await finishedRun();
  const draft = await team.api.call('check.draft', { run_id: run.run_id });
  const check = { ...draft, expect: { ...draft.expect, contains: ['It is three.'] } };
  const { path } = await team.api.call('check.create', { run_id: run.run_id, check });
  const file = path.replace('check.yaml', 'replies.json');
  const recording = JSON.parse(readFileSync(file, 'utf8'));
  writeFileSync(file, JSON.stringify({ ...recording, version: 1, steps: recording.steps.map(earlier) }));
  const calls = team.model.calls.length;
  const played = await runCheck(team.api, { team_path: team.path, id: 'go', offline: true });
  expect(played.failures).toEqual([]);
  expect(team.model.calls).toHaveLength(calls);
});

test('an agent that records a model step in version 1 of the wire is told to upgrade', async () => {
  const team = await startTeam({ agents: ['pm'] }, () => undefined);
  const peer = rawPeer(await enrol((await invite(team, 'far')).dial));
  expect(await peer.hello({ role: 'agent', agent_id: 'far' }, 1)).toMatchObject({ type: 'welcome' });
  const run_id = await team.start('Go', { to: 'far' });
  const { frame } = await peer.next((packet) => packet.frame?.type === 'task');
  const [step_id, step] = Object.entries(EARLIER)[0]!;
  const task_id = frame.message.message_id;
  await peer.frame({
    type: 'call',
    id: 1,
    run_id,
    task_id,
    name: 'begin_step',
    input: { step_id, input: step.input },
  });
  const { result } = (await peer.next((packet) => packet.frame?.id === 1)).frame;
  expect(result.problem.message).toContain('upgrade');
});
