import { DATA } from '../../src-main/domain/team/data';
import { expect, test } from '../kit/app-driver';
import { answer, button, command, send } from '../kit/app/steps';
import { call } from '../kit/scripted-model';

test('from the home view, a notification and a note each lead to their chat', async ({ driver }) => {
  const model = await driver.model(({ results }) =>
    results.length === 0 ? [call('remember', { text: 'Sales are in euros.' })] : 'Noted.',
  );
  const { page, electron } = await driver.launchWith({ agents: DATA.agents }, model.url);
  const shown = await electron.evaluateHandle(({ Notification }) => {
    const notifications: Electron.Notification[] = [];
    Notification.isSupported = () => true;
    Notification.prototype.show = function () {
      notifications.push(this);
    };
    return notifications;
  });
  await page.evaluate(() => void (document.hasFocus = () => false));
  await send(page, 'Our sales are in euros, so keep that in mind.');
  await expect.poll(() => shown.evaluate(({ length }) => length)).toBe(1);

  await button(page, 'Home').click();
  await expect(answer(page)).toBeHidden();
  await shown.evaluate(([notification]) => notification?.emit('click'));
  await expect(answer(page)).toHaveText('Noted.');

  await button(page, 'Home').click();
  await expect(answer(page)).toBeHidden();
  await command(page, 'Memory');
  await button(page, 'Open chat').click();
  await expect(answer(page)).toHaveText('Noted.');
});
