import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { ask, call } from '../kit/scripted-model';
import { quit } from '../kit/app/launch';
import { answer, button, field, lastTurn, node, saveAs, send, shot, showTab, unfold } from '../kit/app/steps';
import { expect, test } from '../kit/app-driver';

const card = (page: Page, title: string) => page.getByRole('region', { name: `Approval: ${title}` });
const choose = (page: Page, title: string, name: string) =>
  card(page, title).getByRole('button', { name }).click();
const calls = (page: Page) => lastTurn(page).locator('.skill-call summary');

const MODULE = 'export function add(a, b) {\n  return a - b;\n}\n';
const TEST = `import assert from 'node:assert';
import test from 'node:test';
import { add } from './add.mjs';

test('adds', () => assert.equal(add(2, 3), 5));
`;

test('the Coder writes a module and its test, sees it fail and mends it; a permission is revoked', async ({
  driver,
}) => {
  const model = await driver.model(({ agent, task, results }) => {
    if (agent === 'pm') return results[0] ? JSON.parse(results[0]).response : [ask('coder', task)];
    if (task.includes('notes'))
      return results[0] ?? [call('write_file', { path: 'notes.md', content: 'Hi' })];
    const passed = (at: number) => results[at] && JSON.parse(results[at]).passed;
    return [
      [call('write_file', { path: 'add.mjs', content: MODULE })],
      [call('write_file', { path: 'add.test.mjs', content: TEST })],
      [call('run_test')],
      [call('edit_file', { path: 'add.mjs', old_text: 'a - b', new_text: 'a + b' })],
      [call('run_test')],
      `Passed at first: ${passed(2)}. Passed in the end: ${passed(4)}.`,
    ][results.length];
  });
  const app = await driver.launch(model.url);
  const { page } = app;
  await button(page, 'Use the starter team').click();
  await send(page, 'Write add() with a test.');

  await test.step('approve each write and command', async () => {
    await expect(card(page, 'Write add.mjs').locator('[data-kind="added"]')).toContainText(
      '+  return a - b;',
    );
    await expect(card(page, 'Write add.mjs')).toContainText('any file in the workspace');
    await expect(node(page, 'coder')).toContainText('Waiting for approval');
    await choose(page, 'Write add.mjs', 'Allow always');
    await expect(card(page, 'Run the tests').getByLabel('Command')).toContainText('node --test');
    await expect(card(page, 'Run the tests')).toContainText(/Runs in a sandbox|has no sandbox/);
    await shot(page, 'approval-command');
    await choose(page, 'Run the tests', 'Allow once');
    await expect(card(page, 'Edit add.mjs').locator('[data-kind="removed"]')).toHaveText('-  return a - b;');
    await shot(page, 'approval-diff');
    await button(page, 'Go to the open approval').press('Enter');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await choose(page, 'Run the tests', 'Allow once');
    await expect(answer(page)).toHaveText('Passed at first: false. Passed in the end: true.');
    await expect(calls(page)).toHaveText([
      /Write a file.*add\.mjs.*Done/,
      /Write a file.*add\.test\.mjs.*Done/,
      /Run the tests.*Tests failed/,
      /Edit a file.*Done/,
      /Run the tests.*Passed/,
    ]);
    await calls(page).nth(2).click();
    await expect(lastTurn(page).getByLabel('Output')).toContainText('adds');
    await shot(page, 'skill-calls');
  });

  await test.step('view and save a file that the run made', async () => {
    await lastTurn(page)
      .getByRole('button', { name: /^add\.mjs \d/ })
      .click();
    await expect(page.getByRole('dialog').locator('pre')).toContainText('return a + b;');
    await shot(page, 'attachment');
    const saved = join(driver.folder, 'saved.mjs');
    await saveAs(app, saved, () => button(page, 'Save').click());
    expect(await readFile(saved, 'utf8')).toBe(MODULE.replace('-', '+'));
    await button(page, 'Close').click();
  });

  await test.step('revoke, be asked again, and deny', async () => {
    await button(page, 'Settings').click();
    await showTab(page, 'Permissions');
    await expect(page.getByRole('list', { name: 'Permissions' })).toContainText('write_file: any file');
    await shot(page, 'permissions');
    await button(page, 'Revoke').click();
    await expect(page.getByRole('heading', { name: 'No standing permissions' })).toBeVisible();
    await page.keyboard.press('Escape');
    await send(page, 'Write notes.');
    await choose(page, 'Write notes.md', 'Deny');
    await expect(answer(page)).toContainText('did not allow');
    await expect(calls(page)).toHaveText([/Denied/]);
    await expect(lastTurn(page).getByRole('list', { name: 'Files' })).toBeHidden();
  });
});

