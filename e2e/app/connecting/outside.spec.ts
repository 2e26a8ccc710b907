import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { expect, test } from '../../kit/app-driver';
import {
  answer,
  button,
  command,
  field,
  lastTurn,
  node,
  openFile,
  rows,
  send,
  shot,
  showTab,
  trust,
  unfold,
  wire,
} from '../../kit/app/steps';
import { ask } from '../../kit/scripted-model';

test('a team is published, its agent is dropped onto another canvas, and the run owes its price', async ({
  driver,
}) => {
  const model = await driver.model(({ agent, task, results }) => {
    if (agent !== 'pm') return `Certified by the ${agent}.`;
    return results[0] ? JSON.parse(results[0]).response : [ask(task.split(' ').at(-1)!, 'Certify the deed.')];
  });
  const notary = { id: 'notary', name: 'Notary', description: 'Certifies deeds and contracts.' };
  const { page, electron } = await driver.launchWith({ name: 'Office', agents: [notary] }, model.url);
  const dialog = page.getByRole('dialog');
  let url = '';

  await test.step('an agent is made public, with a price, and its team is published', async () => {
    await node(page, 'notary').click();
    await unfold(page, 'For other teams');
    await page.getByRole('checkbox', { name: /^Public/ }).check();
    await field(page, 'Price per task').fill('0,25');
    await field(page, 'Payment address').fill('0x51a7');
    await shot(page, 'outside-offer');
    await command(page, 'Publish over A2A');
    await expect(button(page, 'Publish this team')).toBeInViewport();
    await shot(page, 'outside-unpublished');
    await button(page, 'Publish this team').click();
    url = await page.locator('.command code', { hasText: '/agents/notary' }).innerText();
    await button(page, 'Make an access key…').click();
    await field(page, 'For whom').fill('Acme');
    await button(page, 'Make the key').click();
    const key = await dialog.locator('code').innerText();
    await shot(page, 'outside-key');
    await button(page, 'Done').click();
    await electron.evaluate((_, value) => void (process.env.OFFICE_KEY = value), key);
    await shot(page, 'outside-published');
  });

  await test.step('its address is dropped onto the canvas of another team', async () => {
    const path = join(driver.folder, 'deals.team.yaml');
    const pm = { id: 'pm', name: 'Manager', abilities: ['other_teams'] };
    await writeFile(path, stringify({ version: 1, name: 'Deals', lead: 'pm', agents: [pm] }));
    await openFile(page, path);
    await trust(page);
    const dataTransfer = await page.evaluateHandle((address) => {
      const transfer = new DataTransfer();
      transfer.setData('text/uri-list', address);
      return transfer;
    }, url);
    const { x, y, width, height } = (await page.locator('.canvas').boundingBox())!;
    await page
      .locator('.canvas')
      .dispatchEvent('drop', { dataTransfer, clientX: x + width - 130, clientY: y + height - 110 });
    await expect(dialog.getByRole('region', { name: 'About Notary' })).toContainText('0.25 USD a task');
    await field(page, 'Key').fill('${env:OFFICE_KEY}');
    await shot(page, 'outside-add');
    await button(page, 'Add to the team').click();
    await expect(node(page, 'notary')).toContainText('A2A');
    await wire(page, 'pm', 'notary');
  });

  await test.step('it is refused without a spending limit, and owed with one', async () => {
    await send(page, 'Please ask notary');
    await expect(answer(page)).toContainText('has no spending limit');
    await node(page, 'notary').click();
    await expect(button(page, 'Set the limit')).toBeVisible();
    await shot(page, 'outside-node');
    await button(page, 'Set the limit').click();
    await expect(field(page, 'Spending limit')).toBeInViewport();
    await field(page, 'Spending limit').fill('1');
    await send(page, 'Please ask notary');
    await expect(answer(page)).toHaveText('Certified by the notary.');
    await expect(lastTurn(page)).toContainText('This run owes Notary 0.25 USD.');
    await expect(rows(page, '0.25 USD to 0x51a7')).toHaveCount(1);
  });

  await test.step('an agent of another team is asked by id and team, and the ledger has both debts', async () => {
    await send(page, 'Please ask notary@Office');
    await expect(lastTurn(page)).toContainText('This run owes Notary (Office) 0.25 USD.');
    await expect(answer(page)).toHaveText('Certified by the notary.');
    await expect(node(page, 'notary@Office')).toBeAttached();
    // From the user to the lead, and from the lead to the agent that it found.
    await expect(page.locator('.packet')).toHaveCount(0);
    await expect(page.locator('.line.passing')).toHaveCount(2);
    await shot(page, 'outside-run');
    await button(page, 'Show the ledger').click();
    await expect(dialog).toContainText('Owed: 0.50 USD');
    await shot(page, 'outside-ledger');
    await page.keyboard.press('Escape');
  });

  await test.step('the palette offers the agents of other teams, and a wrong address is named', async () => {
    await showTab(page, 'Palette');
    await button(page, 'Add an outside agent').click();
    await field(page, 'Address').fill(url.replace('notary', 'nobody'));
    await field(page, 'Address').press('Enter');
    await expect(dialog.getByRole('alert')).toContainText('There is no agent card');
    await field(page, 'Address').fill('');
    await field(page, 'Or an agent of another team').selectOption('notary@Office');
    await shot(page, 'outside-choose');
    await button(page, 'Add to the team').click();
    await expect(node(page, 'notary2')).toContainText('Other team');
    await expect(page.getByRole('region', { name: 'About Notary' })).toContainText('0x51a7');
  });
});
