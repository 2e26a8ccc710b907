// Twenty agents stand in a ring. Each asks the next for its status and waits for the reply, again and again. In Muster
// a skill does the asking, from its own child process, and the engine checks and stores each request and each reply.
//
// The relay reads, checks and stores nothing. In the engine's profile, ZeroMQ and briefs take the most, and the commit
// little. Running skills inside agents would save a hop, and cost their isolation.
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { addRow, interleaved } from './measure';
import { childrenOf, printCost } from './processes';
import { helperProcess, servedTeam } from './served';

const AGENTS = Array.from({ length: 20 }, (_, at) => `a${at}`);
const REQUESTS = 250;
const MESSAGES = 2 * REQUESTS * AGENTS.length;

const SKILLS = `import { defineSkill } from 'muster/skill';
const AGENTS = ${JSON.stringify(AGENTS)};
const common = { description: 'For the benchmark.', effect: 'read', parameters: { type: 'object', properties: { task: { type: 'string' } } } };
async function askNext(_, context) {
  const receiver_id = AGENTS[(AGENTS.indexOf(context.agentId) + 1) % AGENTS.length];
  let answered = 0;
  for (let count = 0; count < ${REQUESTS}; count++) {
    const reply = await context.sendAndWait({ receiver_id, performative: 'QUERY_REF', content: { query: 'status' } });
    if (reply.content.result === 'online') answered += 1;
  }
  return answered;
}
export const ask_next = defineSkill({ ...common, name: 'ask_next', execute: askNext });
export const begin = defineSkill({ ...common, name: 'begin', async execute(given, context) {
  const others = AGENTS.slice(1).map((id) => context.agent(id).runSkill('ask_next', {}));
  return (await Promise.all([askNext(given, context), ...others])).reduce((sum, one) => sum + one);
} });`;

test('messages a second', async () => {
  const [lead, ...others] = AGENTS;
  const team = await servedTeam(
    {
      agents: [{ id: lead, coordinator: 'begin' }, ...others.map((id) => ({ id, skills: ['ask_next'] }))],
      edges: others.flatMap((id, at) => [`${lead}>${id}`, `${id}>${others[at + 1] ?? lead}`]),
      limits: { max_messages: 2 * MESSAGES },
    },
    { 'skills/ring.ts': SKILLS },
  );
  const relay = helperProcess('bare/relay.mjs', String(AGENTS.length));
  async function relayRate(): Promise<number> {
    relay.send(REQUESTS);
    const [ms] = await once(relay, 'message');
    return (1000 * MESSAGES) / ms;
  }

  const rate = await interleaved(
    {
      async muster() {
        const { answer, ms } = await team.run('Go');
        expect(Number(answer)).toBe(MESSAGES / 2);
        return (1000 * MESSAGES) / ms;
      },
      relay: relayRate,
    },
    { warmUp: 2, rounds: 5 },
  );
  await printCost('a message', team.processes(), MESSAGES, () => team.run('Go'));
  await printCost('a bare one', { relay: [relay.pid!], ring: childrenOf(relay.pid!) }, MESSAGES, relayRate);
  const ratio = rate.muster / rate.relay;
  const shown = (value: number) => Math.round(value).toLocaleString('en');
  addRow({
    measure: 'Journaled messages a second, 20 agents',
    muster: shown(rate.muster),
    against: `Bare ZeroMQ relay: ${shown(rate.relay)}`,
    ratio,
    target: 'at least 0.5',
    met: ratio >= 0.5,
  });
});
