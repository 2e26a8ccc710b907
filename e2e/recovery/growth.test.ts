// Each prompt holds all that came before, so a journal that stored prompts whole would grow with the square.
import { expect, test } from 'vitest';
import type { RunEvent } from '../../src-main/protocol/events/events';
import { startTeam } from '../kit/engine-driver';
import { ask } from '../kit/scripted-model';

const STEPS = 45;
const textOn = (topic: string) => `On ${topic}: ${'some words '.repeat(80)}`;
const bytesOf = (events: RunEvent[]) => JSON.stringify(events).length;
const sum = (sizes: number[]) => sizes.reduce((total, size) => total + size);

/** How the last third compares with the one before. It is 1 for linear growth, and 5/3 for quadratic. */
const growthOf = (sizes: number[]) => sum(sizes.slice(-STEPS / 3)) / sum(sizes.slice(STEPS / 3, -STEPS / 3));

test('the journal grows linearly with the turns of a chat', async () => {
  const team = await startTeam({ agents: ['pm'], model: { context_tokens: 100_000 } }, ({ task }) =>
    textOn(task),
  );
  await team.api.call('team.activate', { path: team.path });
  const sizes: number[] = [];
  while (sizes.length < STEPS)
    sizes.push(bytesOf((await team.run(`turn ${sizes.length}`, { chat_id: 'chat' })).events));
  expect(growthOf(team.model.calls.map(({ prompt }) => prompt.length))).toBeGreaterThan(1.6);
  expect(growthOf(sizes)).toBeLessThan(1.02);
});

test.each([100_000, 8192])(
  'and with the rounds of one task, in a context of %i tokens',
  async (context_tokens) => {
    let rounds = 0;
    const team = await startTeam(
      {
        agents: ['pm', 'worker'],
        edges: ['pm>worker'],
        model: { context_tokens },
        limits: { max_rounds: 100, max_tokens: 1e7 },
      },
      ({ agent, task }) =>
        agent === 'worker' ? textOn(task) : rounds < STEPS ? [ask('worker', `part ${rounds++}`)] : 'Done',
    );
    const { events, answer, state } = await team.run();
    expect(answer).toBe('Done');
    const starts = [...state.root!.steps.values()]
      .filter(({ input }) => input?.kind === 'model')
      .map(({ seq }) => seq - 1);
    const sizes = starts.slice(1).map((end, at) => bytesOf(events.slice(starts[at], end)));
    expect(growthOf(sizes)).toBeLessThan(1.2);
  },
);
