import { expect, test } from 'vitest';
import { waitsForServer } from '../../src-main/domain/run/model-wait';
import { WorkClock } from '../../src-main/engine/runs/rules/clock';
import { startTeam } from '../kit/engine-driver';
import { modelService, refusal } from '../kit/servers/model-service';

const LOADING = refusal(503, 'Loading model', { type: 'unavailable_error' });

test.each([
  ['before it can list its models', '/v1/models', LOADING, 'wait'],
  ['for a call', '/v1/chat/completions', LOADING, 'm0'],
  ['with a delay in the body', '/v1/chat/completions', refusal(429, 'Please try again in 1s.'), 'm0'],
])(
  'a server that is busy %s is waited for, visibly and off the clock',
  async (_, where, answer, firstStep) => {
    let busy = true;
    const { settings } = await modelService({ provider: 'openai' }, ({ path, body }) => {
      if (busy && path === where) return answer;
      return body
        ? [{ choices: [{ delta: { content: 'Hi' }, finish_reason: 'stop' }] }]
        : { json: [{ id: 'm' }] };
    });
    const team = await startTeam(
      { agents: ['pm'], model: settings, limits: { max_rounds: 1, max_seconds: 600 } },
      () => undefined,
    );
    const run_id = await team.start();
    let state = await team.state(run_id);
    await expect
      .poll(async () => (state = await team.state(run_id)).root && waitsForServer(state.root!))
      .toBe(true);
    expect(new WorkClock(state).advance(9999, () => true, 0)).toBeUndefined();
    busy = false;
    const run = await team.finish(run_id);
    expect(run.answer).toBe('Hi');
    expect([...run.state.root!.steps.keys()][0]).toBe(firstStep);
    expect(waitsForServer(run.state.root!)).toBe(false);
  },
);

test('a busy server gets more tries than a broken one', async () => {
  let calls = 0;
  const { settings } = await modelService({ provider: 'openai' }, ({ body }) => {
    if (!body) return { json: [{ id: 'm' }] };
    if (++calls <= 9) return { ...refusal(429, 'Slow down'), headers: { 'retry-after-ms': '5' } };
    return calls === 10
      ? [{ choices: [{ delta: { content: 'Hi' }, finish_reason: 'stop' }] }]
      : refusal(500, 'Oops');
  });
  const team = await startTeam(
    { agents: ['pm'], model: settings, limits: { max_rounds: 1 } },
    () => undefined,
  );
  expect((await team.run()).answer).toBe('Hi');
  expect((await team.run()).error?.code).toBe('model_failed');
  expect(calls).toBe(14);
});
