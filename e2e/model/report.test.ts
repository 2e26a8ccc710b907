// A team on a real Ollama server and a real model, which must bring back a fact that only a skill has.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { textOf } from '../../src-main/domain/messages';
import { textIn } from '../../src-main/domain/parts';
import { RunState } from '../../src-main/domain/run/run-state';
import { Message } from '../../src-main/protocol/hiacp';
import { cliDriver, jsonLines } from '../kit/cli-driver';
import { startOllama } from './ollama';

const REQUEST = 'What is the door code?';
/** Only the skill knows it. */
const CODE = '4417';
const SKILL = `export default {
  name: 'door_code', description: 'Gives the door code.', effect: 'read',
  parameters: { type: 'object', properties: {} },
  execute: () => 'The door code is ${CODE}.',
};`;

let ollama: Awaited<ReturnType<typeof startOllama>>;
beforeAll(async () => {
  ollama = await startOllama();
});
afterAll(() => ollama?.close());

function cliWithPorter() {
  const cli = cliDriver();
  const team = {
    version: 1,
    name: 'Front desk',
    lead: 'pm',
    model: { name: ollama.model, base_url: ollama.url, temperature: 0 },
    agents: [
      { id: 'pm', name: 'Project Manager', instructions: 'Begin your answer with "The door code is".' },
      { id: 'porter', name: 'Porter', description: 'Knows the door code.', skills: ['door_code'] },
    ],
    // A model of this size cannot tell when to ask.
    edges: [{ from: 'pm', to: 'porter', required: true }],
  };
  mkdirSync(join(cli.folder, 'skills'));
  cli.write('skills/door_code.js', SKILL);
  cli.write('team.yaml', stringify(team));
  return cli;
}

async function expectRealDelegation({ json, muster }: ReturnType<typeof cliDriver>) {
  const [run] = (await json('runs')).value;
  expect(run).toMatchObject({ status: 'completed', error: null, answer: expect.stringContaining(CODE) });

  const messages = jsonLines((await muster('trace', run.run_id)).stdout).map((line) => Message.parse(line));
  const state = RunState.from(jsonLines((await muster('trace', run.run_id, '--format', 'events')).stdout));
  expect(state.openTasks.size).toBe(0);
  const [task] = state.root!.children;
  expect(textOf(task!.reply!)).toContain(CODE);
  expect(messages).toEqual(expect.arrayContaining([task!.request, task!.reply]));
  // The answer is the text that the server generated for the lead.
  const { outcome } = [...state.root!.steps.values()].at(-1)!;
  if (outcome?.kind !== 'reply') throw new Error('The last step of the lead was no model reply.');
  expect(textIn(outcome.reply.parts)).toContain(CODE);
  const seconds = Math.round((run.ended_at - run.started_at) / 1000);
  console.log(
    `${ollama.model}: ${messages.length} messages, ${state.outputTokens} tokens written, ${seconds} s\n${run.answer}\n`,
  );
  return run;
}

test('the lead brings back what only its teammate’s skill knows', async () => {
  const cli = cliWithPorter();
  const { code, stdout, stderr } = await cli.muster('run', 'team.yaml', REQUEST);
  expect(code, stderr).toBe(0);
  expect(stdout).toBe(`${(await expectRealDelegation(cli)).answer}\n`);
});
