// One delegation is a model call by the lead and then one by the worker. A run makes ten in a row, and its whole time,
// with its start and the lead's last call, is divided by ten. Muster streams each reply; the peers do not, which is
// their faster way. OpenAI's SDK is also timed while it streams.
//
// The model server answers at once, and a client watches. In a profile the agents take twice the engine's time, most of
// it in the AI SDK's web streams, ZeroMQ's sends and the HTTP client. A task and its first model call cannot cross
// together: the engine must first see where that call goes, for local-only text, and give it a slot.
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { tempFolder } from '../../e2e/kit/temporary';
import { LEAD, PROMPT, WORKER } from '../peers/contender.mjs';
import { addRow, interleaved } from './measure';
import { printCost } from './processes';
import { helperProcess, servedTeam } from './served';

const PARTS = 10;
const COSTED_RUNS = 20;
const ANSWER = String(Array.from({ length: PARTS }, (_, at) => `Done: part ${at + 1}`));

function perDelegation({ answer, ms }: { answer: string; ms: number }): number {
  expect(answer).toBe(ANSWER);
  return ms / PARTS;
}

test('time per delegation', async () => {
  const model = helperProcess('instant-model.mjs', String(PARTS));
  const [base_url] = await once(model, 'message');
  const peer = (name: string, ...more: string[]) => {
    const child = helperProcess(`../peers/${name}.mjs`, base_url, tempFolder(), ...more);
    return async () => {
      child.send('run');
      return perDelegation((await once(child, 'message'))[0]);
    };
  };
  const team = await servedTeam({
    agents: [
      { id: 'lead', instructions: LEAD },
      { id: 'worker', instructions: WORKER, description: 'Works on one part.' },
    ],
    edges: ['lead>worker'],
    model: { provider: 'openai', name: 'instant', base_url },
  });

  const ms = await interleaved(
    {
      muster: async () => perDelegation(await team.run(PROMPT)),
      floor: peer('fetch'),
      openai: peer('openai-agents'),
      streaming: peer('openai-agents', 'stream'),
      langgraph: peer('langgraph'),
    },
    { warmUp: 20, rounds: 60 },
  );
  console.log(`A bare fetch loop takes ${ms.floor.toFixed(2)} ms.`);
  const groups = { ...team.processes(), 'model server': [model.pid!] };
  await printCost('a delegation', groups, COSTED_RUNS * PARTS, async () => {
    for (let count = 0; count < COSTED_RUNS; count++) await team.run(PROMPT);
  });
  for (const [name, theirs, most] of [
    ['OpenAI Agents JS', ms.openai, 1],
    ['OpenAI Agents JS, streaming', ms.streaming, 1],
    ['LangGraph JS with SQLite', ms.langgraph, 0.4],
  ] as const) {
    const ratio = ms.muster / theirs;
    addRow({
      measure: 'Time per delegation',
      muster: `${ms.muster.toFixed(2)} ms`,
      against: `${name}: ${theirs.toFixed(2)} ms`,
      ratio,
      target: `at most ${most}`,
      met: ratio <= most,
    });
  }
});
