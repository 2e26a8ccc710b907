import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { parse } from 'yaml';
import { expect, test } from '../kit/app-driver';
import { expectAccessible } from '../kit/app/axe';
import { type App, quit } from '../kit/app/launch';
import {
  answer,
  button,
  chat,
  command,
  field,
  node,
  rows,
  send,
  shot,
  showTab,
  teamMenu,
} from '../kit/app/steps';
import { ask, call } from '../kit/scripted-model';

const agents = (page: Page) => page.locator('.react-flow__node-agent');
const kinds = (page: Page) => page.locator('.line-label');
const selected = (page: Page) => page.locator('.react-flow__node.selected');
const item = (page: Page, name: string | RegExp) => page.getByRole('menuitem', { name });
const placeOf = (page: Page, id: string) => node(page, id).evaluate(({ style }) => style.transform);

async function drag(page: Page, from: Locator, right: number, down: number) {
  const { x, y, width, height } = (await from.boundingBox())!;
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + right, y + height / 2 + down, { steps: 4 });
  await page.mouse.up();
}

async function nativeMenu({ electron }: App, id: string) {
  const isEnabled = () =>
    electron.evaluate(({ Menu }, one) => Menu.getApplicationMenu()?.getMenuItemById(one)?.enabled, id);
  await expect.poll(isEnabled).toBe(true);
  await electron.evaluate(({ Menu }, one) => Menu.getApplicationMenu()?.getMenuItemById(one)?.click(), id);
}

const TEAM = {
  inputs: { topic: { default: 'boilers' } },
  agents: [
    { id: 'lead', abilities: ['ask_user'], position: { x: 0, y: 0 } },
    {
      id: 'checker',
      instructions: 'Check {topic}.',
      skills: ['no_such_skill'],
      model: { name: 'absent' },
      position: { x: 348, y: 0 },
    },
  ],
};

