import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { FileChooser, Page } from '@playwright/test';
import { expect, test } from '../kit/app-driver';
import { expectAccessible } from '../kit/app/axe';
import {
  answer,
  button,
  chat,
  drop,
  exportTeam,
  field,
  node,
  send,
  shot,
  showTab,
  teamMenu,
  trust,
} from '../kit/app/steps';
import { ROOT } from '../kit/paths';

const example = (name: string) => join(ROOT, 'examples', 'import', name);

async function choose(page: Page, file: Parameters<FileChooser['setFiles']>[0]) {
  const chooser = page.waitForEvent('filechooser');
  await button(page, 'Choose files…').click();
  await (await chooser).setFiles(file);
}

test('a team of each kind is imported, by menu and by drop, and exported again', async ({ driver }) => {
  const model = await driver.model(({ agent }) => `From ${agent}`);
  const app = await driver.launch(model.url);
  const { page } = app;
  const lost = page.getByRole('region', { name: 'Left out or changed' });
  await expect(field(page, 'Save state')).toBeVisible();

  await test.step('AutoGen Studio, after a file that is no team', async () => {
    await teamMenu(page, 'Import a team');
    await choose(page, join(ROOT, 'tsconfig.json'));
    await expect(page.getByRole('dialog').getByRole('alert')).toContainText('No team was found');
    await shot(page, 'import-choose');
    // Without a path, as a browser gives it.
    const buffer = await readFile(example('help-desk.json'));
    await choose(page, { name: 'help-desk.json', mimeType: 'application/json', buffer });
    await expect(lost).toContainText('The API key is dropped');
    await button(page, 'Import').click();
    await expect(node(page, 'billing')).toContainText('Knows the invoices.');
  });

  await test.step('CrewAI as JSONC', async () => {
    await drop(page, example('crewai-jsonc'));
    await button(page, 'Import').click();
    await expect(chat(page).getByLabel('month')).toHaveValue('October');
  });

  await test.step('CrewAI as YAML, which asks for its inputs', async () => {
    await drop(page, example('crewai'));
    await expect(lost).toContainText('TramTimesTool');
    await shot(page, 'import-preview');
    await expectAccessible(page);
    await button(page, 'Import').click();
    await expect(node(page, 'scout')).toBeVisible();
    await trust(page);
    await field(page, 'town').fill('Delft');
    await field(page, 'Message').fill('Go');
    await field(page, 'Message').press('Enter');
    await expect(chat(page).getByRole('alert')).toContainText('needs a value for days');
    await field(page, 'days').fill('3');
    await shot(page, 'inputs');
    await send(page, 'Go');
    await expect(answer(page)).toContainText('From planner');
    expect(model.calls[0]!.prompt).toContain('ten sights in Delft');
    await shot(page, 'inputs-after');
  });

  await test.step('Hermes-style folders, then out as pictures and as a bundle', async () => {
    await drop(page, example('hermes/editor'), example('hermes/counter'));
    await button(page, 'Import').click();
    await expect(node(page, 'counter')).toBeVisible();
    const [png, svg, bundle] = ['a.png', 'a.svg', 'a.zip'].map((name) => join(driver.folder, name));
    await exportTeam(app, 'PNG', png);
    await exportTeam(app, 'SVG', svg);
    await exportTeam(app, 'Bundle', bundle);
    expect((await readFile(png)).toString('latin1', 1, 4)).toBe('PNG');
    expect(await readFile(svg, 'utf8')).toMatch(/^<svg.*>Counter<.*>Editor<.*>Delegate</);
    await teamMenu(page, 'Export…');
    await shot(page, 'export-yaml');
    await expectAccessible(page);
    await showTab(page, 'PNG');
    await shot(page, 'export-picture');
    await page.keyboard.press('Escape');
    await drop(page, bundle);
    await expect(page.getByRole('dialog')).toContainText(/letters\.py.*Everything is carried over/);
    await page.keyboard.press('Escape');
  });

  await test.step('a bundle brings an inner team with its inputs, and a picture shows notes', async () => {
    await showTab(page, 'Palette');
    await button(page, 'Add the team Town guide').click();
    await expect(field(page, 'town')).toBeVisible();
    await showTab(page, 'YAML');
    await expect(field(page, 'Save state')).toHaveText('Saved');
    await field(page, 'Team file').and(page.locator('.cm-content')).press('ControlOrMeta+Home');
    await page.keyboard.insertText(
      'sticky_notes: [{ text: "Ask <b>first</b>, and then wait for the guide.", position: { x: 0, y: -120 } }]\n',
    );
    await expect(field(page, 'Note 1')).toBeAttached();
    const [svg, bundle] = ['b.svg', 'b.muster'].map((name) => join(driver.folder, name));
    await exportTeam(app, 'SVG', svg);
    expect(await readFile(svg, 'utf8')).toContain('Ask &lt;b&gt;first');
    await exportTeam(app, 'Bundle', bundle);
    await drop(page, bundle);
    await expect(page.getByRole('dialog')).toContainText('teams/town-guide/town-guide.team.yaml');
    await shot(page, 'import-bundle');
    await button(page, 'Import').click();
    await expect(page.getByRole('dialog')).toBeHidden();
  });

  await test.step('a message to that bundle, once trusted, asks about its inner team', async () => {
    await trust(page);
    await field(page, 'town').fill('Delft');
    await field(page, 'days').fill('3');
    await field(page, 'Message').fill('Go');
    await field(page, 'Message').press('Enter');
    await expect(page.getByRole('dialog', { name: 'Trust Town guide?' })).toBeVisible();
    await button(page, 'Trust this team').click();
    await expect(page.getByRole('dialog')).toBeHidden();
    await send(page, 'Go');
    await expect(answer(page)).toContainText('From editor');
  });

  await test.step('"Keep both" leaves the copy of that bundle with its skill and its inner team', async () => {
    const path = (await page.getByTitle(/\.team\.yaml$/).getAttribute('title'))!;
    const text = await readFile(path, 'utf8');
    await node(page, 'counter').press('Enter');
    await writeFile(path, `${text}: [`);
    await field(page, 'Name').fill('Mine');
    await writeFile(path, text.replace('name: Counter', 'name: Theirs'));
    await button(page, 'Keep both').click();
    await expect(page.getByRole('button', { name: /^Team: .*\(my edits\)/ })).toBeVisible();
    await teamMenu(page, 'Export…');
    await showTab(page, 'Bundle');
    await expect(page.getByRole('dialog')).toContainText(/letters\.py.*town-guide\.team\.yaml/);
    await page.keyboard.press('Escape');
    await node(page, 'town_guide_team').press('Enter');
    await button(page, 'Open this team').click();
    await expect(node(page, 'scout')).toBeVisible();
  });

  await test.step('five imports of one team can be told apart', async () => {
    for (let count = 0; count < 4; count++) {
      await drop(page, example('help-desk.json'));
      await button(page, 'Import').click();
      await expect(page.getByRole('dialog')).toBeHidden();
    }
    await page.getByRole('button', { name: /^Team: / }).click();
    const twins = page.getByRole('menuitem', { name: /^Help desk/i });
    await expect(twins).toHaveCount(5);
    expect(new Set(await twins.allInnerTexts()).size).toBe(5);
    await shot(page, 'five-imports');
  });
});

