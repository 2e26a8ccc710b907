import { expect, test, vi } from 'vitest';
import { moduleWith, replyWith, skillDriver } from '../../e2e/kit/skill-driver';
import { fail } from '../domain/problem';

test('each method of the context reaches the team, with its arguments', async () => {
  const message = { receiver_id: 'w', performative: 'INFORM', content: {} };
  const calls = {
    discover: ['math', { limit: 2 }],
    send: [message],
    sendAndWait: [message, 5],
    check: ['id'],
    broadcast: ['news', { a: 1 }],
    helpers: [[{ goal: 'g' }]],
    vote: [{ question: 'q', options: ['a', 'b'] }],
    readNotes: [],
    writeNote: ['k', 't'],
    askUser: ['q', ['yes']],
    model: ['p'],
  };
  const { run } = skillDriver({
    'skills/all.ts': moduleWith(
      'all',
      'return Promise.all(Object.entries(args).map(([name, list]) => context[name](...list)))',
    ),
  });
  const team = Object.fromEntries(Object.keys(calls).map((name) => [name, async (...args) => [name, args]]));
  expect(await run('all', calls, { team })).toEqual(Object.entries(calls));
  await expect(run('all', { send: [{ ...message, performative: 'SHOUT' }] }, { team })).rejects.toThrow(
    /send was called wrongly: message\.performative/,
  );
});

test("the team's problems reach the skill with their code, and keep it if uncaught", async () => {
  const { run } = skillDriver({
    'skills/asks.ts': moduleWith(
      'asks',
      `try { await context.model(''); } catch (e) { if (args.rethrow) throw e; return [e instanceof Error, e.code, e.message]; }`,
    ),
  });
  const team = { model: async () => fail('model_missing', 'No model.', { hint: 'Pull one.' }) };
  expect(await run('asks', {}, { team })).toEqual([true, 'model_missing', 'No model.']);
  await expect(run('asks', { rethrow: true }, { team })).rejects.toMatchObject({
    problem: { code: 'model_missing', hint: 'Pull one.' },
  });
});

test('a handle gives the result, and throws on a refusal or time-out', async () => {
  const { run } = skillDriver({
    'skills/lead.ts': moduleWith(
      'lead',
      `const w = context.agent('w'); return [await w.run({ n: 1 }, 9), await w.runSkill('add')];`,
    ),
  });
  const sendAndWait = vi.fn(async () => replyWith('INFORM', { result: 7 }));
  const team = { sendAndWait };
  expect(await run('lead', {}, { team })).toEqual([7, 7]);
  expect(sendAndWait.mock.calls).toMatchObject([
    [
      {
        receiver_id: 'w',
        performative: 'DELEGATE_TASK',
        content: { parameters: { task: { n: 1 } } },
        content_type: 'application/json',
      },
      9,
    ],
    [{ performative: 'REQUEST', content: { skill: 'add', parameters: {} } }, undefined],
  ]);
  sendAndWait.mockResolvedValueOnce(replyWith('REFUSE', { reason: 'Busy.' })).mockResolvedValueOnce(null);
  await expect(run('lead', {}, { team })).rejects.toMatchObject({
    problem: { code: 'refused', message: 'Busy.' },
  });
  await expect(run('lead', {}, { team })).rejects.toMatchObject({ problem: { code: 'timeout' } });
});

test('a handoff ends the call', async () => {
  const { run } = skillDriver({
    'skills/pass.ts': moduleWith(
      'pass',
      `await context.handoff('w', 'yours').catch(() => {}); return context.model('after');`,
    ),
  });
  const team = { handoff: vi.fn(async () => {}), model: vi.fn() };
  expect(await run('pass', {}, { team })).toBeNull();
  expect(team.handoff).toHaveBeenCalledWith('w', 'yours');
  expect(team.model).not.toHaveBeenCalled();
});

test('settings get their defaults and types, and a wrong one is named', async () => {
  const settings = `settings: { n: { type: 'number', default: 1, description: '' }, on: { type: 'boolean', description: '' },
    mode: { type: 'string', options: ['fast'], description: '' } },`;
  const { run, setup } = skillDriver({
    'skills/set.ts': moduleWith('set', 'return context.settings', settings),
  });
  expect(await run('set')).toEqual({ n: 1 });
  setup.settings = { set: { n: '5', on: 'false', mode: 'Fast' }, other: { key: 'not for set' } };
  expect(await run('set')).toEqual({ n: 5, on: false, mode: 'fast' });
  setup.settings = { set: { n: 'many' } };
  await expect(run('set')).rejects.toThrow('The setting n of set');
});

test('all but reading needs approval, and a preview can change nothing through its context', async () => {
  const { preview } = skillDriver({
    'skills/look.ts': moduleWith('look', ''),
    'skills/act.ts': moduleWith('act', '', `effect: undefined,`),
    'skills/eager.ts': moduleWith(
      'eager',
      '',
      `effect: 'idempotent', preview: (_, context) => context.shell.run('true'),`,
    ),
  });
  expect(await preview('look')).toBeUndefined();
  expect(await preview('act', { a: 1 })).toMatchObject({
    format: 'json',
    body: '{\n  "a": 1\n}',
    scope: 'every call of act, with any arguments',
  });
  await expect(preview('eager')).rejects.toThrow('cannot be used in a preview');
});
