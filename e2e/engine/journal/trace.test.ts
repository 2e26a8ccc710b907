// What the timeline reads, from real runs through the real reading thread.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { resultsIn, textIn } from '../../../src-main/domain/parts';
import type { Api, Input } from '../../../src-main/protocol/api';
import type { ChatMessage } from '../../../src-main/protocol/team/model';
import type { TraceRow } from '../../../src-main/protocol/views/trace';
import { startTeam } from '../../kit/engine-driver';
import { type Script, ask, call, gate } from '../../kit/scripted-model';

const COUNT = `import { defineSkill } from 'muster/skill';
export default defineSkill({
  name: 'count', description: 'Counts letters.', effect: 'read', parameters: { type: 'object', properties: { text: { type: 'string' } } },
  execute: async ({ text }, context) => \`\${text.length}, \${await context.model('Is it a word: ' + text)}\`,
});`;

const rowsOf = async (api: Api, run_id: string, more: Partial<Input<'trace.rows'>> = {}) =>
  (await api.call('trace.rows', { run_id, view: 'table', offset: 0, limit: 500, ...more })).rows;
const line = ({ from, to, kind, act }: TraceRow) =>
  [from, kind === 'message' ? act : kind, to].filter(Boolean).join(' ');

const threeHops: Script = ({ agent, results }) => {
  if (agent === '') return 'a word';
  if (results.length > 0) return `${agent} is done`;
  if (agent === 'worker') return [call('count', { text: 'Überraschung' })];
  return [ask(agent === 'lead' ? 'manager' : 'worker', `Count for ${agent}: 100% "sure"`)];
};
const threeHopTeam = () =>
  startTeam(
    {
      agents: ['lead', 'manager', { id: 'worker', skills: ['count'] }],
      edges: ['lead>manager', 'manager>worker'],
    },
    threeHops,
    { files: { 'skills/count.ts': COUNT } },
  );

test('lead asks a manager, who asks a worker, who calls a skill: every hop is in each view', async () => {
  const { api, run, model } = await threeHopTeam();
  const { run_id, messages } = await run();
  const table = await rowsOf(api, run_id);
  expect(table.filter(({ act }) => act !== 'ACCEPT').map(line)).toEqual([
    'user DELEGATE_TASK lead',
    'lead model',
    'lead DELEGATE_TASK manager',
    'manager model',
    'manager DELEGATE_TASK worker',
    'worker model',
    'worker skill',
    'worker model',
    'worker model',
    'worker INFORM manager',
    'manager model',
    'manager INFORM lead',
    'lead model',
    'lead INFORM user',
  ]);

  const waterfall = await rowsOf(api, run_id, { view: 'waterfall' });
  expect(waterfall.map(({ tree }) => tree?.depth)).toEqual([0, 1, 1, 2, 2, 3, 3, 4, 3, 2, 1]);
  expect(waterfall.every(({ tree, span }) => tree?.critical && span?.ended)).toBe(true);
  const skill = table.find(({ kind }) => kind === 'skill')!;
  const sequence = await api.call('trace.rows', {
    run_id,
    view: 'sequence',
    limit: 500,
    find: skill.seq + 1,
  });
  expect(sequence.lanes).toEqual(['user', 'lead', 'manager', 'worker']);
  expect(sequence.rows[sequence.found!.index]).toMatchObject({
    seq: skill.seq,
    busy: { after: ['lead', 'manager', 'worker'] },
  });

  // A reply has no bar of its own, and a folded row stands for all within it.
  const reply = table.find((row) => line(row) === 'worker INFORM manager')!;
  const found = async (folded: number[]) =>
    (await api.call('trace.rows', { run_id, view: 'waterfall', limit: 1, find: reply.seq, folded })).found;
  expect(await found([])).toEqual({ index: 4, seq: waterfall[4]!.seq, exact: true });
  expect(await found([waterfall[2]!.seq])).toEqual({ index: 2, seq: waterfall[2]!.seq, exact: false });

  const filtered = async (filter: object, view: 'table' | 'waterfall' = 'table') =>
    (await rowsOf(api, run_id, { filter, view })).map(line);
  expect(await filtered({ agents: ['worker'], performatives: ['INFORM'] })).toEqual([
    'worker INFORM manager',
  ]);
  expect(await filtered({ agents: ['nobody'] })).toEqual([]);
  expect(await filtered({ failed: true })).toEqual([]);
  const { conversation_id } = messages.find(({ receiver_id }) => receiver_id === 'manager')!;
  expect(await filtered({ conversation: conversation_id })).toEqual([
    'lead DELEGATE_TASK manager',
    'manager ACCEPT lead',
    'manager model',
    'manager model',
    'manager INFORM lead',
  ]);
  expect(await filtered({ text: 'üBERRASCHUNG' })).toEqual(['worker model', 'worker skill']);
  expect(await filtered({ text: '12, a word' }, 'waterfall')).toEqual([
    'user DELEGATE_TASK lead',
    'lead DELEGATE_TASK manager',
    'manager DELEGATE_TASK worker',
    'worker skill',
  ]);

  const detail = await api.call('trace.detail', { run_id, seq: reply.seq });
  expect(detail.exchange.map(({ message }) => message.performative)).toEqual([
    'DELEGATE_TASK',
    'ACCEPT',
    'INFORM',
  ]);
  expect((await api.call('trace.detail', { run_id, seq: skill.seq })).outcome).toMatchObject({
    result: '12, a word',
  });
  expect((await api.call('trace.detail', { run_id, seq: waterfall[4]!.seq })).usage?.calls).toBe(3);
  expect((await api.call('trace.diagnose', { run_id })).findings).toEqual([]);
  expect(model.calls).toHaveLength(7);
});

