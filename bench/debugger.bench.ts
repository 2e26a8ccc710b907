// Comparing and forking a run of 100,000 messages, and how long each holds up the host's main thread.
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { startTeam } from '../e2e/kit/engine-driver';
import { longRun } from '../e2e/kit/samples/long-run';
import { openStore } from '../src-main/journal/store';

const MESSAGES = 100_000;

async function timed<T>(name: string, work: () => Promise<T>): Promise<T> {
  const delay = monitorEventLoopDelay({ resolution: 5 });
  delay.enable();
  await sleep(20);
  const began = performance.now();
  const result = await work();
  const ms = performance.now() - began;
  await sleep(20);
  delay.disable();
  console.log(
    `${name}: ${Math.round(ms)} ms; longest stall of the main thread ${Math.round(delay.max / 1e6)} ms`,
  );
  return result;
}

test('a run of 100,000 messages', { timeout: 300_000 }, async () => {
  const { api, home, path, workspace } = await startTeam({ agents: ['lead'] }, () => undefined);
  const store = openStore(home);
  for (const id of ['a', 'b']) {
    const events = [...longRun(id, path, MESSAGES, (seq) => seq)];
    Object.assign(events[0], { workspace });
    store.journal.append(id, events);
  }
  store.close();
  const { last_seq } = await api.call('run.get', { run_id: 'a' });
  const finalAnswer = { run_id: 'a', seq: last_seq - 1 };

  const { differences } = await timed('Compare two', () => api.call('run.compare', { a: 'a', b: 'b' }));
  expect(differences).toBe(1);
  await timed('Preview a fork', () => api.call('run.fork_preview', finalAnswer));
  const fork = await timed('Fork at the end', () => api.call('run.fork', finalAnswer));
  expect(fork.answer).toBe('All done.');
});
