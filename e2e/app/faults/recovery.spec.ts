import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, truncateSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { expect, test } from '../../kit/app-driver';
import { type App, quit } from '../../kit/app/launch';
import {
  answer,
  button,
  chat,
  field,
  lastTurn,
  openFile,
  send,
  shot,
  showTab,
  trust,
} from '../../kit/app/steps';
import { journalOf, withSqlite } from '../../kit/journal';
import { CLI } from '../../kit/paths';
import { HAS_PRLIMIT, descendantsOf, limitFileSize, processes } from '../../kit/processes';
import { ask, call, gate, hang } from '../../kit/scripted-model';

const ALONE = { agents: [{ id: 'lead' }] };
const turns = (page: Page) => chat(page).getByRole('article');
const dialog = (page: Page, name: string | RegExp) => page.getByRole('dialog', { name });

async function say(page: Page, text: string) {
  await send(page, text);
  await expect(answer(page)).toHaveText(`On ${text}`);
  await expect(lastTurn(page)).toHaveAttribute('data-status', 'completed');
}

/** Kills the app's main process alone, and sees that nothing which it started is left. */
async function crash({ electron }: App) {
  const main = electron.process();
  const started = descendantsOf(main.pid!);
  const ended = once(main, 'exit');
  main.kill('SIGKILL');
  await ended;
  const left = () => {
    const living = processes();
    return started.filter((pid) => living.has(pid));
  };
  await expect.poll(left).toEqual([]);
}

// The first call for each line hangs after its effect.
const APPEND = `import { appendFileSync, readFileSync } from 'node:fs';
  export default { name: 'append', description: 'Adds a line.', effect: 'write',
    parameters: { type: 'object', properties: { line: { type: 'string' } } },
    execute({ line }) {
      appendFileSync(line, 'x');
      return readFileSync(line, 'utf8') === 'x' ? new Promise(() => {}) : 'Added again';
    } };`;

if (process.platform !== 'win32')
  test('the app is killed after two of three workers answered; Resume asks about what the third was doing', async ({
    driver,
  }) => {
    await mkdir(join(driver.folder, 'skills'));
    await writeFile(join(driver.folder, 'skills', 'append.js'), APPEND);
    const workers = ['ada', 'ben', 'cy'];
    const model = await driver.model(({ agent, results }) => {
      if (agent === 'lead')
        return results.length > 0
          ? results.map((result) => JSON.parse(result).response).join(' / ')
          : workers.map((id) => ask(id, 'Work.'));
      if (agent !== 'cy') return `${agent} is done.`;
      return results.length > 0
        ? results.join(' / ')
        : ['one', 'two'].map((line) => call('append', { line }));
    });
    const team = {
      workspace: './work',
      agents: [{ id: 'lead' }, { id: 'ada' }, { id: 'ben' }, { id: 'cy', skills: ['append'] }],
      edges: workers.map((to) => ({ from: 'lead', to })),
    };
    const written = () =>
      ['one', 'two']
        .map((name) => join(driver.folder, 'work', name))
        .map((path) => existsSync(path) && readFileSync(path, 'utf8'));
    const card = (page: Page, line: string) =>
      page.getByRole('region', { name: 'Approval: Run append' }).filter({ hasText: `"${line}"` });
    const expectBothAnswers = async (page: Page) => {
      for (const id of ['ada', 'ben']) {
        await lastTurn(page).locator('summary', { hasText: id }).click();
        await expect(lastTurn(page)).toContainText(`${id} is done.`);
      }
    };

    const first = await driver.launchWith(team, model.url);
    await send(first.page, 'Go.');
    for (const line of ['one', 'two'])
      await card(first.page, line).getByRole('button', { name: 'Allow once' }).click();
    await expect.poll(written).toEqual(['x', 'x']);
    await expectBothAnswers(first.page);
    await crash(first);

    const { page } = await driver.launch(model.url);
    await expect(lastTurn(page)).toContainText('This run was interrupted.');
    await expectBothAnswers(page);
    await shot(page, 'killed');
    await button(page, 'Resume').click();
    await expect(card(page, 'one')).toContainText('Outcome unknown');
    await expect(card(page, 'two')).toContainText('Outcome unknown');
    await shot(page, 'two-unknown');
    expect(written()).toEqual(['x', 'x']);
    await card(page, 'one').getByRole('button', { name: 'Skip it' }).click();
    await card(page, 'two').getByRole('button', { name: 'Run it again' }).click();
    await expect(answer(page)).toHaveText(/ada is done.*ben is done.*chose not to run it again.*Added again/);
    expect(written()).toEqual(['x', 'xx']);
    expect(model.calls.map(({ agent }) => agent).toSorted()).toEqual([
      'ada',
      'ben',
      'cy',
      'cy',
      'lead',
      'lead',
    ]);
  });

