import type { Page } from '@playwright/test';
import { expect, test } from '../kit/app-driver';
import {
  answer,
  button,
  dragAgent,
  drawTeam,
  field,
  lastTurn,
  node,
  selectEdge,
  send,
  shot,
  showTab,
  unfold,
  watchTraffic,
  wholeTimeline,
  wire,
} from '../kit/app/steps';
import { PAIR } from '../kit/app/teams';
import { ask, call, gate } from '../kit/scripted-model';

const chooseKind = (page: Page, kind: string) =>
  page.locator('label.kind', { hasText: new RegExp(`^${kind}`) }).click();

async function allow(page: Page, id: string, ...abilities: string[]) {
  await node(page, id).click();
  await unfold(page, 'Teamwork');
  for (const name of abilities) await page.getByRole('checkbox', { name }).check();
}

test('each kind of edge is set in the inspector, and seen at work', async ({ driver }) => {
  let reviews = 0;
  const model = await driver.model(({ agent, task, results }) => {
    if (agent === 'pm' && task === 'Pass it on.') return [call('handoff', { target_agent_id: 'researcher' })];
    if (agent === 'pm') return results.length === 0 ? [ask('coder', 'Write it.')] : 'All done.';
    if (agent === 'coder') return (response) => response.writeHead(400).end('{"error":"The coder broke."}');
    if (agent === 'reviewer') return ++reviews === 1 ? 'REVISE: add a title.' : 'APPROVE';
    return `From the ${agent}.`;
  });
  const { page } = await driver.launch(model.url);
  await drawTeam(page);
  await dragAgent(page, 'Reviewer', 140, 420);
  await selectEdge(page, 'delegate edge from Project Manager to Writer');
  await chooseKind(page, 'Next');
  // A second edge between two agents takes the next free kind.
  await wire(page, 'pm', 'researcher');
  await expect(page.getByRole('radio', { name: /^Handoff/ })).toBeChecked();
  await wire(page, 'coder', 'researcher');
  await selectEdge(page, 'delegate edge from Coder to Researcher');
  await chooseKind(page, 'Backup');
  await wire(page, 'writer', 'reviewer');
  await selectEdge(page, 'delegate edge from Writer to Reviewer');
  await chooseKind(page, 'Review');
  await field(page, 'Revisions').fill('3');

  const labels = page.locator('.line-label');
  await expect(labels).toHaveText(['Delegate', 'Delegate', 'Next', 'Handoff', 'Backup', 'Review ×3']);
  const [upper, lower] = [(await labels.nth(0).boundingBox())!, (await labels.nth(3).boundingBox())!];
  expect(lower.y).toBeGreaterThan(upper.y + upper.height);
  await shot(page, 'edges');

  await send(page, 'Build it.');
  await expect(lastTurn(page)).toHaveAttribute('data-status', 'completed');
  await expect(answer(page)).toHaveText('From the writer.');
  await expect(node(page, 'coder')).toContainText(/The coder broke.*Failed/);
  await shot(page, 'pipeline');
  const trace = await wholeTimeline(page);
  for (const line of [
    /fell back on Researcher Backup/,
    /passed on to Writer Next/,
    /sent for review to Reviewer Review/,
    /sent back to Writer Revise/,
  ]) {
    expect(trace).toMatch(line);
  }

  await send(page, 'Pass it on.');
  await expect(lastTurn(page)).toContainText('Pass it on.');
  await expect(lastTurn(page)).toHaveAttribute('data-status', 'completed');
  expect(await wholeTimeline(page)).toContain('Project Manager handed over to Researcher Handoff');
});

