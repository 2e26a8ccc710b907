import { Parser } from 'htmlparser2';
import { expect, onTestFinished, test, vi } from 'vitest';
import { exportTrace, importTrace } from '../../../src-main/domain/trace-file';
import type { Api } from '../../../src-main/protocol/api';
import { TRACE_FORMATS, type TraceFormat } from '../../../src-main/protocol/views/trace-format';
import { startTeam } from '../../kit/engine-driver';
import { type Script, ask, call } from '../../kit/scripted-model';

const HOSTILE = `</pre><script>alert(1)</script><img src="x" onerror='y'> ![a](b.png) [c](javascript:d);\nend %%{init}%% \u001b[2J`;
const PAIR = { agents: ['pm', { id: 'worker', skills: ['list_files'] }], edges: ['pm>worker'] };
const delegating =
  (result: string): Script =>
  ({ agent, results }) => {
    if (results.length > 0) return result;
    return agent === 'pm' ? [ask('worker', 'Look')] : [call('list_files')];
  };

async function exported(api: Api, run_id: string, format: TraceFormat, content?: boolean) {
  let text = '';
  for await (const piece of (await exportTrace(api, { run_id, format, content })).pieces) text += piece;
  return text;
}

async function* inPieces(text: string) {
  for (let at = 0; at < text.length; at += 1000) yield text.slice(at, at + 1000);
}

function spansIn(text: string) {
  const { spans } = JSON.parse(text).resourceSpans[0].scopeSpans[0];
  return (spans as any[]).map((span) => ({
    ...span,
    values: Object.fromEntries(span.attributes.map(({ key, value }: any) => [key, Object.values(value)[0]])),
  }));
}

