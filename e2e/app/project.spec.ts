import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '../kit/app-driver';
import { answer, button, lastTurn, send, shot, showTab } from '../kit/app/steps';
import { call } from '../kit/scripted-model';

test('a folder and a mode are chosen, commands show their output, and the Files pane follows', async ({
  driver,
}) => {
  const shop = join(driver.folder, 'shop');
  await mkdir(join(shop, 'src'), { recursive: true });
  await mkdir(join(shop, 'data'));
  await writeFile(join(shop, 'src/price.ts'), 'export const price = 3;\n');
  await writeFile(join(shop, 'old.md'), 'Old\n');
  await writeFile(join(shop, '.env'), 'KEY=hidden\n');
  for (let at = 0; at < 500; at++) await writeFile(join(shop, `data/row-${at}.txt`), `Row ${at}\n`);
  const calls = [
    { command: 'ls src' },
    { command: 'ls -a' },
    { command: 'echo Listening on 3000; sleep 600', background: true },
    {
      command:
        'echo "export const price = 4;" > src/price.ts; rm old.md; echo 2 tests passed; until [ -e go ]; do sleep 0.1; done',
    },
  ];
  const model = await driver.model(({ results }) =>
    calls[results.length] ? [call('run_command', calls[results.length]!)] : 'The price is 4.',
  );
  const agents = [{ id: 'coder', name: 'Coder', skills: ['run_command'] }];
  const { page, electron } = await driver.launchWith({ agents }, model.url);
  const item = (name: string | RegExp) => page.getByRole('treeitem', { name, exact: true });

  await showTab(page, 'Files');
  await expect(page.getByText('This folder is empty')).toBeVisible();
  await shot(page, 'files-empty');
  await electron.evaluate(({ dialog }, path) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [path] });
  }, shop);
  await button(page, 'Choose a folder…').click();
  await expect(button(page, 'Folder: shop')).toBeVisible();

  await send(page, 'Raise the price');
  await expect(button(page, 'Always for ls …')).toBeVisible();
  await shot(page, 'prefix-approval');
  await button(page, 'Always for ls …').click();
  await expect(lastTurn(page)).toContainText('Run a command in the background');
  await button(page, 'Mode: Ask first').click();
  await shot(page, 'modes');
  await page.getByRole('menuitem', { name: 'Work freely' }).click();
  await expect(lastTurn(page).getByRole('log')).toContainText(['2 tests passed', 'Listening on 3000']);
  await shot(page, 'commands-running');
  await button(page, 'Stop this command').click();
  await expect(button(page, 'Stop this command')).toBeHidden();
  await writeFile(join(shop, 'go'), '');
  await expect(answer(page)).toBeVisible();
  await expect(lastTurn(page)).toContainText('Review its changes');

  await expect(item('old.md, deleted')).toBeVisible();
  await item('src, holds changes').click();
  await expect(item('price.ts, modified')).toBeVisible();
  await page.keyboard.press('ArrowRight');
  const view = page.locator('.files-view');
  await expect(view).toContainText('+export const price = 4;');
  await shot(page, 'files-diff');
  await view.getByRole('tab', { name: 'File' }).click();
  await writeFile(join(shop, 'src/price.ts'), 'export const price = 5;\n');
  await expect(view.locator('.cm-content')).toContainText('price = 5');
  await shot(page, 'files-text');
  await item('.env').click();
  await expect(view).toContainText('secret file');
  await page.keyboard.press('Home');
  await page.keyboard.press('Enter');
  await expect(item('row-2.txt')).toBeVisible();
  await page.keyboard.type('row-499');
  await expect(view).toContainText('Row 499');
  expect(await page.getByRole('treeitem').count()).toBeLessThan(50);

  await page.reload();
  await expect(button(page, 'Mode: Work freely')).toBeVisible();
  await button(page, 'New chat').click();
  await expect(button(page, 'Mode: Ask first')).toBeVisible();
  await expect(button(page, 'Folder: shop')).toBeVisible();
});