test('the YAML view, the canvas and the file stay in step, and nothing is lost', async ({ driver }) => {
  const { page, path } = await driver.launchWith({ agents: [{ id: 'solo', description: 'First.' }] });
  const editor = field(page, 'Team file');
  const saved = () => readFile(path, 'utf8');
  const append = async (text: string) => {
    await editor.press('ControlOrMeta+End');
    await page.keyboard.insertText(text);
  };
  const original = await saved();
  await showTab(page, 'YAML');

  await test.step('what is typed reaches the canvas once it is a team', async () => {
    await append('  - id: second # Mine.\nedges: [{ from: solo, to: sec }]');
    await expect(page.getByRole('alert')).toContainText('Line 8: Unknown agent "sec"');
    await shot(page, 'yaml-fault');
    expect(await saved()).toBe(original);
    await writeFile(path, original.replace('name: Outside', 'name: Renamed'));
    await expect(editor).toContainText(/Renamed.*Mine/);
    for (let count = 0; count < 3; count++) await editor.press('ArrowLeft');
    await page.keyboard.insertText('ond');
    await expect(node(page, 'second')).toBeVisible();
  });

  await test.step('an edit on the canvas changes one line', async () => {
    const before = await saved();
    await node(page, 'solo').click();
    await field(page, 'Description').fill('Second.');
    await expect(editor).toContainText('Second.');
    expect((await saved()).trimEnd()).toBe(before.replace('First.', 'Second.'));
    await shot(page, 'yaml');
    await expectAccessible(page);
  });

  await test.step('edits on both sides are joined', async () => {
    const good = await saved();
    await writeFile(path, `${good}: [`);
    await expect(button(page, 'Restore the last good version')).toBeVisible();
    await field(page, 'Name').fill('Named here');
    await writeFile(path, good.replace('Second.', 'From outside.'));
    await expect.poll(saved).toMatch(/From outside\..*Named here.*# Mine\./s);
  });

  await test.step('where both sides changed one thing, keeping mine keeps theirs as a version', async () => {
    const good = await saved();
    await writeFile(path, `${good}: [`);
    await expect(button(page, 'Restore the last good version')).toBeVisible();
    await field(page, 'Name').fill('My name');
    await writeFile(path, good.replace('Named here', 'Their name'));
    await button(page, 'Keep mine').click();
    await expect.poll(saved).toBe(good.replace('Named here', 'My name'));
    await button(page, 'Earlier versions').click();
    await expect(page.getByRole('dialog')).toContainText(/\+ +name: Their name/);
    await page.keyboard.press('Escape');
  });

  await test.step('an earlier version comes back', async () => {
    await button(page, 'Earlier versions').click();
    await page.getByRole('tablist', { name: 'Versions' }).getByRole('tab').last().click();
    await expect(page.getByRole('dialog')).toContainText(/\+ +description: First\./);
    await shot(page, 'versions');
    await expectAccessible(page);
    await button(page, 'Restore this version').click();
    await expect(node(page, 'second')).toBeHidden();
    expect(await saved()).toBe(original);
  });
});
