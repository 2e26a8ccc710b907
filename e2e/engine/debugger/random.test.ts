// The rules are tested at length in holds.test.ts. These have fewer cases, but real processes.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Intervention } from '../../../src-main/protocol/events/debug';
import type { RunEvent } from '../../../src-main/protocol/events/events';
import { type EngineDriver, startTeam } from '../../kit/engine-driver';
import { type Script, ask, call } from '../../kit/scripted-model';
import { fatesIn, responses } from './relay-team';

/** Two branches at once: one with a review and a revision, one with a handoff into a pipeline. */
const BRANCHING = {
  agents: ['lead', 'left', 'judge', 'right', 'taker', 'polish'],
  edges: ['lead>left', 'lead>right', 'left>judge:review', 'right>taker:handoff', 'taker>polish:next'],
};

const script: Script = ({ agent, task, results, prompt }) => {
  if (agent === 'lead')
    return results.length > 0 ? responses(results) : [ask('left', 'L'), ask('right', 'R')];
  if (agent === 'right' && results.length === 0) return [call('handoff', { target_agent_id: 'taker' })];
  if (agent === 'judge') return prompt.includes('mended') ? 'APPROVE' : 'REVISE it';
  return task.includes('sent your result back') ? 'mended' : agent;
};

const replies = (events: RunEvent[]) =>
  events.filter((event) => event.type === 'step_finished' && event.outcome.kind === 'reply').length;

/** Forks at each of these events, and gives the forks once they have ended. */
function forksAt(host: EngineDriver, run_id: string, points: RunEvent[]) {
  return Promise.all(
    points.map(async ({ seq }) => host.finish((await host.api.call('run.fork', { run_id, seq })).run_id)),
  );
}

test(
  'a fork from any event of a branching run reaches the same result, and repeats no model call',
  { timeout: 120_000 },
  async () => {
    const team = await startTeam(BRANCHING, script);
    await team.api.call('team.activate', { path: team.path });
    const origin = await team.run();
    expect(origin.answer).toBe('mended + polish');
    const calls = replies(origin.events);
    team.model.calls.length = 0;

    const forks = await forksAt(team, origin.run_id, origin.events);
    let due = 0;
    for (const fork of forks) {
      expect([fork.answer, replies(fork.events)]).toEqual([origin.answer, calls]);
      due += calls - replies(origin.events.slice(0, fork.forked_from!.seq));
      const { divergence } = await team.api.call('run.compare', { a: origin.run_id, b: fork.run_id });
      expect(divergence).toBeNull();
    }
    expect(team.model.calls).toHaveLength(due);
  },
);

const WISHES: Intervention[] = [
  { action: 'send' },
  { action: 'send' },
  { action: 'send', text: 'APPROVE' },
  { action: 'send', to: 'polish' },
  { action: 'answer', text: 'REVISE' },
  { action: 'drop' },
];

test(
  'with random interventions and kills, every request ends once, and so it does in forks of such a run',
  { timeout: 120_000 },
  async () => {
    const team = await startTeam(BRANCHING, script, {
      engine: { timings: { firstBackOffMs: 10, maxBackOffMs: 10 } },
    });
    await team.api.call('team.activate', { path: team.path });
    const breakpoints = BRANCHING.agents.slice(1).map((agent) => ({ agent }));
    const runs = [];
    for (const [index, rolls] of fc
      .sample(fc.infiniteStream(fc.nat(599)), { seed: 5, numRuns: 8, unbiased: true })
      .entries()) {
      const run_id = await team.start('Go', { breakpoints });
      for (let turn = 0; ; turn++) {
        await expect
          .poll(async () => team.state(run_id).then((now) => now.isHalted() || !!now.finished), {
            interval: 5,
          })
          .toBe(true);
        const holds = [...(await team.state(run_id)).openHolds];
        if (holds.length === 0) break;
        const roll = rolls.next().value;
        const { message } = holds[Math.floor(roll / 6) % holds.length].held;
        if (index % 4 === 0 && turn === 1) process.kill(await team.pidOf('lead'), 'SIGKILL');
        const wish = WISHES[roll % 6];
        const intervention = 'to' in wish && message.in_reply_to ? WISHES[0] : wish;
        await team.api.call(roll > 500 ? 'debug.step' : 'debug.release', {
          run_id,
          message_id: message.message_id,
          intervention,
        });
      }
      // `finish` itself asserts that every request in the trace has exactly one final reply.
      runs.push(await team.finish(run_id));
    }
    expect(runs.map(({ error }) => error?.code)).not.toContain('internal');
    expect(new Set(runs.flatMap(({ events }) => fatesIn(events))).size).toBeGreaterThanOrEqual(5);

    const { run_id, events } = runs.toSorted(
      (a, b) => fatesIn(b.events).length - fatesIn(a.events).length,
    )[0];
    const forks = await forksAt(
      team,
      run_id,
      events.filter(({ type }) => type.startsWith('message')),
    );
    expect(forks.map(({ error }) => error?.code)).not.toContain('internal');
    expect((await team.registry()).every(({ load }) => load === 0)).toBe(true);
  },
);
