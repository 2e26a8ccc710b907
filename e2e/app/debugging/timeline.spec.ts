import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { openStore } from '../../../src-main/journal/store';
import { type AppDriver, expect, test } from '../../kit/app-driver';
import {
  answer,
  button,
  field,
  lastTurn,
  node,
  rows,
  send,
  shot,
  showTab,
  watchTraffic,
  wholeTimeline,
} from '../../kit/app/steps';
import { LONG_TEAM, longRun } from '../../kit/samples/long-run';
import { type Script, ask, call } from '../../kit/scripted-model';

const showView = (page: Page, name: string) => page.getByRole('radio', { name }).click();
const list = (page: Page) => page.getByRole('listbox', { name: 'Timeline' });
const selected = (page: Page) => list(page).getByRole('option', { selected: true });
const detail = (page: Page) => field(page, 'Detail');
const markedNodes = (page: Page) => page.locator('.react-flow__node [data-picked="true"] h3');
const markedInChat = (page: Page) => lastTurn(page).locator('[data-picked="true"]');

async function tick(page: Page, filter: string, name: string) {
  await button(page, `Filter by ${filter}`).click();
  await page.getByRole('menuitemcheckbox', { name }).click();
  await page.keyboard.press('Escape');
}

const TEAM = {
  model: { concurrency: 1, price: { input: 2, output: 10 } },
  workspace: './work',
  agents: [
    { id: 'lead', name: 'Lead', instructions: 'Keep it short.' },
    { id: 'manager', name: 'Manager' },
    { id: 'worker', name: 'Worker', skills: ['read_document'] },
    { id: 'writer', name: 'Writer' },
    { id: 'tester', name: 'Tester', description: 'Tests code.' },
  ],
  edges: ['lead>manager', 'manager>worker', 'lead>writer', 'lead>tester'].map((edge) => {
    const [from, to] = edge.split('>');
    return { from, to };
  }),
};

/** The lead asks the writer, whose first call fails, and the manager, who asks the worker, who reads a file. */
async function runStory(driver: AppDriver) {
  let hiccups = 1;
  const script: Script = ({ agent, task, results }) => {
    if (task === 'Hello') return 'Hello to you.';
    if (agent === 'writer')
      return hiccups-- > 0
        ? (response) => response.writeHead(500).end('{"error":"A hiccup."}')
        : 'A title: Otters.';
    if (results.length > 0) return agent === 'lead' ? 'The report is ready.' : 'Otters hold hands.';
    if (agent === 'lead') return [ask('manager', 'Find the facts.'), ask('writer', 'Think of a title.')];
    return agent === 'manager'
      ? [ask('worker', 'Read the notes.')]
      : [call('read_document', { path: 'notes.txt' })];
  };
  const model = await driver.model((request) => sleep(80).then(() => script(request)));
  await mkdir(join(driver.folder, 'work'));
  await writeFile(join(driver.folder, 'work', 'notes.txt'), 'Sea otters sleep in rafts.');
  const app = await driver.launchWith(TEAM, model.url);
  await send(app.page, 'Write a report on otters.');
  await expect(answer(app.page)).toHaveText('The report is ready.');
  await expect(lastTurn(app.page)).toHaveAttribute('data-status', 'completed');
  return app.page;
}

