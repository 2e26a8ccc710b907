import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '../kit/app-driver';
import { answer, button, field, lastTurn, node, send, shot, showTab, teamMenu } from '../kit/app/steps';
import { ask, gate } from '../kit/scripted-model';

test('with no model, a first launch answers from the docs and from a folder, and the check-up names the mend', async ({
  driver,
}) => {
  const model = await driver.model(() => undefined, { models: {} });
  const { page, electron } = await driver.launch(model.url);
  await expect(button(page, 'No model yet? Ask the docs')).toBeVisible();
  await shot(page, 'first-launch');
  await button(page, 'Settings').click();
  await showTab(page, 'Check-up');
  await button(page, 'Run the check-up').click();
  await expect(page.getByText(/1 check failed/)).toBeVisible({ timeout: 60_000 });
  await expect(page.getByRole('list', { name: 'Agents' })).toContainText('An agent started');
  await expect(page.getByRole('list', { name: 'Models' })).toContainText('has no chat model');
  await shot(page, 'check-up');
  await button(page, 'Close').click();

  await button(page, 'No model yet? Ask the docs').click();
  await expect(node(page, 'finder')).toContainText('Online');
  await shot(page, 'ask-empty');
  await button(page, 'How do I add an MCP server?').click();
  await expect(answer(page).locator('blockquote').first()).toContainText('MCP', { ignoreCase: true });
  await expect(answer(page)).toContainText('No model wrote this');
  await expect(lastTurn(page).getByRole('list', { name: 'Asked by Librarian' })).toContainText('Quoter');
  await shot(page, 'ask-answer');

  const notes = join(driver.folder, 'notes');
  await teamMenu(page, 'Ask a folder');
  await field(page, 'Folder').fill(notes);
  await button(page, 'Open').click();
  await expect(page.getByRole('dialog')).toContainText('There is no folder');
  await shot(page, 'ask-folder');
  await mkdir(notes);
  await writeFile(join(notes, 'home.md'), '# Boiler\n\nReset it with the <b>red</b> button.');
  await electron.evaluate(({ dialog }, path) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [path] });
  }, notes);
  await field(page, 'Folder').clear();
  await button(page, 'Choose a folder').click();
  await expect(field(page, 'Folder')).toHaveValue(notes);
  await button(page, 'Open').click();
  await expect(page.getByRole('heading', { name: 'Ask this folder' })).toBeVisible();
  await send(page, 'How do I reset the boiler?');
  await expect(answer(page)).toContainText('1. home.md · Boiler · line 3');
  await expect(answer(page).locator('blockquote')).toHaveText('Reset it with the <b>red</b> button.');
});

test('the window says who waits for what, what was thought and shortened, and what it cost', async ({
  driver,
}) => {
  const release = gate();
  const long = `START ${'word '.repeat(8000)}NEEDLE ${'word '.repeat(8000)}END`;
  const model = await driver.model(async ({ agent, results }) => {
    if (agent === 'lead')
      return results.length === 0 ? [ask('reader', 'Read'), ask('counter', 'Count')] : 'All done.';
    await release.opened;
    return agent === 'reader' ? long : '<think>One, two.</think>Two.';
  });
  const team = {
    model: { concurrency: 1, context_tokens: 4096, price: { input: 0, output: 1000 } },
    agents: [{ id: 'lead' }, { id: 'reader' }, { id: 'counter' }],
    edges: ['reader', 'counter'].map((to) => ({ from: 'lead', to })),
  };
  const { page } = await driver.launchWith(team, model.url);
  await send(page, 'Go.');
  for (const place of [page.locator('.canvas'), lastTurn(page)]) {
    await expect(place).toContainText('Waiting for a model slot');
    await expect(place).toContainText(/Waiting for the server, \d+ s/);
  }
  await shot(page, 'waiting');
  release.open();
  await expect(answer(page)).toHaveText('All done.');

  await lastTurn(page).locator('summary', { hasText: 'counter' }).click();
  await expect(lastTurn(page).getByText('One, two.')).toBeHidden();
  await lastTurn(page).getByText('Thinking').click();
  await expect(lastTurn(page).getByText('One, two.')).toBeVisible();
  await lastTurn(page).getByText('Shortened to fit the context').click();
  await lastTurn(page)
    .getByRole('button', { name: /tokens · \$0\.04/ })
    .click();
  await expect(page.getByRole('dialog').getByRole('row', { name: /^lead 2 / })).toContainText('$0.02');
  await shot(page, 'usage');
  await page.keyboard.press('Escape');
  await button(page, 'The answer of reader, in full').click();
  await expect(page.getByRole('dialog')).toContainText('NEEDLE');
  await shot(page, 'full-text');
});
