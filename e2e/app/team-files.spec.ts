import { existsSync } from 'node:fs';
import { mkdir, readFile, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '../kit/app-driver';
import {
  answer,
  button,
  chat,
  exportTeam,
  field,
  node,
  openFile,
  send,
  shot,
  showTab,
  teamMenu,
  trust,
} from '../kit/app/steps';
import { ask, call } from '../kit/scripted-model';

const TEXT = `version: 1
name: Shop
lead: pm
mcp_servers:
  db: { command: 'true', env: { MYSQL_PASS: swordfish, MODE: fast } }
agents:
  - id: pm
    description: Splits the work.
  # Why the clerk is here.
  - id: clerk # Cheap.
    instructions: Private words.
    skills: [list_files, read_document]
  - id: writer
edges:
  # The clerk goes first.
  - { from: pm, to: clerk }
  - { from: pm, to: writer }
sticky_notes:
  - { text: Old note, position: { x: 0, y: -140 } }
`;

test('the window loses nothing of a team’s file, and gives nothing private away', async ({ driver }) => {
  const model = await driver.model(({ agent, task, results }) =>
    agent === 'pm'
      ? results[0]
        ? JSON.parse(results[0]).response
        : [ask('clerk', 'Original')]
      : `Got ${task}`,
  );
  const app = await driver.launch(model.url);
  const { page } = app;
  const path = join(driver.folder, 'shop.team.yaml');
  const onDisk = () => readFile(path, 'utf8');
  const changeOnDisk = async (from: string, to: string) =>
    writeFile(path, (await onDisk()).replace(from, to));
  await writeFile(path, TEXT);
  await openFile(page, path);
  await trust(page);

  await test.step('Undo in the notice gives the file back as it was', async () => {
    await node(page, 'clerk').press('Enter');
    await node(page, 'clerk').press('Delete');
    await expect.poll(onDisk).not.toContain('clerk');
    await page.locator('.toast').getByRole('button', { name: 'Undo' }).click();
    await expect.poll(onDisk).toBe(TEXT);
  });

  await test.step('an export says what it took out, and a picture shows what the canvas shows', async () => {
    const svg = join(driver.folder, 'team.svg');
    await exportTeam(app, 'SVG', svg);
    expect(await readFile(svg, 'utf8')).toContain('No description yet.');
    expect(await readFile(svg, 'utf8')).not.toMatch(/Private|list_files/);
    await teamMenu(page, 'Export…');
    await expect(page.getByRole('region', { name: 'Not in the export' })).toContainText(
      '${secret:MYSQL_PASS}',
    );
    await shot(page, 'export-secrets');
    await showTab(page, 'PNG');
    await expect(page.getByAltText('The team')).toBeVisible();
    await shot(page, 'export-plain-picture');
    await page.keyboard.press('Escape');
  });

  await test.step('a field with the cursor in it takes up a change on disk', async () => {
    await node(page, 'clerk').press('Enter');
    await field(page, 'Instructions').fill('Typed here. ');
    await expect.poll(onDisk).toContain('Typed here.');
    await expect(field(page, 'Instructions')).toHaveValue('Typed here. ');
    await changeOnDisk('Typed here.', 'From disk');
    await expect(field(page, 'Instructions')).toHaveValue('From disk');
    await page.keyboard.type('!');
    await expect.poll(onDisk).toContain('From disk!');

    await page.locator('.sticky-note').dblclick();
    await expect(field(page, 'Text of the note')).toBeFocused();
    await changeOnDisk('Old note', 'New note');
    await expect(field(page, 'Text of the note')).toHaveValue('New note');
    await page.keyboard.press('Home');
    await page.keyboard.type('A ');
    await expect.poll(onDisk).toContain('A New note');
  });

  await test.step('the edit of a held message outlasts a reload', async () => {
    await page.locator('.line-label').first().hover();
    await button(page, 'Breakpoint on pm → clerk').click();
    await send(page, 'Go');
    const text = page.getByRole('region', { name: 'Held message' }).getByLabel('Text', { exact: true });
    await text.fill('Edited');
    await page.reload();
    await expect(text).toHaveValue('Edited');
    await shot(page, 'held-after-reload');
    await button(page, 'Continue').click();
    await expect(text).toHaveValue('Got Edited');
    await button(page, 'Continue').click();
    await expect(answer(page)).toHaveText('Got Edited');
  });
});

test('a mistyped workspace is asked about, and an attached file leaves the project as it is', async ({
  driver,
}) => {
  const model = await driver.model(
    ({ task, results }) =>
      results[0] ?? [call('read_document', { path: /Attached file: (.*)/.exec(task)?.[1] })],
  );
  const [project, notes] = [join(driver.folder, 'project'), join(driver.folder, 'notes.md')];
  await mkdir(project);
  await writeFile(notes, 'The boiler is red.');
  const team = { workspace: './projcet', agents: [{ id: 'pm', skills: ['read_document'] }] };
  const { page, path } = await driver.launchWith(team, model.url);

  await chat(page).locator('input[type=file]').setInputFiles(notes);
  await field(page, 'Message').fill('What colour?');
  await field(page, 'Message').press('Enter');
  await expect(chat(page).getByRole('alert')).toContainText('does not exist');
  await shot(page, 'workspace-missing');
  await button(page, 'Use that folder').click();
  await expect.poll(() => readFile(path, 'utf8')).toContain('workspace: ./project');
  await send(page, 'What colour?');
  await expect(answer(page)).toContainText('The boiler is red.');
  await shot(page, 'attached-file');
  expect([await readdir(project), existsSync(join(driver.folder, 'projcet'))]).toEqual([[], false]);

  await showTab(page, 'Team');
  await field(page, 'Workspace').fill('./drafts');
  await button(page, 'Make an empty folder').click();
  await expect(button(page, 'Make an empty folder')).toBeHidden();
  expect(await readdir(join(driver.folder, 'drafts'))).toEqual([]);
});
