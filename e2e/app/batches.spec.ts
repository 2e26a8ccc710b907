import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '../kit/app-driver';
import { button, chat, field, node, selectEdge, shot, unfold } from '../kit/app/steps';
import { broken, call } from '../kit/scripted-model';

test('fields and a condition are set in the inspector, and a batch is tried, approved once and finished', async ({
  driver,
}) => {
  let isMended = false;
  const model = await driver.model(({ agent, task, results }) => {
    const text = /Ticket: (\w+)/.exec(task)![1]!;
    if (agent === 'desk')
      return results[0] ? `Filed ${text}` : [call('write_file', { path: `${text}.txt`, content: text })];
    if (text === 'odd' && !isMended) return broken;
    return JSON.stringify({ label: text.startsWith('bill') ? 'billing' : 'other' });
  });
  const agents = ['sorter', { id: 'desk', skills: ['write_file'] }];
  const { page } = await driver.launchWith({ agents, edges: ['sorter>desk:next'] }, model.url);

  await node(page, 'sorter').click();
  await unfold(page, 'Output');
  await button(page, 'Add a field').click();
  await field(page, 'Type').selectOption('One of');
  await field(page, 'Values').fill('billing\nother');
  await selectEdge(page, 'next edge from sorter to desk');
  await field(page, 'When').selectOption('Its fields match');
  await expect(node(page, 'sorter')).toContainText('A result goes nowhere');
  await shot(page, 'edge-condition');
  await node(page, 'sorter').click({ position: { x: 20, y: 20 } });
  await field(page, 'Field').fill('label');
  await expect(page.locator('.line-label')).toHaveText('label: billing');
  await shot(page, 'output-fields');

  const source = join(driver.folder, 'tickets.csv');
  await writeFile(source, 'id,text\n1,bill1\n2,hello\n3,bill2\n4,odd\n5,bill3\n');
  await button(page, 'Batches').click();
  const sheet = page.getByRole('dialog', { name: 'Batches' });
  await sheet.locator('input[type=file]').setInputFiles(source);
  await field(page, 'Prompt').fill('Ticket: ');
  await button(page, 'text').click();
  await expect(sheet).toContainText('Ticket: bill1');
  await shot(page, 'batch-form');
  await button(page, 'Try 3 rows').click();
  await expect(sheet.getByText('Needs you')).toHaveCount(2);
  await shot(page, 'batch-approval');
  await button(page, 'Allow for this batch').click();
  await button(page, 'Run the rest').click();
  await expect(sheet).toContainText('4 of 5 rows done · 1 failed');
  await shot(page, 'batch-rows');
  isMended = true;
  await button(page, 'Retry 1 failed row').click();
  await expect
    .poll(() => readFile(join(driver.folder, 'tickets-results.csv'), 'utf8'))
    .toMatch(
      /^id,text,label,answer,[^]*\n4,odd,other,,sorter,completed,.*\r\n5,bill3,billing,Filed bill3,desk,/,
    );

  await button(page, 'Open row 1').click();
  await expect(chat(page).locator('.data dd').first()).toHaveText('billing');
  await expect(chat(page).locator('.answer')).toHaveText('Filed bill1');
  await shot(page, 'batch-row-trace');
});
