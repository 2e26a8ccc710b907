import { expect, test } from '../../kit/app-driver';
import { answer, button, command, field, lastTurn, node, shot, showTab, teamMenu } from '../../kit/app/steps';
import { gate } from '../../kit/scripted-model';

const SKETCH = {
  agents: [
    { name: 'Scout', job: 'Finds the facts.', tools: 'none' },
    { name: 'Reporter', job: 'Writes a short article.', tools: 'none' },
  ],
  flow: 'manager',
  name: 'Newsroom',
};
const CHECKER = {
  name: 'Fact checker',
  job: 'Checks each fact.',
  tools: 'none',
  place: 'after',
  agent: 'writer',
};

test('a template, a check of its run, a change in words, and a described team with it as a node', async ({
  driver,
}) => {
  const reloaded = gate();
  const model = await driver.model(async ({ agent, body }) => {
    const fields = body.format?.properties ?? {};
    if (fields.flow) return JSON.stringify(SKETCH);
    if (fields.action) return '{"action": "add_agent"}';
    if (fields.place) return JSON.stringify(CHECKER);
    if (agent.endsWith('critic')) return 'APPROVE';
    if (body.model === 'scripted-plain') await reloaded.opened;
    return body.model === 'scripted-plain' ? 'No idea.' : `A hash table has buckets, says ${agent}.`;
  });
  const { page } = await driver.launch(model.url);
  const dialog = page.getByRole('dialog');
  const table = page.getByRole('table', { name: 'Checks' });

  await test.step('a template runs its sample', async () => {
    await expect(button(page, 'Templates…')).toBeVisible();
    await shot(page, 'start-empty');
    await button(page, 'Templates…').click();
    await shot(page, 'start-templates');
    await dialog.getByRole('button', { name: /^Writer and critic/ }).click();
    await expect(field(page, 'Message')).toHaveValue(/hash table/);
    await field(page, 'Message').press('Enter');
    await expect(answer(page)).toContainText('says writer');
  });

  await test.step('the run is saved as a check, which passes offline, and live on one model of two', async () => {
    await lastTurn(page).getByRole('button', { name: 'Save as check' }).click();
    await field(page, 'The answer contains').fill('buckets');
    await expect(dialog.getByRole('combobox', { name: /Writer asks Critic/ })).toHaveValue('asks');
    await shot(page, 'check-save');
    await button(page, 'Save check').click();
    await button(page, 'Run offline').click();
    await expect(table).toContainText('Passed');
    await command(page, 'Run checks live');
    await field(page, 'scripted-plain').check();
    await field(page, 'Runs of each check').fill('2');
    await shot(page, 'check-live');
    await button(page, 'Start 4 runs').click();
    // The batch and its results are the engine's, and outlast the page.
    await expect(button(page, 'Stop checks')).toBeVisible();
    await page.reload();
    reloaded.open();
    await showTab(page, 'Checks');
    await expect(table).toContainText(/Passed.*2\/2 · 100%.*0\/2 · 0%/);
    await shot(page, 'check-table');
    await table.getByRole('button', { name: /0\/2/ }).click();
    await expect(dialog).toContainText('The answer does not contain "buckets".');
    await button(page, 'Show run').first().click();
    await expect(answer(page)).toHaveText('No idea.');
    await showTab(page, 'Timeline');
    await field(page, 'Search the timeline').fill('No idea');
    await button(page, 'All runs').click();
    await expect(field(page, 'Matches in all runs').getByRole('heading')).toHaveText([
      /^Check: /,
      /^Check: /,
    ]);
    await button(page, 'Compare with another run').click();
    await expect(page.getByRole('menuitem', { name: /^Check: / })).toHaveCount(4);
    await page.getByRole('menuitem').last().click();
    await expect(dialog).toContainText('Approved.');
    await expect(dialog).not.toContainText('{"');
    await page.keyboard.press('Escape');
  });

  await test.step('a changed prompt is reported offline', async () => {
    await node(page, 'writer').click();
    await field(page, 'Instructions').fill('Write in rhyme.');
    await showTab(page, 'Checks');
    await expect(table).toContainText('Was 2/2');
    await button(page, 'Run offline').click();
    await table.getByRole('button', { name: 'Changed' }).click();
    await expect(dialog).toContainText('+Write in rhyme.');
    await shot(page, 'check-changed');
    await button(page, 'Close').click();
  });

  await test.step('a change is previewed, applied and undone', async () => {
    await button(page, 'Describe a change').click();
    await field(page, 'The change').fill('Add a fact checker after the writer');
    await field(page, 'The change').press('Enter');
    await expect(field(page, 'Preview')).toContainText('Writer sends its result to Fact checker.');
    await expect(node(page, 'fact_checker')).toHaveCount(0);
    await shot(page, 'describe-change');
    await button(page, 'Apply').click();
    await expect(node(page, 'fact_checker')).toBeVisible();
    await page
      .locator('.toast', { hasText: 'Changed the team.' })
      .getByRole('button', { name: 'Undo' })
      .click();
    await expect(node(page, 'fact_checker')).toHaveCount(0);
  });

  await test.step('a described team uses the first as a node', async () => {
    await teamMenu(page, 'Describe your team');
    await shot(page, 'describe-empty');
    await field(page, 'Your team').fill('Find the facts, then write an article');
    await button(page, 'Preview').click();
    await expect(field(page, 'Preview')).toContainText('Manager may ask Scout.');
    await shot(page, 'describe-team');
    await field(page, 'How they work').selectOption('in_order');
    await button(page, 'Create team').click();
    await expect(node(page, 'reporter')).toBeVisible();

    await showTab(page, 'Palette');
    await button(page, 'Add the team Writer and critic').click();
    await shot(page, 'subteam-palette');
    await node(page, 'writer_and_critic_team').press('Enter');
    await button(page, 'Make lead').click();
    await field(page, 'Message').fill('Go');
    await field(page, 'Message').press('Enter');
    await expect(answer(page)).toContainText('says writer_and_critic_team/writer');
    await showTab(page, 'Timeline');
    await shot(page, 'subteam');
    await button(page, 'Open this team').click();
    await expect(node(page, 'critic')).toBeVisible();
    expect(await page.locator('.toast').count()).toBe(0);
    await teamMenu(page, 'Remove');
    await expect(dialog).toContainText('Newsroom would lose a node');
    await shot(page, 'subteam-remove');
  });
});
