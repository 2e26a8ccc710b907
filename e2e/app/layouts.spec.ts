import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { expect, test } from '../kit/app-driver';
import { expectAccessible } from '../kit/app/axe';
import { leaveHome, quit } from '../kit/app/launch';
import {
  answer,
  button,
  chat,
  command,
  field,
  lastTurn,
  node,
  rows,
  saveAs,
  send,
  shot,
} from '../kit/app/steps';
import { ask, call } from '../kit/scripted-model';

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
const KEY = `ghp_${'aB3d'.repeat(9)}`;
const TEAM = {
  name: 'Quarterly competitor research and reporting team',
  agents: [
    { id: 'lead', name: 'Lead' },
    { id: 'finder', name: 'Senior market intelligence researcher', skills: ['write_file'] },
  ],
  edges: ['lead>finder'],
};

const chats = (page: Page) => page.getByRole('navigation', { name: 'Chats' });
const press = (page: Page, keys: string) => page.keyboard.press(`ControlOrMeta+${keys}`);

test('chats are kept and worked in, in three layouts and from the home view', async ({ driver }) => {
  let answers = 0;
  const model = await driver.model(({ agent, task, results, prompt }) => {
    if (prompt.includes('Save it'))
      return (
        results.find((one) => one.includes('denied')) ?? [call('write_file', { path: 'a.txt', content: 'A' })]
      );
    if (agent === 'finder') return 'Über otters.';
    return results.length > 0 ? `Answer ${++answers} to: ${task}` : [ask('finder', 'Look it up.')];
  });
  const app = await driver.launchWith(TEAM, model.url);
  const { page } = app;
  const done = () => expect(lastTurn(page)).toHaveAttribute('data-status', 'completed');

  await test.step('Work has the chats, the conversation and the team', async () => {
    await press(page, '1');
    await send(page, `Tell me about Émile and ${KEY}`);
    await done();
    await expect(field(page, 'Team').getByRole('listitem')).toHaveText([
      /Lead.*Done/,
      /researcher.*Done.*Look it up/,
    ]);
    await command(page, 'Rename the chat');
    await field(page, 'Name').fill('Otters');
    await expectAccessible(page, { strict: true });
    await page.keyboard.press('Enter');
    await expect(field(page, 'Message')).toBeFocused();
    await expect(button(page, 'Chats: Otters')).toBeVisible();
    await button(page, 'Actions: Otters').press('Enter');
    await page.getByRole('menuitem', { name: 'Rename the chat' }).press('Enter');
    await field(page, 'Name').press('Escape');
    await expect(button(page, 'Actions: Otters')).toBeFocused();
    await page.keyboard.press('Enter');
    await page.getByRole('menuitem', { name: 'Pin the chat' }).press('Enter');
    await expect(field(page, 'Pinned')).toContainText('Otters');
    const file = join(driver.folder, 'chat.md');
    await saveAs(app, file, () => command(page, 'Export the chat'));
    expect(await readFile(file, 'utf8')).toMatch(
      /^# Otters\n[^]*Émile and \[secret\]\n\n## Lead\n\nAnswer 1/,
    );
  });

  await test.step('a message is edited, and an answer made again, as forks', async () => {
    await button(page, 'Edit the message').press('Enter');
    await field(page, 'Changed message').press('Escape');
    await expect(button(page, 'Edit the message')).toBeFocused();
    await page.keyboard.press('Enter');
    await field(page, 'Changed message').fill('Tell me about seals');
    await page.keyboard.press('Enter');
    await expect(answer(page)).toHaveText('Answer 2 to: Tell me about seals');
    await button(page, 'Answer again, in a fork').press('Enter');
    await expect(answer(page)).toHaveText('Answer 3 to: Tell me about seals');
    await expect(field(page, 'Recent').getByRole('listitem')).toHaveCount(2);
    await command(page, 'Delete the chat');
    await button(page, 'Delete').click();
    await expect(field(page, 'Recent').getByRole('listitem')).toHaveCount(1);
  });

  await test.step('each chat keeps its draft, files and addressee, and is found by its text', async () => {
    const picture = join(driver.folder, 'dot.png');
    await writeFile(picture, Buffer.from(PIXEL, 'base64'));
    await button(page, 'Talk to: Lead').click();
    await page.getByRole('menuitem', { name: /researcher/ }).click();
    await field(page, 'Message').fill('Save it');
    await chat(page).locator('input[type=file]').setInputFiles(picture);
    await expect(field(page, 'Files to send').locator('img')).toHaveJSProperty('naturalWidth', 1);
    await press(page, 'Shift+f');
    await expect(field(page, 'Search the chats')).toBeFocused();
    await page.keyboard.type('éMILE');
    await expect(chats(page).locator('mark')).toHaveText(['Émile']);
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await expect(answer(page)).toContainText('Answer 1');
    await expect(field(page, 'Message')).toHaveValue('');
    await expect(field(page, 'Files to send')).toBeHidden();
    await expect(button(page, 'Talk to: Lead')).toBeVisible();
    await field(page, 'Search the chats').fill('');
    await page.reload();
    await leaveHome(app);
    await expect(answer(page)).toContainText('Answer 1');
    await button(page, 'Start a chat').click();
    await expect(field(page, 'Message')).toHaveValue('Save it');
    await expect(field(page, 'Files to send').locator('img')).toHaveJSProperty('naturalWidth', 1);
    await button(page, 'Model: scripted').click();
    await expect(page.getByRole('menuitem', { name: 'scripted-plain' })).toBeVisible();
    await expectAccessible(page, { strict: true });
    await page.keyboard.press('Escape');
    await field(page, 'Message').press('Enter');
    await expect(chats(page).getByRole('button', { name: /^Save it.*Approval/ })).toBeVisible();
    await expect(lastTurn(page).locator('.thumbnail')).toHaveJSProperty('naturalWidth', 1);
    await expect(field(page, 'Files to send')).toBeHidden();
    await lastTurn(page).locator('.said-file').click();
    await expect(page.getByRole('dialog').locator('img')).toHaveJSProperty('naturalWidth', 1);
    await page.keyboard.press('Escape');
    await shot(page, 'layout-work');
    await expectAccessible(page, { strict: true });
  });

  await test.step('the one draft that the first release kept is not lost', async () => {
    await page.evaluate(() => localStorage.setItem('muster.draft', 'Half a thought'));
    await page.reload();
    await leaveHome(app);
    await expect(field(page, 'Message')).toHaveValue('Half a thought');
    await field(page, 'Message').fill('');
  });

  await test.step('the app opens on what waits, and remembers the layout', async () => {
    await quit(app);
    const { page: again } = await driver.launchToHome(model.url);
    await expect(field(again, 'Recent chats')).toContainText('Otters');
    await shot(again, 'home');
    await expectAccessible(again, { strict: true });
    await field(again, 'Waiting for you')
      .getByRole('button', { name: /^Save it/ })
      .press('Enter');
    await field(again, 'Reason to deny').fill('Call it b.txt');
    await again.keyboard.press('Enter');
    await expect(answer(again)).toContainText('The user did not allow this, and said: Call it b.txt');
    await expect(again.getByRole('button', { name: /^Talk to: Senior/ })).toBeVisible();
    await again.getByRole('button', { name: /^Model: / }).click();
    await again.getByRole('menuitem', { name: 'scripted-plain' }).click();
    await expect.poll(() => readFile(app.path, 'utf8')).toContain('name: scripted-plain');

    await chats(again)
      .getByRole('button', { name: /^Otters/ })
      .click();
    await press(again, '3');
    await rows(again, 'Lead asked Senior').click();
    await expect(node(again, 'lead')).toContainText('Waiting for Senior');
    await shot(again, 'layout-debug');
    await expectAccessible(again, { strict: true });
    await press(again, '2');
    await expect(button(again, 'End replay')).toBeHidden();
    await node(again, 'finder').click();
    await expect(field(again, 'Its skills')).toHaveText('Write a file');
    await shot(again, 'layout-build');
    await expectAccessible(again, { strict: true });
    await expect(field(again, 'Search the timeline')).toBeVisible();
    await press(again, 'j');
    await expect(field(again, 'Search the timeline')).toBeHidden();
  });
});
