import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PROJECT } from '../../src-main/domain/team/project';
import { expect, test } from '../kit/app-driver';
import { expectAccessible } from '../kit/app/axe';
import { answer, button, chat, command, drop, lastTurn, send, shot } from '../kit/app/steps';
import { ask, call } from '../kit/scripted-model';

const STEPS = ['Find what uses the old name', 'Rename the module', 'Report what changed'];
const REPORT = `# Renamed\n\n- [x] It is now src/tax.js.\n\n\`\`\`\n${'tax '.repeat(60)}\n\`\`\``;
const plan = (done: number) =>
  call('update_plan', {
    steps: STEPS.map((text, at) => ({
      text,
      status: at < done ? 'completed' : at === done ? 'in_progress' : 'pending',
    })),
  });

test('the project team shows its plan, and takes a change back when asked', async ({ driver }) => {
  const work = join(driver.folder, 'work');
  await mkdir(work);
  await writeFile(join(work, 'utils.js'), 'export const tax = 0.1;\n');
  const model = await driver.model(({ agent, task, results }) => {
    if (agent === 'reviewer') return 'APPROVE';
    if (agent === 'coder') return results[0] ?? [call('move_file', { path: 'utils.js', to: 'src/tax.js' })];
    if (task.includes('back')) return results[0] ?? [call('undo_change', { change: 1 })];
    return [[plan(1)], [ask('coder', task)], [plan(3)]][results.length] ?? REPORT;
  });
  const { page } = await driver.launchWith(PROJECT, model.url);
  await drop(page, work);
  await expect(button(page, 'Folder: work')).toBeVisible();
  const checklist = lastTurn(page).getByRole('group', { name: 'Plan' });

  await send(page, 'Give utils.js a better name');
  await expect(lastTurn(page)).toContainText('utils.js → src/tax.js');
  await expect(checklist.getByRole('listitem').nth(1).getByRole('img')).toHaveAccessibleName('In progress');
  await shot(page, 'project-plan');
  await button(page, 'Allow once').click();
  await expect(answer(page)).toBeVisible();
  await expect(checklist).toContainText('3 of 3 done');

  await send(page, 'Take that back');
  await expect(lastTurn(page)).toContainText('Undo a change to');
  await shot(page, 'project-undo');
  await button(page, 'Allow once').click();
  await expect(answer(page)).toContainText('Undid change 1');
  await expect(chat(page).getByRole('group', { name: 'Changes' })).toContainText('Undone');
  await expect(chat(page)).not.toContainText('No model wrote it');
  await expectAccessible(page, { strict: true });
  expect(await readFile(join(work, 'utils.js'), 'utf8')).toContain('tax');

  await command(page, 'template');
  await expect(page.getByRole('button', { name: /Works on your folder of code/ })).toBeVisible();
  await shot(page, 'project-template');
});
