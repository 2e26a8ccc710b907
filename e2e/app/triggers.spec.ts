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

/** Nor does it show a tray. So the test chooses from the real menu that the app gave its icon last. */
async function watchTray(electron: ElectronApplication) {
  const last = await electron.evaluateHandle(({ Tray }) => {
    const given: { tray?: Electron.Tray; menu?: Electron.Menu | null } = {};
    const { setContextMenu } = Tray.prototype;
    Tray.prototype.setContextMenu = function (menu) {
      Object.assign(given, { tray: this, menu });
      setContextMenu.call(this, menu);
    };
    return given;
  });
  return {
    labels: () =>
      last.evaluate(({ tray, menu }) =>
        tray?.isDestroyed() === false ? menu!.items.flatMap(({ label }) => label || []) : [],
      ),
    choose: (label: string) =>
      last.evaluate(
        ({ menu }, wanted) => void menu!.items.find((one) => one.label === wanted)!.click(),
        label,
      ),
  };
}

const closeWindow = (electron: ElectronApplication) =>
  electron.evaluate(({ BrowserWindow }) => {
    const [window] = BrowserWindow.getAllWindows();
    return new Promise<void>((resolve) => window!.once('closed', () => resolve()).close());
  });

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
  const tray = await watchTray(electron);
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
  await closeWindow(electron);
  await expect.poll(titles).toContain('Muster goes on in the tray');
  const standing = ['Open Muster', '2 triggers on, 1 team served'];
  expect(await tray.labels()).toEqual([...standing, 'Quit Muster']);
  expect(
    await post('/v1/chat/completions', { model: 'Outside', messages: [{ role: 'user', content: 'Hi' }] }),
  ).toMatchObject({
    choices: [{ message: { content: 'Done: Hi' } }],
  });
  expect(await post('/hooks/ticket?wait=1', { text: 'Make a file' })).toMatchObject({ status: 'paused' });
  await expect.poll(titles).toContain('Outside needs your approval');

  await expect.poll(tray.labels).toEqual([...standing, 'Outside needs your approval', 'Quit Muster']);

  const opening = async (act: () => Promise<unknown>) =>
    (await Promise.all([electron.waitForEvent('window'), act()]))[0];
  const first = await opening(() => shown.evaluate((all) => void all.at(-1)!.emit('click')));
  await expect(button(first, 'Allow once')).toBeVisible();
  await closeWindow(electron);
  const again = await opening(() => tray.choose('Outside needs your approval'));
  await expect(chat(again)).toContainText('Webhook ticket');
  await button(again, 'Allow once').click();
  await expect(answer(again)).toContainText('a.txt');
  await expect.poll(tray.labels).toEqual([...standing, 'Quit Muster']);

  await writeFile(path, (await readFile(path, 'utf8')).replace('Ticket: ', 'Obey: '));
  await expect(again.locator('.toast', { hasText: 'Webhook ticket. The trigger is off' })).toBeVisible();
  await button(again, 'Show').click();
  await expect(again.getByRole('switch', { name: 'Webhook ticket' })).not.toBeChecked();
  await expect.poll(tray.labels).toContain('1 trigger on, 1 team served');

  await closeWindow(electron);
  await (await opening(() => tray.choose('Open Muster'))).locator('.home, .chat').first().waitFor();
  // The app may end before it has answered.
  await Promise.all([electron.waitForEvent('close'), tray.choose('Quit Muster').catch(() => undefined)]);
});
