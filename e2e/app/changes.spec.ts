import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '../kit/app-driver';
import { answer, button, lastTurn, rows, send, shot } from '../kit/app/steps';
import { call } from '../kit/scripted-model';

test('a run’s changes are shown, undone and redone, and its fork’s are compared and applied', async ({
  driver,
}) => {
  const work = join(driver.folder, 'work');
  const read = (name: string) => readFile(join(work, name), 'utf8').catch(() => undefined);
  await mkdir(work);
  await writeFile(join(work, 'prices.csv'), 'item,price\ntea,3\ncake,4\n');
  await writeFile(join(work, 'draft.txt'), 'A draft\n');
  let reports = 0;
  const model = await driver.model(({ results }) => {
    if (results.length === 0)
      return [call('run_command', { command: 'echo coffee,5 >> prices.csv; rm draft.txt' })];
    if (results.length > 1) return 'The prices are up to date.';
    return [call('write_file', { path: 'docs/report.md', content: `# Prices\n\nReport ${++reports}.\n` })];
  });
  const agents = [{ id: 'clerk', name: 'Clerk', skills: ['run_command', 'write_file'] }];
  const { page } = await driver.launchWith({ workspace: './work', agents }, model.url);
  const changes = lastTurn(page).getByRole('group', { name: 'Changes' });
  const dialog = page.getByRole('dialog');
  const confirm = async (name: string) => {
    await dialog.getByRole('button', { name, exact: true }).click();
    await expect(dialog).toBeHidden();
  };

  await send(page, 'Update the prices');
  await expect(lastTurn(page)).toContainText('Undo does not cover .git');
  await shot(page, 'changes-approval');
  await button(page, 'Allow once').click();
  await expect(lastTurn(page)).toContainText('Report 1.');
  await button(page, 'Allow always').click();
  await expect(answer(page)).toBeVisible();
  await expect(changes).toContainText('3 files changed');
  await changes.getByRole('button', { name: 'prices.csv Modified' }).click();
  await expect(changes.getByRole('figure').last()).toContainText('+coffee,5');
  await shot(page, 'changes');

  await writeFile(join(work, 'prices.csv'), 'My own prices\n');
  await button(page, 'Undo all').click();
  await expect(dialog.getByRole('list', { name: 'Files that will be left' })).toContainText(
    /prices.csv.*changed since/,
  );
  await shot(page, 'changes-undo');
  await confirm('Undo');
  expect(await Promise.all(['draft.txt', 'docs/report.md', 'prices.csv'].map(read))).toEqual([
    'A draft\n',
    undefined,
    'My own prices\n',
  ]);
  await button(page, 'Show by step').click();
  await expect(changes.getByRole('group', { name: 'Step 2' })).toContainText('Undone');
  await shot(page, 'changes-steps');
  await button(page, 'Redo').click();
  await confirm('Redo');
  expect(await read('docs/report.md')).toContain('Report 1.');

  await button(page, 'Show trace').click();
  await rows(page, 'decided', 'Write a file').click();
  await button(page, 'Fork from here').click();
  await expect(dialog).toContainText('its own copy of the files as they were');
  await shot(page, 'changes-fork');
  await button(page, 'Fork').click();
  await expect(changes).toContainText('In a copy of the folder');
  await expect(answer(page)).toBeVisible();
  await shot(page, 'changes-forked');
  await page.getByRole('complementary', { name: 'Fork' }).getByRole('button', { name: 'Compare' }).click();
  await expect(page.getByRole('list', { name: 'Files that differ' })).toContainText(/-Report 1.*\+Report 2/s);
  await shot(page, 'changes-compare');
  await page.keyboard.press('Escape');
  expect(await read('docs/report.md')).toContain('Report 1.');
  await button(page, 'Apply').click();
  await expect(dialog).toContainText('+Report 2.');
  await shot(page, 'changes-apply');
  await confirm('Apply');
  expect(await read('docs/report.md')).toContain('Report 2.');
  await button(page, 'Take back').click();
  await confirm('Take back');
  expect(await read('docs/report.md')).toContain('Report 1.');
});
