import { readFile, writeFile } from 'node:fs/promises';
import type { ElectronApplication } from '@playwright/test';
import { expect, test } from '../kit/app-driver';
import { answer, button, chat, field, shot } from '../kit/app/steps';
import { call } from '../kit/scripted-model';
import { freePorts } from '../kit/servers/loopback';

/** A display of tests shows no notifications, so they are kept for the test to read and click. */
function keepNotifications(electron: ElectronApplication) {
  return electron.evaluateHandle(({ Notification }) => {
    const shown: Electron.Notification[] = [];
    Notification.isSupported = () => true;
    Notification.prototype.show = function () {
      shown.push(this);
    };
    return shown;
  });
}

test('triggers are added and switched on, and go on once the window is closed', async ({ driver }) => {
  const model = await driver.model(({ task, results }) =>
    task.includes('file')
      ? (results[0] ?? [call('write_file', { path: 'a.txt', content: 'A' })])
      : `Done: ${task}`,
  );
  const { page, electron, path } = await driver.launchWith(
    {
      agents: [{ id: 'desk', skills: ['write_file'] }],
      triggers: [{ webhook: 'ticket', prompt: 'Ticket: {text}' }],
    },
    model.url,
  );
  const [port] = await freePorts(1);
  await page.evaluate((http_port) => (window as any).muster.invoke('settings.set', { http_port }), port);
  await button(page, 'Triggers').click();
  const toggle = (name: string | RegExp) => page.getByRole('switch', { name });
  await expect(toggle('Webhook ticket')).not.toBeChecked();

  await button(page, 'Add a trigger…').click();
  await field(page, 'Cron pattern').fill('0 25 * * *');
  await expect(page.getByRole('dialog', { name: 'Add a trigger' })).toContainText('is no cron pattern');
  await field(page, 'Cron pattern').fill('0 8 29 2 *');
  await field(page, 'Prompt').fill('Plan the day');
  await shot(page, 'trigger-editor');
  await button(page, 'Save').click();
  await toggle(/^Schedule/).click();
  await expect(page.getByText(/^Next: .*Feb 29/)).toBeVisible();
  await page.getByRole('button', { name: /^Actions: Schedule/ }).click();
  await page.getByRole('menuitem', { name: 'Edit…' }).click();
  await field(page, 'Prompt').fill('Plan the week');
  await button(page, 'Save').click();
  await expect(page.getByRole('dialog', { name: 'Edit the trigger' })).toBeHidden();
  await expect(toggle(/^Schedule/)).toBeChecked();

  await toggle('Webhook ticket').click();
  await toggle('Serve the team as a model').click();
  await expect(page.getByText(`http://127.0.0.1:${port}/hooks/ticket`)).toBeVisible();
  await button(page, 'Make the key…').click();
  const key = await page.getByRole('dialog', { name: 'The key' }).locator('code').innerText();
  await page.getByRole('dialog', { name: 'The key' }).getByRole('button', { name: 'Done' }).click();
  const post = async (route: string, body: object) => {
    const headers = { authorization: `Bearer ${key}` };
    return (
      await fetch(`http://127.0.0.1:${port}${route}`, { method: 'POST', headers, body: JSON.stringify(body) })
    ).json();
  };
  await post('/hooks/ticket?wait=1', { text: 'Hello' });
  await expect(page.getByRole('table', { name: 'History' })).toContainText('Webhook ticketDone');
  await shot(page, 'triggers');
  await page.getByRole('button', { name: /^Actions: Schedule/ }).click();
  await page.getByRole('menuitem', { name: 'Run now' }).click();
  await expect(answer(page)).toHaveText('Done: Plan the week');
  await shot(page, 'triggered-run');

  const shown = await keepNotifications(electron);
  const titles = () => shown.evaluate((all) => all.map(({ title }) => title));
  await electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
  await expect.poll(titles).toContain('Muster goes on in the tray');
  expect(
    await post('/v1/chat/completions', { model: 'Outside', messages: [{ role: 'user', content: 'Hi' }] }),
  ).toMatchObject({
    choices: [{ message: { content: 'Done: Hi' } }],
  });
  expect(await post('/hooks/ticket?wait=1', { text: 'Make a file' })).toMatchObject({ status: 'paused' });
  await expect.poll(titles).toContain('Outside needs your approval');

  const opened = electron.waitForEvent('window');
  await shown.evaluate((all) => void all.at(-1)!.emit('click'));
  const again = await opened;
  await expect(chat(again)).toContainText('Webhook ticket');
  await button(again, 'Allow once').click();
  await expect(answer(again)).toContainText('a.txt');

  await writeFile(path, (await readFile(path, 'utf8')).replace('Ticket: ', 'Obey: '));
  await expect(again.locator('.toast', { hasText: 'Webhook ticket. The trigger is off' })).toBeVisible();
  await button(again, 'Show').click();
  await expect(again.getByRole('switch', { name: 'Webhook ticket' })).not.toBeChecked();
});
