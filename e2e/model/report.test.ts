// A team on a real Ollama server and a real model, which must bring back a fact that only a skill has.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect as expectOnPage } from '@playwright/test';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { textOf } from '../../src-main/domain/messages';
import { textIn } from '../../src-main/domain/parts';
import { RunState } from '../../src-main/domain/run/run-state';
import { Message } from '../../src-main/protocol/hiacp';
import { launch } from '../kit/app/launch';
import { answer, lastTurn, send } from '../kit/app/steps';
import { cliDriver, jsonLines } from '../kit/cli-driver';
import { ROOT } from '../kit/paths';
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

test('from muster run', async () => {
  const cli = cliWithPorter();
  const { code, stdout, stderr } = await cli.muster('run', 'team.yaml', REQUEST);
  expect(code, stderr).toBe(0);
  expect(stdout).toBe(`${(await expectRealDelegation(cli)).answer}\n`);
});

test('from the window', async () => {
  const cli = cliWithPorter();
  const { electron, page, errors } = await launch(cli.home, ollama.url);
  onTestFinished(() => electron.close());
  // The window notes its own first team as the last one opened, so that has to happen first.
  await page.getByText('Saved', { exact: true }).waitFor();
  await page.evaluate(
    async (path) => {
      await (window as any).muster.invoke('team.open', { path, trust: true });
      await (window as any).muster.invoke('settings.set', { last_team: path });
    },
    join(cli.folder, 'team.yaml'),
  );
  await page.reload();
  await expectOnPage(page.locator('.react-flow__node')).toHaveCount(2, { timeout: 60_000 });

  await send(page, REQUEST);
  const turn = lastTurn(page);
  await expectOnPage(turn).toHaveAttribute('aria-busy', 'false', { timeout: 500_000 });
  await page.screenshot({ path: join(ROOT, 'test-results', 'real-model.png') });

  await expectRealDelegation(cli);
  await expectOnPage(answer(page)).toContainText(CODE);
  await expectOnPage(turn.getByRole('list', { name: 'Asked by Project Manager' })).toContainText('Porter');
  await expectOnPage(page.getByRole('listbox', { name: 'Timeline' })).toContainText('answered');
  expect(errors).toEqual([]);
});
