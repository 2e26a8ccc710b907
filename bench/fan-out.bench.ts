// How long four one-second tasks take when a lead asks for them together. `npm run bench` prints the figure.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { startTeam } from '../e2e/kit/engine-driver';
import { ask } from '../e2e/kit/scripted-model';

const WORKERS = ['a', 'b', 'c', 'd'];
const RUNS = 11;

test('four one-second tasks, asked together', async () => {
  const sketch = {
    agents: ['lead', ...WORKERS],
    edges: WORKERS.map((id) => `lead>${id}`),
    model: { concurrency: 4 },
  };
  const team = await startTeam(sketch, ({ agent, results }) => {
    if (agent !== 'lead') return sleep(1000, 'Done');
    return results.length > 0 ? 'All done' : WORKERS.map((id) => ask(id, 'Work'));
  });
  await team.api.call('team.activate', { path: team.path });
  await team.run('Warm up');

  const times: number[] = [];
  while (times.length < RUNS) {
    const run = await team.run();
    expect(run.answer).toBe('All done');
    times.push(run.ended_at! - run.started_at);
  }
  times.sort((a, b) => a - b);
  console.log(
    `Whole run: median ${times[(RUNS - 1) / 2]} ms, range ${times[0]} to ${times.at(-1)} ms, ${RUNS} runs`,
  );
});