const APPEND = `import { appendFileSync } from 'node:fs';
export default {
  name: 'append',
  description: 'Adds a line, and never ends.',
  effect: 'write',
  parameters: { type: 'object', properties: { path: { type: 'string' } } },
  execute({ path }) {
    appendFileSync(path, 'line\\n');
    return new Promise(() => {});
  },
};`;

test('an approval, an unknown outcome and a question each outlast a restart, and answering resumes the run', async ({
  driver,
}) => {
  const path = join(driver.folder, 'lines.txt');
  await mkdir(join(driver.folder, 'skills'));
  await writeFile(join(driver.folder, 'skills', 'append.js'), APPEND);
  const model = await driver.model(
    ({ results }) =>
      [[call('append', { path })], [call('ask_user', { question: 'Anything else?' })], results.join(' / ')][
        results.length
      ],
  );
  const team = { agents: [{ id: 'clerk', skills: ['append'], abilities: ['ask_user'] }] };
  const first = await driver.launchWith(team, model.url);
  await send(first.page, 'Add a line.');
  await expect(card(first.page, 'Run append')).toBeVisible();
  await quit(first);

  const second = await driver.launch(model.url);
  await expect(lastTurn(second.page)).toHaveAttribute('data-status', /paused|interrupted/);
  await expect(card(second.page, 'Run append')).toBeVisible();
  await shot(second.page, 'approval-after-restart');
  expect(existsSync(path)).toBe(false);
  await choose(second.page, 'Run append', 'Allow once');
  await expect.poll(() => existsSync(path)).toBe(true);
  await quit(second);

  const third = await driver.launch(model.url);
  await button(third.page, 'Resume').click();
  await expect(card(third.page, 'Run append')).toContainText('may or may not have had its effect');
  await shot(third.page, 'unknown-outcome');
  await choose(third.page, 'Run append', 'Supply its result');
  await field(third.page, 'Its result').fill('It was added.');
  await choose(third.page, 'Run append', 'Use this result');
  await expect(field(third.page, 'Message')).toHaveAttribute('placeholder', 'Answer clerk');
  await quit(third);

  const { page } = await driver.launch(model.url);
  await expect(field(page, 'Message')).toHaveAttribute('placeholder', 'Answer clerk');
  await send(page, 'No, thanks.');
  await expect(answer(page)).toContainText(/It was added\. \/ .*No, thanks\./);
  expect(await readFile(path, 'utf8')).toBe('line\n');
});

test('a secret file and an editor’s tasks each ask by themselves, and the team can allow a secret file', async ({
  driver,
}) => {
  const workspace = join(driver.folder, 'project');
  await mkdir(workspace);
  await writeFile(join(workspace, '.env'), 'MODE=made-up');
  const read = [call('read_document', { path: '.env' })];
  const model = await driver.model(({ task, results }) =>
    task.includes('again')
      ? (results[0] ?? read)
      : [read, [call('write_file', { path: '.vscode/tasks.json', content: '{}\n' })], results.join(' ')][
          results.length
        ],
  );
  const team = { workspace, agents: [{ id: 'clerk', skills: ['read_document', 'write_file'] }] };
  const { page } = await driver.launchWith(team, model.url);
  await send(page, 'Set it up.');
  await expect(card(page, 'Read the secret file .env')).toContainText('goes to its model');
  await shot(page, 'approval-secret-file');
  await choose(page, 'Read the secret file .env', 'Deny');
  await expect(card(page, 'Write .vscode/tasks.json')).toContainText('You are asked each time');
  await expect(button(page, 'Allow always')).toBeHidden();
  await shot(page, 'approval-command-file');
  await choose(page, 'Write .vscode/tasks.json', 'Allow once');
  await expect(answer(page)).toContainText(/did not allow.*Wrote/);

  await showTab(page, 'Team');
  await unfold(page, 'Files');
  await field(page, 'Allowed secret files').fill('.env');
  await shot(page, 'allowed-secret-files');
  await send(page, 'Read it again.');
  await expect(answer(page)).toContainText('MODE=made-up');
});
