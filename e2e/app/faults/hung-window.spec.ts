import { setTimeout as sleep } from 'node:timers/promises';
import { MAX } from '../../../src-main/protocol/limits';
import { expect, test } from '../../kit/app-driver';
import { answer, lastTurn, send } from '../../kit/app/steps';
import { gate } from '../../kit/scripted-model';

const WORDS = Array.from({ length: 2 * MAX.noticesUnderWay }, (_, at) => `word${at}`);

test('little is sent to a window that hangs, and it shows the whole text when it wakes', async ({
  driver,
}) => {
  const [hung, written, seen] = [gate(), gate(), gate()];
  const model = await driver.model(async function* () {
    yield 'First ';
    await hung.opened;
    // Slower than notices are batched, so that each word makes one.
    for (const word of WORDS) yield await sleep(35, `${word} `);
    written.open();
    await seen.opened;
  });
  const { electron, page } = await driver.launchWith({ agents: [{ id: 'solo' }] }, model.url);
  await send(page, 'Count.');
  await expect(lastTurn(page)).toContainText('First');

  const watch = await electron.evaluateHandle(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]!;
    const tally = { sent: 0, renderer: webContents.getOSProcessId() };
    const pass = webContents.send.bind(webContents);
    webContents.send = (...message) => (tally.sent++, pass(...message));
    return tally;
  });
  const { renderer } = await watch.jsonValue();
  process.kill(renderer, 'SIGSTOP');
  hung.open();
  await written.opened;
  const { sent } = await watch.jsonValue().finally(() => process.kill(renderer, 'SIGCONT'));
  // Some may have been sent, and taken, before it hung.
  expect(sent).toBeLessThan(MAX.noticesUnderWay + 8);

  const whole = `First ${WORDS.join(' ')}`;
  await expect(lastTurn(page)).toContainText(whole);
  seen.open();
  await expect(answer(page)).toHaveText(whole);
});
