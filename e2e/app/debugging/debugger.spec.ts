import { type ElectronApplication, type Page, expect } from '@playwright/test';
import { CHANNEL } from '../../../src-main/hosts/electron/channels';
import { test } from '../../kit/app-driver';
import { answer, button, chat, field, lastTurn, node, rows, send, shot } from '../../kit/app/steps';
import { type Script, ask, call, gate } from '../../kit/scripted-model';

const TEAM = {
  agents: [
    { id: 'pm', name: 'Manager', description: 'Splits the work.' },
    { id: 'researcher', name: 'Researcher', description: 'Finds sources.' },
    { id: 'writer', name: 'Writer', description: 'Writes the report.', skills: ['write_file'] },
  ],
  edges: [
    { from: 'pm', to: 'researcher' },
    { from: 'pm', to: 'writer' },
  ],
};

const responses = (results: string[]) => results.map((text) => JSON.parse(text).response);
const heldCard = (page: Page) => page.getByRole('region', { name: 'Held message' });

/** The next such command is carried out at once, but the window gets its answer only on `release`. */
function holdAnswer(electron: ElectronApplication, command: string) {
  return electron.evaluateHandle(
    ({ BrowserWindow }, [channel, wanted]) => {
      const { ipc } = BrowserWindow.getAllWindows()[0]!.webContents;
      // Electron has no public way to read a handler.
      const handle = Object(ipc)._invokeHandlers.get(channel);
      let release!: () => void;
      const waits = [new Promise<void>((resolve) => (release = resolve))];
      ipc.removeHandler(channel);
      ipc.handle(channel, async (event, name, input) => {
        const wait = name === wanted && waits.pop();
        return (await Promise.all([handle(event, name, input), wait]))[0];
      });
      return { release };
    },
    [CHANNEL.invoke, command] as const,
  );
}

test('set a breakpoint, edit the message, fork and compare', async ({ driver }) => {
  const script: Script = ({ agent, task, results }) => {
    if (agent === 'researcher') return `Three sources on ${task.replace('Find sources on ', '')}`;
    if (agent === 'writer')
      return results.length > 0 ? 'Saved.' : [call('write_file', { path: 'report.md', content: task })];
    const [found] = responses(results);
    return (
      [[ask('researcher', 'Find sources on solar power.')], [ask('writer', `Write up: ${found}`)]][
        results.length
      ] ?? `The report is saved. ${found}`
    );
  };
  const model = await driver.model(script);
  const { page, electron } = await driver.launchWith(TEAM, model.url);

  await page.locator('.line-label').first().hover();
  await button(page, 'Breakpoint on pm → researcher').click();
  await expect(button(page, '1 breakpoint')).toBeVisible();
  await send(page, 'Write a report on clean energy.');

  const card = heldCard(page);
  await expect(card.getByLabel('Text', { exact: true })).toHaveValue('Find sources on solar power.');
  await expect(node(page, 'pm')).toContainText('Request held');
  await expect(page.locator('.held-packet')).toHaveAttribute('data-to', 'researcher');
  await card.getByLabel('Text', { exact: true }).fill('Find sources on wind power.');
  await shot(page, 'debugger-held');
  // The next message is held, and F5 is pressed for it, before the window hears the answer to this Continue.
  const late = await holdAnswer(electron, 'debug.continue');
  await card.getByRole('button', { name: 'Continue' }).click();
  await expect(card.getByLabel('Text', { exact: true })).toHaveValue('Three sources on wind power.');
  await page.keyboard.press('F5');
  await button(page, 'Allow once').click();
  await late.evaluate(({ release }) => release());
  await expect(answer(page)).toHaveText('The report is saved. Three sources on wind power.');
  await expect(lastTurn(page)).toContainText('By hand');

  await page.getByRole('button', { name: /^(\d+ breakpoints?|Breakpoints)$/ }).click();
  await shot(page, 'debugger-menu');
  await page.getByRole('menuitem', { name: 'Remove all' }).click();
  await page.getByRole('listbox', { name: 'Timeline' }).evaluate((list) => list.scrollTo(0, 0));
  await expect(rows(page, 'Edited by hand').first()).toBeAttached();
  await rows(page, 'asked', 'wind power').first().click();
  await button(page, 'Fork from here').click();
  const sheet = page.getByRole('dialog');
  await expect(sheet.getByRole('region', { name: 'Side effects' })).toContainText('report.md');
  await sheet.getByLabel('Text', { exact: true }).fill('Find sources on tidal power.');
  await shot(page, 'debugger-fork');
  const before = model.calls.length;
  await button(page, 'Fork').click();
  await button(page, 'Allow once').click();
  await expect(answer(page)).toHaveText('The report is saved. Three sources on tidal power.');
  expect(model.calls.length - before).toBe(before - 1);
  await shot(page, 'debugger-forked');

  await button(page, 'Compare').click();
  const first = sheet.getByRole('row').filter({ hasText: 'Diverges here' });
  await expect(first.locator('del')).toHaveText('wind');
  await expect(first.locator('ins')).toHaveText('tidal');
  await expect(sheet.getByRole('row', { name: /^Model calls/ })).toContainText('6 (1 reused)');
  await shot(page, 'debugger-compare');
  await page.keyboard.press('Escape');
  await button(page, 'Open the original').click();
  await expect(answer(page)).toContainText('wind power');
  await button(page, 'Compare with another run').click();
  await page.getByRole('menuitem', { name: /Its fork/ }).click();
  await expect(first).toBeVisible();
});