test('each format shows the whole run with its interventions, and hostile text stays text', async () => {
  const agents = ['pm', { ...(PAIR.agents[1] as object), name: HOSTILE, color: 'red;background:url(x)' }];
  const team = await startTeam({ ...PAIR, agents, model: { temperature: 1 } }, delegating(HOSTILE));
  const run_id = await team.start(HOSTILE, { breakpoints: [{ from: 'pm', to: 'worker' }] });
  await expect.poll(async () => (await team.state(run_id)).openHolds.size).toBe(1);
  const [{ held }] = [...(await team.state(run_id)).openHolds];
  await team.api.call('debug.breakpoints', { run_id, breakpoints: [] });
  const intervention = { action: 'send', text: 'Look twice' } as const;
  await team.api.call('debug.release', { run_id, message_id: held.message.message_id, intervention });
  await team.finish(run_id);

  const diagram = await exported(team.api, run_id, 'mermaid');
  expect(diagram).toContain('a1->>a2: DELEGATE_TASK (edited by hand): Look twice');
  expect(diagram).toMatch(/Note over a1,a2: held[^]*Note over a2: skill: list_files[^]*a2-->>a1: INFORM/);
  for (const line of diagram.trim().split('\n'))
    expect(line.replace(/#\d+;/g, '')).toMatch(
      /^(sequenceDiagram| +(autonumber|end|rect rgba\(.*\)|((actor|participant) a\d as|Note over [a\d,]+:|a\d-[->x]+a\d:) [^<>;#%]+))$/,
    );

  const spans = spansIn(await exported(team.api, run_id, 'otlp'));
  const skill = spans.find(({ name }) => name === 'execute_tool list_files');
  const ancestry = (span: any): string[] =>
    span ? [...ancestry(spans.find(({ spanId }) => spanId === span.parentSpanId)), span.name] : [];
  expect(ancestry(skill)).toEqual([
    'invoke_workflow Test team',
    'invoke_agent pm',
    'execute_tool send_collaboration_request',
    `invoke_agent ${HOSTILE}`,
    'execute_tool list_files',
  ]);
  expect(new Set(spans.map(({ spanId }) => spanId)).size).toBe(spans.length);
  const chats = spans.filter(({ name }) => name === 'chat scripted');
  expect(chats.map(({ kind, values }) => [kind, values['gen_ai.usage.output_tokens']])).toEqual(
    Array(4).fill([3, '10']),
  );
  expect(chats[0].values).toMatchObject({
    'gen_ai.provider.name': 'ollama',
    'server.port': `${team.model.port}`,
  });
  expect(chats[0].attributes).toContainEqual({
    key: 'gen_ai.request.temperature',
    value: { doubleValue: 1 },
  });
  expect(spans.flatMap(({ events = [] }) => events.map(({ name }: any) => name))).toContain(
    'muster.message_released',
  );
  expect(JSON.stringify(spans)).not.toContain('Look twice');
  const last = spansIn(await exported(team.api, run_id, 'otlp', true)).findLast(({ kind }) => kind === 3);
  const roles = JSON.parse(last.values['gen_ai.input.messages']).map(({ role }: any) => role);
  expect(roles).toEqual(team.model.calls[2].body.messages.map(({ role }: any) => role));

  const [tags, attributes] = [new Set<string>(), [] as string[]];
  let text = '';
  new Parser({
    onopentagname: (name) => tags.add(name),
    onattribute: (name, value) => attributes.push(name === 'title' ? name : `${name}=${value}`),
    ontext: (piece) => (text += piece),
  }).end(await exported(team.api, run_id, 'html'));
  expect(['script', 'img', 'link', 'iframe'].filter((tag) => tags.has(tag))).toEqual([]);
  expect(attributes.filter((one) => /^(on|src|href)|url\(/.test(one))).toEqual([]);
  expect(attributes.join()).toContain("default-src 'none'");
  expect(text).toContain(HOSTILE.replace('\u001b', '\uFFFD'));
  expect(text).toContain('Edited by hand: Look twice');
});

test('no export holds a secret, not even one that the journal could not know of', async () => {
  const [referred, stored] = ['referred-"to"-value', 'in-the-keyring-only'];
  const pasted = [`sk-${'a1'.repeat(15)}`, `ghp_${'B2'.repeat(18)}`, 'url-password'];
  vi.stubEnv('MODEL_KEY', 'model-key-value');
  onTestFinished(() => void vi.unstubAllEnvs());
  const keyring = new Map<string, string>();
  const secretStore = {
    problem: () => undefined,
    names: () => [...keyring.keys()],
    get: (name: string) => keyring.get(name),
    set() {},
  };
  const said = `${referred} ${stored} model-key-value\n${pasted[0]}\n${pasted[1]} postgres://me:${pasted[2]}@db/x`;
  const agents = [{ id: 'pm', instructions: `${said} \${env:LATER}` }, PAIR.agents[1]];
  const team = await startTeam(
    { ...PAIR, agents, model: { api_key: '${env:MODEL_KEY}' } },
    delegating(said),
    {
      engine: { secretStore },
    },
  );
  const { run_id } = await team.run(said);
  keyring.set('OTHER', stored);
  vi.stubEnv('LATER', referred);

  const { api } = await team.openHost();
  for (const format of TRACE_FORMATS) {
    const text = await exported(api, run_id, format, true);
    expect(text).toContain('[secret]');
    for (const secret of ['referred-', stored, 'model-key-value', ...pasted])
      expect(text, format).not.toContain(secret);
  }
});

test('events import again, and a file that is wrong is refused with nothing stored', async () => {
  const team = await startTeam(PAIR, delegating('Fünf 🐝'));
  const run = await team.run();
  const text = await exported(team.api, run.run_id, 'events');
  const lines = text.trim().split('\n');
  const deep = `"content":{"a":${'['.repeat(2000)}${']'.repeat(2000)},`;
  for (const [wrong, cause] of [
    ['', 'empty'],
    [Buffer.from(`\uFEFF${text}`, 'utf16le').toString(), 'UTF-16'],
    [await exported(team.api, run.run_id, 'hiacp'), 'not a Muster trace'],
    [text.replace('"trace":{"version":2', '"trace":{"version":3'), 'format 3'],
    [lines.slice(0, -1).join('\n'), 'not whole'],
    [text.slice(0, -20), `Line ${lines.length} `],
    [lines.toSpliced(2, 1).join('\n'), 'event 3 should come here'],
    [text.replace('"step_started"', '"step_invented"'), 'knows no such event'],
    [text.replace(/"task_id":"\w+"/, '"task_id":"other"'), 'never opened'],
    [text.replace('"content":{', deep), 'nested too deep'],
  ])
    await expect(importTrace(team.api, inPieces(wrong)), cause).rejects.toThrow(cause);
  expect(await team.api.call('run.list', {})).toHaveLength(1);
  expect(await team.api.call('team.list', {})).toHaveLength(1);

  const copy = await importTrace(team.api, inPieces(`\uFEFF${text.replaceAll('\n', '\r\n')}`));
  expect(copy).toMatchObject({ status: 'completed', answer: 'Fünf 🐝', started_at: run.started_at });
  expect((await team.events(copy.run_id)).slice(1)).toEqual(run.events.slice(1));
  const again = await importTrace(team.api, inPieces(await exported(team.api, copy.run_id, 'events')));
  expect(again.team_path).toBe(copy.team_path);
});

test('an imported run runs nothing, although its file names a trusted team and an open approval', async () => {
  const team = await startTeam({ agents: [{ id: 'pm', skills: ['write_file'] }] }, ({ results }) =>
    results.length > 0 ? 'Done' : [call('write_file', { path: 'a.txt', content: 'A' })],
  );
  const original = await team.start();
  const [{ approval_id }] = await team.approvals(1);
  const copy = await importTrace(team.api, inPieces(await exported(team.api, original, 'events')));
  const { run_id } = copy;
  expect(copy).toMatchObject({
    status: 'cancelled',
    error: { message: expect.stringContaining('had not ended') },
  });
  expect(await team.api.call('team.open', { path: copy.team_path })).toMatchObject({ trusted: false });
  expect((await team.state(run_id)).start.workspace).not.toBe(team.workspace);

  await team.api.call('team.open', { path: copy.team_path, trust: true });
  await expect(team.api.call('run.resume', { run_id })).rejects.toThrow('only a record');
  await expect(team.api.call('run.interject', { run_id, text: 'Go on' })).rejects.toThrow('only a record');
  await expect(team.api.call('run.fork', { run_id, seq: 2 })).rejects.toThrow('only a record');
  expect(await team.approvals(1)).toMatchObject([{ run_id: original }]);
  await team.api.call('approval.respond', { approval_id, decision: 'allow-once' });
  expect((await team.finish(original)).answer).toBe('Done');
  expect(team.model.calls).toHaveLength(2);
});
