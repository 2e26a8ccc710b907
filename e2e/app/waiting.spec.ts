import { expect, test } from '../kit/app-driver';
import { quit } from '../kit/app/launch';
import { answer, button, send, shot, teamMenu } from '../kit/app/steps';
import { call } from '../kit/scripted-model';

test('a run that waits in another chat or team is shown in the top bar, also after a restart', async ({
  driver,
}) => {
  const model = await driver.model(({ task, results }) => {
    if (results.length > 0) return `Done: ${task}`;
    return task === 'Save a note.'
      ? [call('write_file', { path: 'note.md', content: 'Hi' })]
      : [call('ask_user', { question: 'Which colour?' })];
  });
  const agents = [{ id: 'solo', skills: ['write_file'], abilities: ['ask_user'] }];
  const first = await driver.launchWith({ agents }, model.url);
  await send(first.page, 'Save a note.');
  await expect(button(first.page, 'Allow once')).toBeVisible();
  await button(first.page, 'New chat').click();
  await send(first.page, 'Pick a colour.');
  await expect(first.page.getByPlaceholder('Answer solo')).toBeVisible();
  await expect(button(first.page, '1 run waits for you')).toBeVisible();
  await teamMenu(first.page, 'New team');
  await expect(button(first.page, '2 runs wait for you')).toBeVisible();
  await quit(first);

  const { page } = await driver.launch(model.url);
  await button(page, '2 runs wait for you').click();
  await expect(page.getByRole('menuitem')).toHaveText(['Save a note.Approval', 'Pick a colour.Question']);
  await shot(page, 'waiting');
  await page.getByRole('menuitem', { name: 'Save a note.' }).click();
  await button(page, 'Allow once').click();
  await expect(answer(page)).toHaveText('Done: Save a note.');
  await button(page, '1 run waits for you').click();
  await page.getByRole('menuitem', { name: 'Pick a colour.' }).click();
  await expect(page.getByPlaceholder('Answer solo')).toBeVisible();
  await expect(page.getByRole('button', { name: /for you$/ })).toBeHidden();
});
