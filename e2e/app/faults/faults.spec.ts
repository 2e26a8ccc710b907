import { readFile, writeFile } from 'node:fs/promises';
import type { Page } from '@playwright/test';
import { expect, test } from '../../kit/app-driver';
import { quit } from '../../kit/app/launch';
import {
  answer,
  button,
  chat,
  field,
  lastTurn,
  node,
  send,
  shot,
  showTab,
  teamMenu,
} from '../../kit/app/steps';
import { SOLO } from '../../kit/app/teams';
import { ask, startModel } from '../../kit/scripted-model';

/** What the window hears when the user comes back to it. A bare X server has no focus to give. */
const refocus = (page: Page) => page.evaluate(() => window.dispatchEvent(new Event('focus')));

test('Ollama is down, then lacks the model: the window says which, and Retry works once it is mended', async ({
  driver,
}) => {
  const gone = await startModel(() => undefined);
  await gone.close();
  const { page } = await driver.launchWith({ ...SOLO, model: { name: 'wanted' } }, gone.url);
  await expect(chat(page).getByRole('status')).toContainText('ollama serve');
  await shot(page, 'ollama-down');

  const models: Record<string, string[]> = { other: ['completion'] };
  await driver.model(() => 'Here I am.', { port: gone.port, models });
  await button(page, 'Check again').click();
  await expect(chat(page).getByRole('status')).toContainText('ollama pull wanted');
  await send(page, 'Hello');
  await expect(lastTurn(page).getByRole('alert')).toContainText('ollama pull wanted');
  await expect(node(page, 'solo')).toContainText('Failed');
  await shot(page, 'model-missing');

  models.wanted = ['completion', 'tools'];
  await button(page, 'Retry').click();
  await expect(answer(page)).toHaveText('Here I am.');
  await expect(button(page, 'Check again')).toBeHidden();
});

test('a broken team file is named with its line, and never written over', async ({ driver }) => {
  const app = await driver.launchWith(SOLO);
  const good = await readFile(app.path, 'utf8');
  const broken = `${good}edges:\n  - { from: solo, to: nobody }\n`;
  await writeFile(app.path, broken);
  await refocus(app.page);
  await expect(app.page.getByRole('alert')).toContainText('Unknown agent "nobody"');
  await node(app.page, 'solo').click();
  await field(app.page, 'Name').fill('Edited meanwhile');
  await expect(field(app.page, 'Save state')).toHaveText('Not saved');
  await expect(app.page.getByRole('alert')).toContainText(/Unknown agent "nobody".*edits are still/s);
  await shot(app.page, 'broken-while-open');
  await quit(app);
  expect(await readFile(app.path, 'utf8')).toBe(broken);
  expect((await driver.savedTeams()).join()).toContain('Edited meanwhile');

  const { page } = await driver.launch();
  await expect(page.getByRole('alert')).toContainText(/outside\.team\.yaml\D+8\D.*Unknown agent "nobody"/s);
  await shot(page, 'broken');
  await writeFile(app.path, good);
  await refocus(page);
  await expect(node(page, 'solo')).toContainText('Does it all.');
});

test('a cut reply, a bad setting and a conflict are each named, and teams come and go', async ({
  driver,
}) => {
  const last = { message: { role: 'assistant', content: 'It began' }, done: true, done_reason: 'length' };
  const model = await driver.model(({ agent, results }) =>
    agent === 'solo' && results.length === 0
      ? [ask('worker', 'Tell it.')]
      : (response) => void response.end(`${JSON.stringify(last)}\n`),
  );
  const { page, path } = await driver.launchWith(
    { agents: [...SOLO.agents, { id: 'worker' }], edges: [{ from: 'solo', to: 'worker' }] },
    model.url,
  );

  await test.step('an answer or a teammate’s reply that stops at the token limit says so', async () => {
    await send(page, 'Tell a long story.');
    await expect(answer(page)).toHaveText('It began');
    await expect(lastTurn(page)).toContainText('solo: The reply stopped at the token limit');
    await expect(lastTurn(page).locator('.asked .shortened-mark')).toHaveText(/stopped at the token limit/);
    await shot(page, 'cut-off');
  });

  await test.step('an outside edit is picked up, and a conflict loses neither side', async () => {
    const original = await readFile(path, 'utf8');
    await writeFile(path, original.replace('Does it all.', 'Changed outside.'));
    await refocus(page);
    await expect(node(page, 'solo')).toContainText('Changed outside.');

    await node(page, 'solo').click();
    // While the file is broken, the window's edit cannot be saved before the other one is.
    await writeFile(path, `${original}: [`);
    await field(page, 'Name').fill('Mine');
    const theirs = original.replace('- id: solo', '- id: solo\n    name: Theirs');
    await writeFile(path, theirs);
    await expect(button(page, 'Keep mine')).toBeVisible();
    await expect(field(page, 'Save state')).toHaveText('Not saved');
    await shot(page, 'conflict');
    await button(page, 'Keep both').click();
    await expect(button(page, 'Team: Outside (my edits)')).toBeVisible();
    await expect(node(page, 'solo')).toContainText('Mine');
    expect(await readFile(path, 'utf8')).toBe(theirs);
  });

  await test.step('teams are made, renamed, switched and removed, and a bad setting is refused', async () => {
    await showTab(page, 'Team');
    await field(page, 'Calls at once').fill('0');
    await expect(page.getByRole('alert')).toHaveText('More than 0.');
    await field(page, 'Calls at once').fill('3');
    await shot(page, 'team');
    await teamMenu(page, 'New team');
    await expect(button(page, 'Team: Untitled team 2')).toBeVisible();
    await expect(node(page, 'solo')).toBeHidden();
    await teamMenu(page, 'Rename');
    await field(page, 'Name').fill('Second');
    await page.keyboard.press('Enter');
    await teamMenu(page, /my edits/);
    await expect(field(page, 'Calls at once')).toHaveValue('3');
    await teamMenu(page, /^Second/);
    await expect(button(page, 'Team: Second')).toBeVisible();
    await teamMenu(page, 'Remove');
    await button(page, 'Remove').click();
    await expect
      .poll(async () => (await driver.savedTeams().catch(String)).toString())
      .not.toContain('Second');
  });

  await test.step('the theme outlasts a reload', async () => {
    await button(page, 'Settings').click();
    await shot(page, 'settings');
    await field(page, 'Theme').selectOption('dark');
    await page.reload();
    await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
  });
});
