import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { ChatRequest, Provider } from '../../../src-main/models/provider';
import { resolveModel } from '../../../src-main/models/settings';
import { watchedCall } from '../../../src-main/models/watched-call';
import { startTeam } from '../../kit/engine-driver';
import { type ModelCall, ask, hang } from '../../kit/scripted-model';

async function* stopsHalfway(request: ModelCall) {
  yield 'Half an ans';
  await hang(request);
}

test.each([
  ['before its first word', hang],
  ['halfway', stopsHalfway],
])("a call that hangs %s gives up the server's only slot", async (_, worker) => {
  const team = await startTeam(
    {
      agents: ['pm', { id: 'worker', model: { max_silent_seconds: 0.5 } }],
      edges: ['pm>worker'],
      model: { concurrency: 1 },
    },
    (request) => (request.agent === 'pm' ? (request.results[0] ?? [ask('worker', 'Go')]) : worker(request)),
  );
  const { answer } = await team.run();
  expect(answer).toMatch(/wrote nothing for 0.5 seconds/);
  expect(answer).not.toContain('Half');
  await expect.poll(() => team.callsOf('worker').map(({ signal }) => signal.aborted)).not.toContain(false);
});

test('text and parts of a tool call each start the wait afresh', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let call!: ChatRequest;
  const chat = (request: ChatRequest) => sleep(2 ** 30, undefined, { signal: (call = request).signal });
  const request = { capabilities: { name: 'slow' }, signal: new AbortController().signal, onText() {} };
  const reply = watchedCall({ chat } as unknown as Provider, resolveModel({}), request as never);
  for (const write of [() => call.onText('text', 'Well'), () => call.onProgress!(), () => undefined]) {
    vi.advanceTimersByTime(899_000);
    expect(call.signal.aborted).toBe(false);
    write();
  }
  vi.advanceTimersByTime(2000);
  await expect(reply).rejects.toMatchObject({ problem: { code: 'model_silent' } });
});