test('by keyboard, and across a restart: step, redirect, answer by hand and stop', async ({ driver }) => {
  const model = await driver.model(({ agent, task, results }) => {
    if (agent !== 'pm') return `${agent} did ${task}`;
    return results.length > 0
      ? responses(results).join(', ')
      : [ask('researcher', 'one'), ask('researcher', 'two')];
  });
  const first = await driver.launchWith(TEAM, model.url);
  await node(first.page, 'researcher').press('b');
  await send(first.page, 'Go');
  await expect(heldCard(first.page)).toContainText('1 of 2');
  await first.electron.close();

  const { page } = await driver.launch(model.url);
  const card = heldCard(page);
  await expect(button(page, 'Breakpoint on Researcher')).toHaveAttribute('aria-pressed', 'true');
  await expect(card).toContainText('1 of 2');
  await shot(page, 'debugger-restarted');
  await field(page, 'Send to').selectOption('Writer');
  await page.keyboard.press('F10');
  await expect(card.getByLabel('Text', { exact: true })).toHaveValue('two');
  await expect(card).toContainText('1 of 2');
  await card.getByRole('radio', { name: 'Answer by hand' }).check();
  await field(page, 'Answer').fill('mine');
  await button(page, 'Next held message').click();
  await button(page, 'Edit as JSON').click();
  await field(page, 'Content').fill('{');
  await expect(card.getByRole('button', { name: 'Continue' })).toBeDisabled();
  await field(page, 'Content').fill('{ "result": "writer did it" }');
  await shot(page, 'debugger-json');
  await page.keyboard.press('F5');
  await expect(answer(page)).toHaveText('writer did it, mine');

  await send(page, 'Again');
  await expect(card).toContainText('1 of 2');
  await chat(page).getByRole('button', { name: 'Stop' }).click();
  await expect(lastTurn(page)).toContainText('This run was stopped.');
  await expect(card).toBeHidden();
});

test('a run is paused as soon as it is sent, stepped, and its fork names the command that it ran', async ({
  driver,
}) => {
  const paused = gate();
  const model = await driver.model(async ({ results }) => {
    await paused.opened;
    return results.length > 0 ? 'Ran it.' : [call('run_command', { command: 'echo hello' })];
  });
  const { page } = await driver.launchWith({ agents: [{ id: 'solo', skills: ['run_command'] }] }, model.url);
  await send(page, 'Go');
  await page.keyboard.press('F6');
  await expect(heldCard(page)).toContainText('Paused');
  paused.open();
  await shot(page, 'debugger-paused');
  await page.keyboard.press('F10');
  await button(page, 'Allow once').click();
  await expect(heldCard(page).getByLabel('Text', { exact: true })).toHaveValue('Ran it.');
  await page.keyboard.press('F5');
  await expect(answer(page)).toHaveText('Ran it.');
  await rows(page, 'answered').last().click();
  await button(page, 'Fork from here').click();
  await expect(page.getByRole('region', { name: 'Side effects' })).toContainText('Run a command: echo hello');
});
