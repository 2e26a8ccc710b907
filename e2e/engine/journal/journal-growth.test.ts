import { expect, test } from 'vitest';
import { startTeam } from '../../kit/engine-driver';
import { ask } from '../../kit/scripted-model';

const ROUNDS = 24;

test.for(['native', 'constrained'])(
  'a late model call takes no more of the journal than an early one, though its prompt is far longer: %s',
  async (tool_mode) => {
    const team = await startTeam(
      {
        agents: ['lead', 'worker'],
        edges: ['lead>worker'],
        model: { tool_mode, context_tokens: 32_000 },
        limits: { max_rounds: ROUNDS + 2 },
      },
      ({ agent, task, results }) => {
        if (agent === 'worker') return `${task.split('\n').at(-1)} `.repeat(60);
        return results.length < ROUNDS ? [ask('worker', `Look at item ${results.length}.`)] : 'Done.';
      },
    );
    const { answer, events, state } = await team.run();
    expect(answer).toBe('Done.');

    const stored = events
      .filter((event) => event.type === 'step_started' && event.input.kind === 'model')
      .filter((event) => 'task_id' in event && event.task_id === state.root?.id)
      .map((event) => JSON.stringify(event).length);
    const sent = team.callsOf('lead').map(({ prompt }) => prompt.length);
    expect(sent[ROUNDS - 1]).toBeGreaterThan(5 * sent[2]);
    expect(Math.max(...stored.slice(3, ROUNDS))).toBeLessThan(1.2 * stored[2]);
  },
);
