// A new user who has a GGUF file and nothing else gets a team's answer in the window.
import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect as expectOnPage } from '@playwright/test';
import { expect, onTestFinished, test } from 'vitest';
import { RunState } from '../../src-main/domain/run/run-state';
import { startElectron } from '../kit/app/launch';
import {
  answer,
  button,
  dragAgent,
  field,
  lastTurn,
  selectEdge,
  send,
  shot,
  showTab,
  wire,
} from '../kit/app/steps';
import { cliDriver, jsonLines } from '../kit/cli-driver';
import { ROOT } from '../kit/paths';
import { deadAddress } from '../kit/servers/loopback';
import { ggufOfTestModel } from './ollama';

const WAIT = { timeout: 60_000 };

test('from a GGUF file to a team’s answer', async () => {
  const cli = cliDriver();
  const file = join(cli.folder, 'my model.gguf');
  symlinkSync(await ggufOfTestModel(), file);
  const nowhere = await deadAddress();
  const env = { MUSTER_HOME: cli.home, OLLAMA_HOST: nowhere, HF_ENDPOINT: nowhere, MUSTER_THREADS: '1' };
  const { electron, page, errors } = await startElectron([ROOT], env);
  onTestFinished(() => electron.close());

  const chooser = page.waitForEvent('filechooser', WAIT);
  await button(page, 'Use a GGUF file').click(WAIT);
  await (await chooser).setFiles(file);
  await expectOnPage(page.getByText('Your team needs a model')).toBeHidden(WAIT);

  // A tiny model rambles, and cannot tell when to ask.
  await button(page, 'Settings').click();
  await showTab(page, 'Models');
  await page.getByText('Embeddings and tuning').click();
  await field(page, 'Tokens in a reply').fill('200');
  await field(page, 'Temperature').fill('0');
  await page.keyboard.press('Escape');
  await dragAgent(page, 'Project Manager', 140, 250);
  await dragAgent(page, 'Writer', 490, 250);
  await wire(page, 'pm', 'writer');
  await selectEdge(page, 'delegate edge from Project Manager to Writer');
  await page.getByRole('checkbox', { name: /^Required/ }).check();

  await send(page, 'What is the capital of France?');
  await expectOnPage(lastTurn(page)).toHaveAttribute('aria-busy', 'false', { timeout: 500_000 });
  await shot(page, 'first-answer');

  // Under Electron, a model of a useful size would end its process.
  if (process.platform === 'linux') {
    const own = execFileSync('ps', [
      '-ww',
      '-o',
      'args=',
      '--ppid',
      String(await electron.evaluate(() => process.pid)),
    ]);
    expect(String(own)).toMatch(/^node .*model-worker/m);
  }

  const [run] = (await cli.json('runs')).value;
  expect(run).toMatchObject({ status: 'completed', answer: expect.stringContaining('Paris') });
  const state = RunState.from(
    jsonLines((await cli.muster('trace', run.run_id, '--format', 'events')).stdout),
  );
  const [asked] = state.root!.children;
  expect(asked).toMatchObject({ agentId: 'writer', reply: { performative: 'INFORM' } });
  expect([...asked.steps.values()].at(-1)).toMatchObject({
    input: { model: file },
    outcome: { kind: 'reply' },
  });
  await expectOnPage(answer(page)).toContainText('Paris');
  await expectOnPage(lastTurn(page).getByRole('list', { name: 'Asked by Project Manager' })).toContainText(
    'Writer',
  );
  expect(errors).toEqual([]);
});
