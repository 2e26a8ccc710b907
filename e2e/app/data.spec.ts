import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DATA } from '../../src-main/domain/team/data';
import { expect, test } from '../kit/app-driver';
import { answer, button, chat, command, field, send, shot } from '../kit/app/steps';
import { call } from '../kit/scripted-model';

test('the chat shows a chart and a new note, and the note can be edited and deleted', async ({ driver }) => {
  const workspace = join(driver.folder, 'office');
  await mkdir(workspace);
  await writeFile(
    join(workspace, 'sales.csv'),
    'Region;Sales\nNorth;1.200,5\nSouth;800\n<b>East</b>;950\nNorth;300',
  );
  const sql = 'SELECT Region, sum(Sales) AS Sales FROM data GROUP BY 1 ORDER BY 2 DESC';
  const calls = [
    call('remember', { text: 'Sales are in euros.' }),
    call('draw_chart', { path: 'sales.csv', sql, kind: 'bar' }),
  ];
  const model = await driver.model(({ results }) =>
    calls[results.length] ? [calls[results.length]!] : 'North sold most.',
  );
  const { page } = await driver.launchWith({ workspace, agents: DATA.agents }, model.url);

  await send(page, 'Our sales are in euros, so keep that in mind. Chart them.');
  await expect(answer(page)).toHaveText('North sold most.');
  const chart = chat(page).getByRole('figure', { name: 'Sales by Region' });
  await expect(chart.locator('canvas')).toHaveAttribute('height');
  await expect(chat(page).getByLabel('Change to the memory')).toContainText('Sales are in euros.');
  await shot(page, 'chart');
  await chart.getByText('The figures, from sales.csv').click();
  await expect(chart.getByRole('cell')).toHaveText(['North', '1500.5', '<b>East</b>', '950', 'South', '800']);

  await command(page, 'Memory');
  const notes = page.getByRole('list', { name: 'Memory' });
  await expect(notes).toContainText('Kept by analyst in “Our sales are');
  await button(page, 'Edit note').click();
  await field(page, 'Note').fill('Sales are in francs.');
  await button(page, 'Save').click();
  await expect(notes).toContainText('You edited it');
  await shot(page, 'memory');
  await button(page, 'Delete note').click();
  await expect(page.getByText('remembers nothing yet')).toBeVisible();
});
