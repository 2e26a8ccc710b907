import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '../../kit/app-driver';
import { expectAccessible } from '../../kit/app/axe';
import {
  answer,
  button,
  command,
  field,
  lastTurn,
  send,
  shot,
  showLayout,
  showTab,
} from '../../kit/app/steps';

const ROWS = Array.from({ length: 9 }, (_, at) => `What is the bill of table ${at + 11}?;${at + 11} EUR`);

test('a wrong answer and a spreadsheet become cases, and Improve mends the team', async ({ driver }) => {
  let drafts = 0;
  const model = await driver.model(({ agent, task, prompt, body }) => {
    if (body.format?.properties.right_answer)
      return JSON.stringify({ request: `Table ${++drafts}?`, right_answer: `${drafts} EUR` });
    if (body.format?.properties.passed)
      return JSON.stringify({ reason: 'I read it.', passed: /answer: "\d+ EUR/.test(prompt) });
    if (!agent) return 'State the sum, and write its currency as EUR.';
    const table = Number(/\d+/.exec(task)![0]);
    return table % 3 === 0 || body.messages[0].content.includes('EUR') ? `${table} EUR` : `${table} €`;
  });
  const { page } = await driver.launchWith(
    { agents: [{ id: 'clerk', name: 'Clerk', instructions: 'State the sum.' }] },
    model.url,
  );
  const dialog = page.getByRole('dialog');
  const score = async (passed: string) => {
    await button(page, 'Run live…').click();
    await button(page, 'Start 10 runs').click();
    await expect(page.getByRole('table', { name: 'Scores' }).getByRole('row').nth(1)).toContainText(passed);
    await expect(button(page, 'Stop checks')).toBeHidden();
  };

  await send(page, 'What is the bill of table 7?');
  await expect(answer(page)).toHaveText('7 €');
  await lastTurn(page).getByRole('button', { name: 'This went wrong' }).click();
  await field(page, 'A right answer').fill('It names the currency by its code.');
  await shot(page, 'case-from-run');
  await button(page, 'Save case').click();
  await expect(dialog).toBeHidden();
  await command(page, 'Improve the team');
  await expect(dialog).toContainText('The team has 1 case, and a search needs at least 10.');
  await button(page, 'Have a model draft 9').click();
  await expect(field(page, 'right_answer of case 9')).toHaveValue('9 EUR');
  await expect(dialog).toContainText('They are saved as model-labelled.');
  await expectAccessible(page, { strict: true });
  await button(page, 'Discard').click();

  await button(page, 'Add cases…').click();
  const path = join(driver.folder, 'Bills.csv');
  await writeFile(path, ['Question;Right', ...ROWS].join('\r\n'));
  await dialog.locator('input[type=file]').setInputFiles(path);
  await expect(field(page, 'What is expected is in')).toHaveValue('Right');
  await shot(page, 'cases-add');
  await button(page, 'Add 9 cases').click();
  await showLayout(page, 'Debug');
  await showTab(page, 'Checks');
  await expect(page.getByRole('table', { name: 'Checks' })).toContainText('9 cases');
  await score('3 of 10 (30%)');

  await button(page, 'Improve…').click();
  await shot(page, 'improve-setup');
  await button(page, 'Start').click();
  await expect(dialog).toContainText('+State the sum, and write its currency as EUR.');
  await expect(dialog).toContainText('4 of 4 (100%) after');
  await shot(page, 'improve-result');
  await button(page, 'Accept the change').click();
  await expect(page.getByRole('table', { name: 'Checks' })).toContainText('Was 3/9');

  await score('10 of 10 (100%), 1 model-judged');
  await shot(page, 'scores');
  await button(page, 'Compare the two ticked').click();
  await expect(dialog).toContainText('7 fixed and 0 broken. That is unlikely to be chance');
  await shot(page, 'scores-compared');
});