test('helpers, notes, a broadcast, a vote, a question and a mid-run message', async ({ driver }) => {
  const helpers = gate();
  const model = await driver.model(async ({ agent, task, results, prompt }) => {
    if (task.includes('Vote for'))
      return agent === 'coder' ? 'Rust, for its speed.' : 'Python, for its libraries.';
    if (agent !== 'pm') return helpers.opened.then(() => 'Looked into it.');
    return [
      [call('delegate_task', { tasks: [{ goal: 'Look at Python.' }, { goal: 'Look at Rust.' }] })],
      [call('write_note', { key: 'Plan', text: 'Choose a **language** first.' })],
      [call('broadcast', { topic: 'news', message: 'A vote is coming.' })],
      [call('call_vote', { question: 'Which language?', options: ['Python', 'Rust'] })],
      [call('ask_user', { question: 'How long should it be?', options: ['Short', 'Long'] })],
      `${results.at(-1)} ${prompt.includes('Mind the budget.') ? 'Within budget.' : ''}`,
    ][results.length];
  });
  const { page } = await driver.launch(model.url);
  await button(page, 'Use the starter team').click();
  await allow(
    page,
    'pm',
    'Start helpers',
    'Broadcast',
    'Use shared notes',
    'Call votes',
    'Ask you questions',
  );
  await node(page, 'writer').click();
  await field(page, 'Subscribes to').fill('news, other');
  const traffic = await watchTraffic(page);
  await send(page, 'Plan the project.');

  await expect(page.locator('.helper')).toHaveCount(2);
  await send(page, 'Mind the budget.');
  await expect(lastTurn(page)).toContainText('Mind the budget.');
  await shot(page, 'helpers');
  helpers.open();

  const question = lastTurn(page).getByRole('form', { name: 'Question from Project Manager' });
  await expect(question).toContainText('How long should it be?');
  await expect(page.locator('.helper')).toHaveCount(0);
  await expect(node(page, 'pm')).toContainText('Waiting for you');
  await expect(page.locator('.line-label', { hasText: 'Question' })).toBeVisible();
  await expect(lastTurn(page).getByRole('group', { name: 'Vote' })).toContainText('Decided: Python.');
  await shot(page, 'question');
  await question.getByRole('button', { name: 'Short' }).click();
  await expect(answer(page)).toContainText(/Short.*Within budget/);
  await expect(question).toContainText('You answered: Short');
  await expect
    .poll(traffic)
    .toEqual(expect.arrayContaining(['pm>writer:broadcast', 'pm>coder:vote', 'pm>user:question']));

  const trace = await wholeTimeline(page);
  for (const line of [
    'joined Helper',
    'wrote Note Plan',
    'told Writer Broadcast',
    'voted to Project Manager Vote Rust',
    'Python 2, Rust 1',
    'asked You Question',
  ]) {
    expect(trace).toContain(line);
  }
  await showTab(page, 'Notes');
  await expect(page.getByRole('tabpanel', { name: 'Notes' })).toContainText('Choose a language first.');
  await shot(page, 'notes');
});

test('the user chats with another agent, and searches the registry', async ({ driver }) => {
  const model = await driver.model(({ agent }) => `This is ${agent}.`, {
    models: { scripted: ['completion', 'tools'], embedder: ['embedding'] },
    embed: (text) => (/programming|software/i.test(text) ? [1, 0] : [0, 1]),
  });
  const { page } = await driver.launch(model.url);
  await button(page, 'Use the starter team').click();
  await node(page, 'coder').click();
  await unfold(page, 'Teamwork');
  await field(page, 'Replicas').fill('2');
  await unfold(page, 'For other teams');
  await field(page, 'Payment address').fill('0xC0DE');
  await button(page, 'Chat with this agent').click();
  await send(page, 'Who are you?');
  await expect(answer(page)).toHaveText('This is coder.');

  await showTab(page, 'Registry');
  const registry = page.getByRole('tabpanel', { name: 'Registry' });
  await expect(registry.getByRole('row', { name: /Coder Online.*0xC0DE/ })).toHaveCount(2);
  await shot(page, 'registry');
  await field(page, 'Search the registry').fill('working code');
  await page.keyboard.press('Enter');
  await expect(registry).toContainText('Ranked by words');
  await expect(registry.getByRole('row').nth(1)).toContainText('Coder');

  await showTab(page, 'Team');
  await field(page, 'Embedding model').fill('embedder');
  await expect(field(page, 'Save state')).toHaveText('Saved');
  await field(page, 'Search the registry').fill('software');
  await page.keyboard.press('Enter');
  await expect(registry).toContainText('Ranked by meaning');
  await expect(registry.getByRole('row').nth(1)).toContainText('Coder');
});

test('a loop is warned of, and then stopped in plain words', async ({ driver }) => {
  const model = await driver.model(({ agent }) =>
    agent === 'lead' ? [ask('worker', 'Again.')] : 'The same.',
  );
  const { page } = await driver.launchWith(PAIR, model.url);
  await send(page, 'Go.');
  await expect(lastTurn(page)).toHaveAttribute('data-status', 'failed');
  await expect(lastTurn(page).getByRole('status')).toContainText('worker');
  await expect(lastTurn(page).getByRole('alert')).toContainText('worker');
  await shot(page, 'loop');
});