test('the canvas and the shell, as a designer uses them', async ({ driver }) => {
  const model = await driver.model(({ agent, results, prompt }) => {
    if (agent !== 'lead') return 'Checked.';
    if (results.length === 0) return [ask('checker', 'Check'), call('ask_user', { question: 'Which tone?' })];
    return prompt.includes('The boiler is red.') ? 'It is red.' : 'I got no file.';
  });
  const app = await driver.launchWith(TEAM, model.url);
  const { page, electron, path } = app;
  const saved = async () => parse(await readFile(path, 'utf8'));
  const press = (keys: string) => page.keyboard.press(keys.replace('Mod', 'ControlOrMeta'));
  const badge = (id: string) => node(page, id).locator('.node-problem');
  async function mend(id: string, name: string) {
    await badge(id).click();
    await item(page, name).click();
  }

  await test.step('problems show on the node, each with a mend', async () => {
    await expect(badge('checker')).toHaveText('Model missing +2 Fix');
    await expectAccessible(page);
    await badge('checker').press('Enter');
    await shot(page, 'canvas-problems');
    await item(page, "Use the team's model").press('Enter');
    await mend('checker', 'Take no_such_skill from it');
    await mend('checker', 'Let lead ask it');
    await expect(badge('checker')).toBeHidden();
  });

  await test.step('a team whose lead is renamed or deleted stays open, and cannot run until it is mended', async () => {
    await expect.poll(async () => (await saved()).edges).toHaveLength(1);
    const text = await readFile(path, 'utf8');
    await writeFile(path, text.replace('id: lead', 'id: boss'));
    await expect(badge('boss')).toHaveText('No lead Fix');
    await field(page, 'Message').fill('Go');
    await expect(button(page, 'Send')).toBeDisabled();
    await shot(page, 'canvas-no-lead');
    await button(page, 'Make boss the lead').click();
    await expect(button(page, 'Send')).toBeEnabled();
    await expect.poll(saved).toMatchObject({ lead: 'boss', edges: [{ from: 'boss', to: 'checker' }] });

    await node(page, 'boss').click();
    await press('Delete');
    await mend('checker', 'Make it the lead');
    await expect.poll(saved).toMatchObject({ lead: 'checker' });
    await button(page, 'Dismiss').click();
    await writeFile(path, text);
    await expect(node(page, 'lead').locator('.node-lead')).toBeVisible();
  });

  await test.step('an edge dropped on empty canvas adds an agent, in one step', async () => {
    await drag(page, node(page, 'lead').locator('.node-source'), 120, 130);
    await shot(page, 'canvas-drop');
    await item(page, 'Writer').click();
    await expect(field(page, 'delegate edge from lead to Writer')).toBeAttached();
    await press('Mod+z');
    await expect(agents(page)).toHaveCount(2);
    await expect(kinds(page)).toHaveCount(1);
    await press('Mod+Shift+z');
    await expect(kinds(page)).toHaveCount(2);
  });

  await test.step('the keyboard adds a teammate in the next column', async () => {
    await node(page, 'checker').press('Enter');
    await press('t');
    await item(page, 'Reviewer').press('Enter');
    await expect(field(page, 'delegate edge from checker to Reviewer')).toBeAttached();
    expect(await placeOf(page, 'reviewer')).toBe('translate(696px, 0px)');
    await press('Mod+z');
    await expect(agents(page)).toHaveCount(3);
    await press('f');
  });

  await test.step("an edge's kind changes in place, and a cycle is mended", async () => {
    await kinds(page).first().click();
    await shot(page, 'canvas-kind');
    await item(page, /^Next/).click();
    await node(page, 'checker').locator('.node-source').dragTo(node(page, 'lead'));
    await field(page, 'delegate edge from checker to lead').press('Enter');
    await press('k');
    await item(page, /^Next/).press('Enter');
    await expect(badge('lead')).toContainText('In a cycle');
    await mend('lead', 'Remove the edge checker → lead');
    await expect(kinds(page)).toHaveText(['Next', 'Delegate']);
    for (let step = 0; step < 4; step++) await press('Mod+z');
    await expect(kinds(page)).toHaveText(['Delegate', 'Delegate']);
  });

  await test.step('several agents are moved on the grid, and come back in one step', async () => {
    const before = [await placeOf(page, 'checker'), await placeOf(page, 'writer')];
    await node(page, 'checker').click();
    await node(page, 'writer').click({ modifiers: ['Shift'] });
    await expect(page.getByRole('heading', { name: '2 agents' })).toBeVisible();
    await drag(page, node(page, 'checker'), -9, -71);
    await expect.poll(async () => (await saved()).agents[1].position.y).toBeLessThan(0);
    for (const { position } of (await saved()).agents)
      expect([Math.abs(position.x % 12), Math.abs(position.y % 12)]).toEqual([0, 0]);
    expect(await placeOf(page, 'writer')).not.toBe(before[1]);
    await nativeMenu(app, 'undo');
    await expect
      .poll(async () => [await placeOf(page, 'checker'), await placeOf(page, 'writer')])
      .toEqual(before);
    await press('Mod+d');
    await expect(selected(page)).toHaveText([/checker 2/, /Writer 2/]);
    await press('Delete');
    await expect(agents(page)).toHaveCount(3);
    await button(page, 'Dismiss').click();
  });

  await test.step('a note is written, and the team is tidied', async () => {
    await press('Mod+e');
    await press('n');
    await field(page, 'Text of the note').pressSequentially('Keep <b>it</b> short');
    await press('Escape');
    await expect.poll(async () => (await saved()).sticky_notes?.[0].text).toBe('Keep <b>it</b> short');
    await press('Mod+z');
    await expect(field(page, 'Note 1')).toHaveText('Double-click to write.');
    await press('Mod+y');
    await expect(field(page, 'Note 1')).toHaveText('Keep <b>it</b> short');
    await command(page, 'auto-layout');
    await expect
      .poll(async () => (await saved()).agents.map(({ position }: any) => position.x))
      .toEqual([0, 348, 348]);
    await button(page, 'Minimap').click();
    await expect(page.locator('.minimap-node')).toHaveCount(4);
  });

  await test.step('a dropped file reaches the lead, and a user who is away is notified', async () => {
    await electron.evaluate(({ Notification }) => {
      const titles: string[] = ((globalThis as any).titles = []);
      Notification.isSupported = () => true;
      Notification.prototype.show = function () {
        titles.push(this.title);
      };
    });
    await page.evaluate(() => void (document.hasFocus = () => false));
    const titles = () => electron.evaluate(() => (globalThis as any).titles);
    const file = join(driver.folder, 'boiler.md');
    await writeFile(file, 'The boiler is red.');
    const { x, y } = (await chat(page).boundingBox())!;
    const devTools = await page.context().newCDPSession(page);
    const data = { items: [], files: [file], dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
      await devTools.send('Input.dispatchDragEvent', { type, x: x + 100, y: y + 200, data });
    await expect(page.getByRole('list', { name: 'Files to send' })).toHaveText('boiler.md');
    await node(page, 'lead').click();
    await shot(page, 'canvas-studio');
    await send(page, 'What colour?');
    await expect.poll(titles).toEqual(['Outside has a question for you']);
    await expect(field(page, 'Message')).toHaveAttribute('placeholder', 'Answer lead');
    await chat(page).locator('input[type=file]').setInputFiles(file);
    await send(page, 'Plain.');
    await expect(chat(page).getByRole('form').locator('.said-file')).toContainText('boiler');
    await expect(answer(page)).toHaveText('It is red.');
    await expect(chat(page)).toContainText('boiler.md');
    await expect.poll(titles).toEqual(['Outside has a question for you', 'Outside has answered']);
    await rows(page).last().click();
    await showTab(page, 'Skills');
    await expectAccessible(page);
  });

  await test.step("the narrowest window hides none of the timeline's controls", async () => {
    const resize = (width: number) =>
      electron.evaluate(
        ({ BrowserWindow }, to) => BrowserWindow.getAllWindows()[0].setContentSize(to, 800),
        width,
      );
    const { width } = (await chat(page).boundingBox())!;
    await button(page, 'Only failures').click();
    await resize(1000);
    await expect.poll(() => page.evaluate(() => innerWidth)).toBe(1000);
    for (const bar of ['.trace-toolbar', '.trace-pane > .pane-bar'])
      await expect.poll(() => page.locator(bar).evaluate((one) => one.scrollWidth - one.clientWidth)).toBe(0);
    await button(page, 'Clear all filters').click();
    await shot(page, 'canvas-narrow');
    // The panes are laid out anew, as they are for another team, while there is no room for them.
    await page.reload();
    await expect(chat(page)).toBeVisible();
    await resize(1280);
    await expect.poll(async () => (await chat(page).boundingBox())!.width).toBeCloseTo(width, -1);
  });

  await test.step('agents go to another team, by the clipboard and by the library', async () => {
    await node(page, 'checker').click({ button: 'right' });
    await item(page, 'Save to your agents').click();
    const { x, y, width, height } = (await page.locator('.canvas').boundingBox())!;
    await page.keyboard.down('Shift');
    await page.mouse.move(x + 16, y + height - 16);
    await page.mouse.down();
    await page.mouse.move(x + width - 50, y + 50, { steps: 3 });
    await page.mouse.up();
    await page.keyboard.up('Shift');
    await expect(selected(page)).toHaveCount(4);
    await press('Mod+c');
    await press('Mod+n');
    await expect(page.getByRole('heading', { name: 'Build your team' })).toBeVisible();
    await press('Mod+v');
    await expect(kinds(page)).toHaveCount(2);
    await expect(node(page, 'lead').locator('.node-lead')).toBeVisible();
    await expect(field(page, 'Note 1')).toBeVisible();
    await showTab(page, 'Palette');
    await button(page, 'Add your checker').click();
    await expect(badge('checker2')).toBeVisible();
    await button(page, 'Add the team Outside').click();
    await node(page, 'outside_team').press('Enter');
    await field(page, 'Team file').fill('gone.team.yaml');
    await expect(badge('outside_team')).toContainText('Team cannot run');
    await press('Mod+k');
    await expect(
      page.getByRole('group', { name: 'Open a team' }).getByRole('option', { name: 'Outside' }),
    ).toBeAttached();
    await shot(page, 'canvas-commands');
    await expectAccessible(page);
    const chooser = page.waitForEvent('filechooser');
    await press('Escape');
    await expect(page.locator('.backdrop')).toHaveCount(0);
    await nativeMenu(app, 'team.open');
    await (await chooser).setFiles(path);
    await expect(button(page, 'Team: Outside')).toBeVisible();
  });

  await test.step('the window, its panes and the library outlast a restart', async () => {
    const bounds = { x: 40, y: 50, width: 1100, height: 700 };
    await electron.evaluate(
      ({ BrowserWindow }, to) => BrowserWindow.getAllWindows()[0].setBounds(to),
      bounds,
    );
    await expect.poll(() => page.evaluate(() => innerWidth)).toBeLessThanOrEqual(1100);
    await drag(page, page.getByRole('separator', { name: 'Resize the chat' }), -60, 0);
    await press('Mod+j');
    await expect(button(page, 'Show panel')).toBeVisible();
    const { width } = (await chat(page).boundingBox())!;
    expect(width).toBeGreaterThan(370);
    await quit(app);
    const again = await driver.launch(model.url);
    await expect(button(again.page, 'Add your checker')).toBeVisible();
    await expect(button(again.page, 'Show panel')).toBeVisible();
    await expect.poll(async () => (await chat(again.page).boundingBox())!.width).toBeCloseTo(width, -1);
    expect(
      await again.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds()),
    ).toEqual(bounds);
    await button(again.page, 'Show panel').click();
    await expect
      .poll(async () => (await again.page.locator('.trace-pane').boundingBox())!.height)
      .toBeGreaterThan(200);
    await teamMenu(again.page, 'New team');
    await expect(again.page.getByRole('heading', { name: 'Build your team' })).toBeVisible();
    await button(again.page, 'Add your checker').click();
    await expect(field(again.page, 'topic')).toBeVisible();
  });
});
