// A four-agent team on a real Ollama server and a real model. A tiny model writes poorly, so only structure is checked.
import { join } from 'node:path';
import { expect as expectOnPage } from '@playwright/test';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { textIn } from '../../src-main/domain/parts';
import { Message, textOf } from '../../src-main/protocol/hiacp';
import { RunState } from '../../src-main/protocol/run-state';
import { launch } from '../app/support/launch';
import { answer, lastTurn, send } from '../app/support/steps';
import { ROOT, createDesk, jsonLines } from '../cli/support';
import { startOllama } from './ollama';

const REQUEST = 'Research what LangChain is, write a small Python example, and put both in a report.';
const WORKERS = [
  {
    id: 'researcher',
    name: 'Researcher',
    description: 'Finds the facts.',
    instructions: 'List the key facts.',
  },
  {
    id: 'coder',
    name: 'Coder',
    description: 'Writes code.',
    instructions: 'Write one short Python example.',
  },
  { id: 'writer', name: 'Writer', description: 'Writes the report.', instructions: 'Write a short report.' },
];

let ollama: Awaited<ReturnType<typeof startOllama>>;
beforeAll(async () => {
  ollama = await startOllama();
});
afterAll(() => ollama?.close());

function deskWithTeam() {
  const desk = createDesk();
  const team = {
    version: 1,
    name: 'Research and code',
    lead: 'pm',
    model: { name: ollama.model, base_url: ollama.url, seed: 7, temperature: 0.3, max_reply_tokens: 200 },
    // A tiny lead never chooses to stop asking. After these rounds it must answer.
    limits: { max_rounds: 4 },
    agents: [
      { id: 'pm', name: 'Project Manager', instructions: 'Ask each teammate once, then give the report.' },
      ...WORKERS,
    ],
    edges: WORKERS.map(({ id }) => ({ from: 'pm', to: id, required: true, share_context: true })),
  };
  desk.write('team.yaml', stringify(team));
  return desk;
}

async function expectRealDelegation({ json, muster }: ReturnType<typeof createDesk>) {
  const [run] = (await json('runs')).value;
  expect(run).toMatchObject({ status: 'completed', error: null, answer: expect.stringMatching(/\S/) });

  const messages = jsonLines((await muster('trace', run.run_id)).stdout).map((line) => Message.parse(line));
  const state = RunState.from(jsonLines((await muster('trace', run.run_id, '--format', 'events')).stdout));
  expect(state.openTasks.size).toBe(0);
  for (const { id } of WORKERS) {
    const task = state.root!.children.find(
      (child) => child.agentId === id && child.reply?.performative === 'INFORM',
    );
    expect(task?.request, id).toMatchObject({ performative: 'DELEGATE_TASK', sender_id: 'pm' });
    expect(messages).toEqual(expect.arrayContaining([task!.request, task!.reply]));
    // The worker's reply is the text that the server generated for it.
    const { outcome } = [...task!.steps.values()].at(-1)!;
    if (outcome?.kind !== 'reply') throw new Error(`The last step of ${id} was no model reply.`);
    expect(outcome.reply.output_tokens).toBeGreaterThan(0);
    expect(textOf(task!.reply!)).toContain(textIn(outcome.reply.parts).trim());
  }
  const seconds = Math.round((run.ended_at - run.started_at) / 1000);
  console.log(
    `${ollama.model}: ${messages.length} messages, ${state.outputTokens} tokens written, ${seconds} s\n${run.answer}\n`,
  );
  return run;
}

test('from muster run', async () => {
  const desk = deskWithTeam();
  const { code, stdout, stderr } = await desk.muster('run', 'team.yaml', REQUEST);
  expect(code, stderr).toBe(0);
  expect(stdout).toBe(`${(await expectRealDelegation(desk)).answer}\n`);
});

test('from the window', async () => {
  const desk = deskWithTeam();
  const { electron, page, errors } = await launch(desk.home, ollama.url);
  onTestFinished(() => electron.close());
  // The window notes its own first team as the last one opened, so that has to happen first.
  await page.getByText('Saved', { exact: true }).waitFor();
  await page.evaluate(
    async (path) => {
      await (window as any).muster.invoke('team.open', { path, trust: true });
      await (window as any).muster.invoke('settings.set', { last_team: path });
    },
    join(desk.folder, 'team.yaml'),
  );
  await page.reload();
  await expectOnPage(page.locator('.react-flow__node')).toHaveCount(4, { timeout: 60_000 });

  await send(page, REQUEST);
  const turn = lastTurn(page);
  await expectOnPage(turn).toHaveAttribute('aria-busy', 'false', { timeout: 500_000 });
  await page.screenshot({ path: join(ROOT, 'test-results', 'real-model.png') });

  await expectRealDelegation(desk);
  await expectOnPage(answer(page)).not.toBeEmpty();
  for (const { name } of WORKERS) {
    await expectOnPage(turn.getByRole('list', { name: 'Asked by Project Manager' })).toContainText(name);
  }
  await expectOnPage(page.getByRole('listbox', { name: 'Timeline' })).toContainText('INFORM');
  expect(errors).toEqual([]);
});
