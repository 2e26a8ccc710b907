import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'yaml';
import { expect, test } from '../kit/app-driver';
import {
  answer,
  button,
  field,
  node,
  openFile,
  send,
  shot,
  showTab,
  teamMenu,
  trust,
  unfold,
  wire,
} from '../kit/app/steps';

test('what is changed in the inspector, the palette and the YAML view is what the user meant', async ({
  driver,
}) => {
  const model = await driver.model(() => 'Hello.');
  const { page, electron } = await driver.launch(model.url);
  const saved = async () => parse((await driver.savedTeams())[0] ?? '{}');
  await button(page, 'Add Blank agent').click();
  await showTab(page, 'Palette');
  await button(page, 'Add Writer').click();
  await wire(page, 'agent', 'writer');
  await send(page, 'Hi');
  await expect(answer(page)).toHaveText('Hello.');

  await test.step('an id and a file’s name follow their names', async () => {
    await showTab(page, 'Inspector');
    await field(page, 'Name').fill('Chief editor');
    await button(page, 'Change its id to chief_editor too').click();
    await expect
      .poll(saved)
      .toMatchObject({ lead: 'chief_editor', edges: [{ from: 'chief_editor', to: 'writer' }] });
    await teamMenu(page, 'Rename…');
    await page.getByRole('dialog').getByLabel('Name', { exact: true }).fill('Newsroom');
    await page.getByRole('checkbox', { name: 'Rename its file too' }).check();
    await button(page, 'Rename').click();
    await expect(page.getByRole('dialog')).toBeHidden();
    expect(await readdir(join(driver.home, 'teams'))).toEqual([
      expect.stringMatching(/^newsroom-\w+\.team\.yaml$/),
    ]);
    await expect(answer(page)).toHaveText('Hello.');
  });

  await test.step('a provider of its own, and a number that is too large', async () => {
    await node(page, 'writer').click();
    await field(page, 'Provider').selectOption('anthropic');
    await expect(field(page, 'API key')).toBeVisible();
    await unfold(page, 'Teamwork');
    await field(page, 'Replicas').pressSequentially('100');
    await field(page, 'Replicas').blur();
    await expect(field(page, 'Replicas')).toHaveValue('');
    await expect
      .poll(async () => (await saved()).agents[1])
      .toMatchObject({ model: { provider: 'anthropic' } });
    await field(page, 'Provider').selectOption('');
    await expect(field(page, 'Save state')).toHaveText('Saved');
    expect((await saved()).agents[1].replicas).toBeUndefined();
  });

  await test.step('the workspace is picked', async () => {
    const folder = join(driver.folder, 'papers');
    await mkdir(folder);
    await electron.evaluate(({ dialog }, path) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [path] });
    }, folder);
    await showTab(page, 'Team');
    await button(page, 'Choose the workspace').click();
    await expect.poll(saved).toMatchObject({ workspace: folder });
  });

  await test.step('teams of one name are told apart, and an unknown key shows', async () => {
    const text = 'version: 1\nname: Twin\nlead: a\nagents:\n  - id: a\n    instrutions: Be brief.\n';
    for (const name of ['left', 'right']) {
      await writeFile(join(driver.folder, `${name}.team.yaml`), text);
      await openFile(page, join(driver.folder, `${name}.team.yaml`));
      await expect(button(page, 'Review and trust')).toBeVisible();
      if (name === 'left') await trust(page);
    }
    await button(page, '1 unknown key').click();
    await expect(
      page.getByText('Line 6: Unknown key "instrutions" has no effect. Did you mean'),
    ).toBeVisible();
    await shot(page, 'unknown-key');
    await button(page, 'Team: Twin').click();
    await expect(page.getByRole('menuitem', { name: /^Twin/ })).toHaveText([/left/, /right/]);
    await page.getByRole('menuitem', { name: /^Newsroom/ }).click();
  });

  await test.step('a team is dragged in as a node, and its trust is asked for at the first message', async () => {
    await showTab(page, 'Palette');
    await button(page, 'Add the team Twin')
      .last()
      .dragTo(page.locator('.canvas'), { targetPosition: { x: 300, y: 420 } });
    await expect(node(page, 'twin_team')).toBeVisible();
    await field(page, 'Message').fill('Again');
    await field(page, 'Message').press('Enter');
    await expect(page.getByRole('dialog', { name: 'Trust Twin?' })).toContainText(
      'This team uses it as a node.',
    );
    await button(page, 'Trust this team').click();
    await expect(page.getByRole('dialog')).toBeHidden();
    await field(page, 'Message').press('Enter');
    await expect(page.getByRole('article')).toHaveCount(2);
    await expect(answer(page)).toHaveText('Hello.');
  });
});