test('every hop is in three linked views, with filters, details and a diagnosis', async ({ driver }) => {
  const page = await runStory(driver);

  await test.step('the table has each hop, and a row is marked on the canvas and in the chat', async () => {
    expect(await wholeTimeline(page)).toMatch(
      /You asked Lead[^]*Lead asked Manager[^]*Manager asked Worker[^]*Worker used a skill (Skill )?Read a file · path: notes.txt[^]*Worker answered Manager[^]*Manager answered Lead[^]*Lead answered You/,
    );
    expect(await wholeTimeline(page)).not.toMatch(/[A-Z]{5}|\{"|acknowledged/);
    await page.getByRole('switch', { name: 'HIACP' }).click();
    await list(page).press('Home');
    await expect(markedInChat(page)).toHaveText('Write a report on otters.');
    await rows(page, 'DELEGATE_TASK', 'Read the notes.').click();
    await expect(markedNodes(page)).toHaveText(['Manager', 'Worker']);
    await expect(markedInChat(page)).toContainText('Read the notes.');
    await expect(detail(page).getByRole('group', { name: 'Reply' })).toContainText('Otters hold hands.');
    await shot(page, 'timeline-table');
    await button(page, 'Go to the reply').click();
    await expect(selected(page)).toContainText(/Worker INFORM Manager/);
    await showTab(page, 'HIACP');
    expect(JSON.parse(await detail(page).locator('pre').innerText())).toMatchObject({
      sender_id: 'worker',
      content: { result: 'Otters hold hands.' },
    });
  });

  await test.step('the selection carries over to the sequence and the waterfall', async () => {
    await button(page, 'Maximise panel').click();
    await expect(field(page, 'Message')).toBeHidden();
    await showView(page, 'Sequence');
    await expect(selected(page)).toContainText('Worker to Manager');
    await expect(page.locator('.sequence-heads > *')).toHaveText([
      'You',
      'Lead',
      'Manager',
      'Writer',
      'Worker',
    ]);
    await showTab(page, 'Overview');
    await shot(page, 'timeline-sequence');
    await showView(page, 'Waterfall');
    await expect(selected(page)).toContainText('Read the notes.');
    await expect(selected(page).getByLabel('On the critical path')).toBeVisible();
    await expect(rows(page, 'Think of a title.').last().getByLabel('On the critical path')).toBeHidden();
    await expect(
      list(page)
        .getByTitle(/^Waited for a model slot/)
        .first(),
    ).toBeVisible();
    const count = await rows(page).count();
    await list(page).press('ArrowLeft');
    await expect(rows(page)).toHaveCount(count - 3);
    await list(page).press('ArrowRight');
    await expect(rows(page)).toHaveCount(count);
    await list(page).press('Enter');
    await button(page, 'Zoom out to the whole run').click();
  });

  await test.step("a model call's prompt, output and cost", async () => {
    await rows(page, 'The report is ready.').click();
    await expect(detail(page)).toContainText(/Tokens\d+ in, 10 outSpeed[\d.]+ tokens\/sCost\$0\.00/);
    await shot(page, 'timeline-waterfall');
    await showTab(page, 'Prompt');
    await expect(detail(page).getByRole('group', { name: 'system' })).toContainText('Keep it short.');
    await expect(
      detail(page)
        .getByRole('group', { name: /^tool: / })
        .first(),
    ).toContainText('Otters hold hands.');
    await shot(page, 'timeline-prompt');
    await showTab(page, 'Output');
    await expect(detail(page).getByRole('group', { name: 'Text' })).toContainText('The report is ready.');
  });

  await test.step('filters', async () => {
    await showView(page, 'Table');
    await tick(page, 'agent', 'Worker');
    await tick(page, 'performative', 'INFORM');
    await expect(rows(page)).toHaveText([/Otters hold hands/]);
    await button(page, 'Only failures').click();
    await button(page, 'Clear the filters').click();
    await button(page, 'Only failures').click();
    await rows(page, 'A hiccup').click();
    await expect(rows(page)).toHaveCount(1);
    await button(page, 'Only failures').click();
    await button(page, "Only the selected row's conversation").click();
    await expect(rows(page)).toHaveText([/DELEGATE_TASK/, /ACCEPT/, /A hiccup/, /A title/, /INFORM/]);
    await button(page, 'Clear all filters').click();
    await field(page, 'Search the timeline').fill('SLEEP in rafts');
    await expect(rows(page)).toHaveText([/read_document/]);
    await button(page, 'Clear all filters').click();
    await button(page, 'Close detail').click();
    await shot(page, 'timeline-wide');
  });

  await test.step('the diagnosis leads to its evidence, and the chat to the timeline', async () => {
    await button(page, 'Restore panel').click();
    await showView(page, 'Diagnosis');
    await expect(field(page, 'Findings').getByRole('heading')).toHaveText([
      '1 model call by Writer had to be made again.',
      'Nobody asked Tester, though Lead could have.',
    ]);
    await expect(field(page, 'Where the time went')).toContainText('model calls by Worker');
    await expect(page.locator('.trace-status')).toContainText('1 of them retried');
    await shot(page, 'timeline-diagnosis');
    await button(page, 'Writer: model call').click();
    await expect(detail(page)).toContainText('A hiccup');
    await showView(page, 'Table');
    await lastTurn(page).locator('.skill-call summary').click();
    await button(page, 'Show in the timeline').click();
    await expect(selected(page)).toContainText('read_document');
    await expect(selected(page)).toBeInViewport();
    await expect(markedInChat(page)).toContainText('Read a file');
  });
});

test('a run is found from another chat, and replayed with the team as it was', async ({ driver }) => {
  const page = await runStory(driver);
  await node(page, 'worker').click();
  await page.keyboard.press('Delete');
  await expect(node(page, 'worker')).toBeHidden();
  await button(page, 'New chat').click();
  await send(page, 'Hello');
  await expect(answer(page)).toHaveText('Hello to you.');

  await field(page, 'Search the timeline').fill('read the NOTES');
  await button(page, 'All runs').click();
  const hit = field(page, 'Matches in all runs').getByRole('button', { name: /asked/ });
  await expect(hit.locator('mark')).toHaveText('Read the notes');
  await expect(hit).toContainText('Manager → Worker');
  await shot(page, 'timeline-search');
  await hit.click();
  await expect(selected(page)).toContainText(/Manager.*Worker/);
  await expect(answer(page)).toHaveText('The report is ready.');
  await button(page, 'Clear all filters').click();
  await button(page, 'Close detail').click();

  const traffic = await watchTraffic(page);
  await node(page, 'manager').click();
  await field(page, 'Place in the run').press('Home');
  await expect(node(page, 'worker')).toContainText('Idle');
  await button(page, 'Replay: step on').click();
  await expect.poll(traffic).toContain('user>lead:user');
  await rows(page, 'asked', 'Read the notes.').click();
  await expect(node(page, 'manager')).toContainText('Waiting for Worker');
  await button(page, 'Close detail').click();
  await showView(page, 'Sequence');
  await shot(page, 'timeline-replay');
  await node(page, 'manager').press('Delete');

  for (const speed of [1, 2, 4]) await button(page, `Replay speed: ${speed} times`).click();
  await button(page, 'Replay on the canvas').click();
  await expect(node(page, 'lead')).toContainText('Done');
  expect(await traffic()).toContain('worker>manager:delegate');
  await button(page, 'End replay').click();
  await expect(node(page, 'worker')).toBeHidden();
  await expect(node(page, 'manager')).toBeVisible();
});

test('a long run is read a window at a time, and the chat finds any row of it', async ({ driver }) => {
  const model = await driver.model(() => undefined);
  const { page, path } = await driver.launchWith(LONG_TEAM, model.url);
  const events = [...longRun('long', path, 3002, (seq) => Date.now() + seq)];
  const store = openStore(driver.home);
  store.journal.append('long', events.slice(0, 4000));
  await expect(rows(page, 'asked', 'item 533.')).toBeAttached();
  store.journal.append('long', events.slice(4000));
  store.close();

  await expect(rows(page, 'All done.')).toBeInViewport();
  await expect(lastTurn(page)).toContainText('The timeline has all 3,002 messages.');
  await expect(lastTurn(page).locator('.turn-foot')).toContainText('3,002 messages');
  expect(await rows(page).count()).toBeLessThan(50);
  await shot(page, 'timeline-long');
  await field(page, 'Search the timeline').fill('into item 123.');
  await rows(page, 'asked', 'item 123.').click();
  await expect(markedInChat(page)).toContainText('Look into item 123.');
  await field(page, 'Search the timeline').fill('');
  await expect(rows(page, 'item 122.')).toBeInViewport();
  await list(page).press('End');
  await expect(selected(page)).toContainText('All done.');
  await expect(selected(page)).toBeInViewport();
});
