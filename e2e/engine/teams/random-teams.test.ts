import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startTeam } from '../../kit/engine-driver';
import { IDS, randomEdges } from '../../kit/samples/random-team';
import { type Script, ask, call } from '../../kit/scripted-model';

const failing = (response: any) =>
  response.writeHead(400, { 'content-type': 'application/json' }).end('{"error":"boom"}');

// The rules are tested at length in rules.test.ts. This has fewer cases, but real processes that really die.
test(
  'with random teams, failures and kills, every request ends exactly once',
  { timeout: 240_000 },
  async () => {
    const agents = IDS.map((id) => ({ id, abilities: ['helpers', 'vote'] }));
    const killedOn = new Set<string>();
    const script: Script = async ({ agent, task, results }) => {
      const situation = JSON.stringify([agent, task, results.length]);
      const [roll, first, second] = createHash('sha256').update(situation).digest();
      const [one, other] = [first!, second!].map((byte) => IDS[byte % IDS.length]!);
      if (roll! % 7 === 0 && !killedOn.has(situation)) {
        killedOn.add(situation);
        const pid = (await team.registry()).find(({ agent_id }) => agent_id === agent)?.pid;
        if (pid) process.kill(pid, 'SIGKILL');
      }
      const moves = [
        [ask(one!, `${task}+`)],
        [ask(one!, `${task}a`), ask(other!, `${task}b`, { timeout: 0.1 })],
        [call('handoff', { target_agent_id: one })],
        [call('call_vote', { question: task, options: ['Approve', 'Revise'], voters: [one, other] })],
        [call('delegate_task', { goal: `${task}h` })],
        failing,
      ];
      return results.length < 2 && task.length < 400
        ? (moves[roll! % 9] ?? 'Approve')
        : ['Approve', 'Revise'][roll! % 2];
    };
    const team = await startTeam({ agents }, script, {
      engine: { timings: { firstBackOffMs: 10, maxBackOffMs: 10 } },
    });
    await team.api.call('team.activate', { path: team.path });

    const statuses = new Set<string>();
    for (const [index, edges] of fc.sample(randomEdges, { seed: 3, numRuns: 20 }).entries()) {
      team.writeTeam({ agents, edges, limits: { max_messages: 80, max_helpers: 2 } });
      // `run` itself asserts that every request in the trace has exactly one final reply.
      const run = await team.run(`Case ${index}`, { mcp_client: 'unattended' });
      statuses.add(run.status);
      expect(run.error?.code).not.toBe('internal');
      expect((await team.registry()).every(({ load }) => load === 0)).toBe(true);
    }
    expect(statuses).toEqual(new Set(['completed', 'failed']));
    expect(killedOn.size).toBeGreaterThan(3);
  },
);