test("a model call's prompt is exactly what the server got, the chat's earlier turns included", async () => {
  const { api, run, model } = await threeHopTeam();
  const first = await run('First');
  const before = model.calls.length;
  const { run_id } = await run('Second', { chat_id: first.chat_id });
  const calls = (await rowsOf(api, run_id)).filter(({ kind }) => kind === 'model');
  const details = await Promise.all(calls.map(({ seq }) => api.call('trace.detail', { run_id, seq })));
  const said = (messages: { role: string; content: string }[]) =>
    messages.map(({ role, content }) => [role, content]);
  const stored = (messages: ChatMessage[]) =>
    messages.map(({ role, parts }) => [role, textIn(parts) || (resultsIn(parts)[0]?.text ?? '')]);
  expect(details.map(({ prompt }) => [stored(prompt!.messages), prompt!.tools ?? []])).toEqual(
    model.calls
      .slice(before)
      .map(({ body }) => [said(body.messages), (body.tools ?? []).map((tool: any) => tool.function)]),
  );
  expect(details[0]!.prompt!.messages.map(({ parts }) => textIn(parts))).toContain('lead is done');

  const search = (text: string, more = {}) => api.call('trace.search', { text, ...more });
  expect(
    (await search('for MANAGER: 100% "sure"')).hits.filter(({ kind }) => kind === 'message'),
  ).toMatchObject([
    { run_id, from: 'manager', to: 'worker', around: ['Count ', 'for manager: 100% "sure"', ''] },
    { run_id: first.run_id },
  ]);
  expect((await search('second', { run_id: first.run_id })).hits).toEqual([]);
  // Neither the keys of the stored JSON nor patterns are matched.
  for (const text of ['protocol_version', 'Cou.t', 'C_unt', '%%'])
    expect((await search(text)).hits).toEqual([]);
  expect(await search('done', { limit: 2 })).toMatchObject({
    hits: { length: 2 },
    more: true,
    runs: [{ run_id }],
  });
  await expect(search(' ')).rejects.toThrow('There is nothing to search for.');
  await expect(api.call('trace.detail', { run_id, seq: 9999 })).rejects.toThrow('The run has no event 9999.');
  await expect(api.call('trace.diagnose', { run_id: 'none' })).rejects.toThrow('There is no run "none".');
});