test('a run, a chat and old runs are deleted, but none that is going on', async ({ driver }) => {
  const model = await driver.model((request) =>
    request.task === 'wait' ? hang(request) : `On ${request.task}`,
  );
  const { page } = await driver.launchWith(ALONE, model.url);
  await say(page, 'apples');
  await say(page, 'pears');
  await turns(page).first().getByRole('button', { name: 'Show trace' }).click();
  await turns(page).first().getByRole('button', { name: 'Delete run' }).click();
  await shot(page, 'delete-run');
  await button(page, 'Delete').click();
  await expect(page.getByText(/^Deleted 1 run/).first()).toBeVisible();
  await expect(turns(page)).toHaveCount(1);
  await expect(page.getByText('apples')).toHaveCount(0);

  await send(page, 'wait');
  await expect.poll(() => model.calls.length).toBe(3);
  expect(model.calls[2].prompt).toContain('pears');
  expect(model.calls[2].prompt).not.toContain('apples');
  await expect(button(page, 'Delete chat')).toBeHidden();
  await button(page, 'Stop').click();
  await button(page, 'Delete chat').click();
  await expect(dialog(page, 'Delete this chat?')).toContainText('2 runs');
  await button(page, 'Delete').click();
  await expect(chat(page)).toContainText('Ask your team');

  await say(page, 'plums');
  await button(page, 'Settings').click();
  await showTab(page, 'Storage');
  await expect(field(page, 'Sizes')).toContainText('with 1 run');
  await shot(page, 'storage');
  await button(page, 'Delete runs…').click();
  await button(page, 'Delete').click();
  await expect(page.getByText('There was no such run to delete.').first()).toBeVisible();
  await field(page, 'Delete the runs that ended').selectOption('at any time');
  await button(page, 'Delete runs…').click();
  await shot(page, 'delete-old');
  await button(page, 'Delete').click();
  await expect(field(page, 'Sizes')).toContainText('with 0 runs');
  await button(page, 'Check the journal…').click();
  await button(page, 'Check and repair').click();
  await expect(dialog(page, 'No damage was found')).toBeVisible();
});

test('damage to one run, and to the whole journal, is named and repaired', async ({ driver }) => {
  const model = await driver.model(({ task }) => `On ${task}`);
  const first = await driver.launchWith(ALONE, model.url);
  await say(first.page, 'apples');
  await say(first.page, 'pears');
  await quit(first);
  const repair = async (page: Page, report: RegExp) => {
    await button(page, 'Repair…').click();
    await button(page, 'Check and repair').click();
    await expect(dialog(page, /is repaired|new journal/)).toContainText(report);
    await shot(page, 'repaired');
    await Promise.all([page.waitForEvent('load'), button(page, 'Done').click()]);
  };

  await withSqlite(journalOf(driver.home), (sqlite) =>
    sqlite.exec('DELETE FROM events WHERE run = 1 AND seq = 4'),
  );
  const second = await driver.launch(model.url);
  await expect(second.page.getByText('some chats and runs cannot be read')).toBeVisible();
  await shot(second.page, 'damage-banner');
  await repair(second.page, /1 run saved whole.*1 run saved up to the damage/);
  await expect(turns(second.page).first()).toHaveAttribute('data-status', 'failed');
  await say(second.page, 'plums');
  await expect(button(second.page, 'Repair…')).toBeHidden();
  await quit(second);

  truncateSync(journalOf(driver.home));
  const { page } = await driver.launch(model.url);
  await expect(page.getByRole('heading', { name: 'The journal is damaged' })).toBeVisible();
  await expect(page.getByRole('alert')).toContainText('the file is empty');
  await shot(page, 'damaged');
  await repair(page, /No run could be saved/);
  await expect(field(page, 'Save state')).toHaveText('Saved');
});

// The limit would apply to Chromium's own files too, so here the engine runs apart from the window.
if (HAS_PRLIMIT)
  test('a full disk is named at the start and in mid-run, and all goes on once there is room', async ({
    driver,
  }) => {
    const reply = gate();
    const model = await driver.model(() => reply.opened.then(() => 'Stored.'));
    const env = { ...process.env, MUSTER_HOME: driver.home, OLLAMA_HOST: model.url };
    const server = spawn('prlimit', ['--fsize=1024:', process.execPath, CLI, 'serve'], { env });
    const ended = once(server, 'exit');
    try {
      const app = await driver.browse(server);
      const { page } = app;
      await expect(page.getByRole('heading', { name: 'The disk is full' })).toBeVisible();
      await shot(page, 'disk-full-at-start');
      limitFileSize(server.pid!, 'unlimited');
      await button(page, 'Try again').click();
      await openFile(page, await driver.teamFile(ALONE));
      await trust(page);

      await send(page, 'Go.');
      await expect.poll(() => model.calls.length).toBe(1);
      limitFileSize(server.pid!, 1024);
      reply.open();
      await expect(lastTurn(page)).toContainText(/interrupted.*no room left.*All that was stored is safe/);
      await shot(page, 'disk-full');
      await lastTurn(page).getByRole('button', { name: 'Free up space' }).click();
      await expect(field(page, 'Sizes')).toContainText('Free on this disk');
      await page.keyboard.press('Escape');
      limitFileSize(server.pid!, 'unlimited');
      await button(page, 'Resume').click();
      await expect(answer(page)).toHaveText('Stored.');
      await app.electron.close();
    } finally {
      server.kill();
      await ended;
    }
  });