test('the critical path takes the branch that ended last, with its wait for a slot', async () => {
  const both = gate();
  const { api, start, finish, events } = await startTeam(
    { agents: ['lead', 'a', 'b'], edges: ['lead>a', 'lead>b'], model: { concurrency: 1 } },
    async ({ agent, results }) => {
      if (agent !== 'lead') return both.opened.then(() => sleep(20, 'Done'));
      return results.length > 0 ? 'All done' : [ask('a', 'One'), ask('b', 'Two')];
    },
  );
  const run_id = await start();
  await expect.poll(async () => (await events(run_id)).some(({ type }) => type === 'step_queued')).toBe(true);
  const live = await rowsOf(api, run_id, { view: 'waterfall' });
  const queued = live.find(({ act }) => act === 'queued')!;
  expect(queued.span).toMatchObject({ begun: null, ended: null, waits_for: 'slot' });
  both.open();
  const run = await finish(run_id);

  const waterfall = await rowsOf(api, run_id, { view: 'waterfall' });
  const critical = waterfall.filter(({ tree, kind }) => tree?.critical && kind === 'model');
  expect(critical.map(({ from }) => from)).toEqual(['lead', queued.from, 'lead']);
  const { time } = await api.call('trace.diagnose', { run_id });
  expect(time.milliseconds).toBe(run.ended_at! - run.started_at);
  expect(time.shares.find(({ kind }) => kind === 'slot')).toMatchObject({
    seq: queued.seq,
    milliseconds: critical[1]!.span!.begun! - queued.at,
  });
});

test('the diagnosis names retries, a shortened context, a loop and who was never asked, with evidence', async () => {
  let [hiccups, speeches] = [1, 1];
  const { api, run } = await startTeam(
    {
      agents: [
        { id: 'lead', model: { context_tokens: 2048 } },
        'talker',
        { id: 'idle', name: 'Idler' },
        'spare',
      ],
      edges: ['lead>talker', 'lead>idle', 'talker>spare:backup'],
    },
    ({ agent, results }) => {
      if (agent === 'lead') return results.length < 3 ? [ask('talker', 'Talk')] : 'Enough';
      if (hiccups-- > 0) return (response) => response.writeHead(500).end('{"error":"A hiccup."}');
      return speeches-- > 0 ? 'Word after word. '.repeat(1500) : 'That is all.';
    },
  );
  const { run_id } = await run();
  const { findings } = await api.call('trace.diagnose', { run_id });
  expect(findings).toMatchObject([
    { kind: 'loop', text: 'A loop: lead sent talker the same request 3 times.' },
    {
      kind: 'retries',
      text: '1 model call by talker had to be made again.',
      hint: expect.stringContaining('A hiccup'),
    },
    {
      kind: 'shortened',
      text: expect.stringContaining('The context of lead was shortened in 3 model calls'),
    },
    { kind: 'never_asked', level: 'note', text: 'Nobody asked Idler, though lead could have.' },
  ]);
  const [loop, retry, shortened, unasked] = await Promise.all(
    findings.map(({ evidence }) => api.call('trace.detail', { run_id, seq: evidence[0]!.seq })),
  );
  expect(line(loop!.row)).toBe('lead DELEGATE_TASK talker');
  expect(retry!.outcome?.kind).toBe('error');
  expect(shortened!.event).toMatchObject({ input: { shortened: expect.any(String) } });
  expect(unasked!.outcome).toMatchObject({ reply: { parts: [{ text: 'Enough' }] } });
  expect((await rowsOf(api, run_id, { filter: { failed: true } })).map(line)).toEqual([
    'talker model',
    'lead tool',
    'lead warning',
  ]);
});
