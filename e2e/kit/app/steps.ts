// What a user does in the window, and where they look.
import { join } from 'node:path';
import { type Page, expect } from '@playwright/test';
import { expectAccessible } from './axe';
import type { App } from './launch';

export const node = (page: Page, id: string) => page.locator(`.react-flow__node[data-id="${id}"]`);
export const chat = (page: Page) => page.getByRole('region', { name: 'Chat' });
export const lastTurn = (page: Page) => chat(page).getByRole('article').last();
export const answer = (page: Page) => lastTurn(page).locator('.answer');
export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
export const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });
export const showTab = (page: Page, name: string) => page.getByRole('tab', { name }).click();

export const showLayout = (page: Page, name: string) =>
  page.getByRole('group', { name: 'Layout' }).getByText(name).click();

/** Opens a section of the inspector. */
export async function unfold(page: Page, title: string) {
  const section = page.locator(`details[data-title="${title}"]`);
  if ((await section.getAttribute('open')) === null) await section.locator('> summary').click();
}

/** The timeline's rows that hold all of these texts. Only those near the visible part exist. */
export function rows(page: Page, ...texts: string[]) {
  const all = page.getByRole('listbox', { name: 'Timeline' }).getByRole('option');
  return texts.reduce((found, hasText) => found.filter({ hasText }), all);
}

/** Scrolls through the timeline, and gives each row's text with single spaces. */
export async function wholeTimeline(page: Page) {
  await showTab(page, 'Timeline');
  const list = page.getByRole('listbox', { name: 'Timeline' });
  const count = Number(await rows(page).first().getAttribute('aria-setsize'));
  const texts: string[] = [];
  for (let index = 0; index < count; index++) {
    await list.evaluate((element, part) => element.scrollTo(0, element.scrollHeight * part), index / count);
    const cells = await list.locator(`#trace-${index}`).innerText();
    texts.push(cells.replace(/\s+/g, ' '));
  }
  return texts.join('\n');
}

/** Drags from the palette to a point of the canvas, in pixels from its top left corner. */
export async function dragAgent(page: Page, name: string, x: number, y: number) {
  await showTab(page, 'Palette');
  const agents = page.locator('.react-flow__node-agent');
  const before = await agents.count();
  await button(page, `Add ${name}`).dragTo(page.locator('.canvas'), { targetPosition: { x, y } });
  await expect(agents).toHaveCount(before + 1);
}

/** Draws an edge with the mouse. */
export async function wire(page: Page, from: string, to: string) {
  const edges = page.locator('.react-flow__edge');
  const before = await edges.count();
  await node(page, from).locator('.node-source').hover();
  await page.mouse.down();
  const { x, y, width, height } = (await node(page, to).boundingBox())!;
  await page.mouse.move(x + width / 2, y + height / 2, { steps: 6 });
  await page.mouse.up();
  await expect(edges).toHaveCount(before + 1);
}

/** The manager on the left, wired to the researcher, the coder and the writer. */
export async function drawTeam(page: Page) {
  await dragAgent(page, 'Project Manager', 140, 250);
  await dragAgent(page, 'Researcher', 490, 115);
  await dragAgent(page, 'Coder', 490, 250);
  await dragAgent(page, 'Writer', 490, 385);
  for (const id of ['researcher', 'coder', 'writer']) await wire(page, 'pm', id);
}

export async function selectEdge(page: Page, name: string) {
  await page.getByLabel(name, { exact: true }).press('Enter');
}

export async function send(page: Page, text: string) {
  await field(page, 'Message').fill(text);
  await field(page, 'Message').press('Enter');
  await expect(field(page, 'Message')).toHaveValue('');
}

export async function teamMenu(page: Page, item: string | RegExp) {
  await page.getByRole('button', { name: /^Team: / }).click();
  await page.getByRole('menuitem', { name: item }).click();
}

/** Runs the best match in the command palette. */
export async function command(page: Page, words: string) {
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('combobox', { name: 'Search the commands' }).fill(words);
  await page.keyboard.press('Enter');
}

export async function openFile(page: Page, path: string) {
  await expect(field(page, 'Save state')).toBeVisible();
  const chooser = page.waitForEvent('filechooser');
  await teamMenu(page, 'Open a team file');
  await (await chooser).setFiles(path);
}

/** Drops real files, as the system's file manager does. */
export async function drop(page: Page, ...files: string[]) {
  const session = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await session.send('Input.dispatchDragEvent', {
      type,
      x: 560,
      y: 120,
      data: { items: [], files, dragOperationsMask: 1 },
    });
}

export async function trust(page: Page) {
  await button(page, 'Review and trust').click();
  await button(page, 'Trust this team').click();
  await expect(button(page, 'Review and trust')).toBeHidden();
}

/** Saves what `start` downloads to `path`, in place of the save dialog. */
export async function saveAs({ electron }: App, path: string, start: () => Promise<void>) {
  const saved = electron.evaluate(
    ({ session }, to) =>
      new Promise((resolve) =>
        session.defaultSession.once('will-download', (_, item) => {
          item.setSavePath(to);
          item.once('done', (_event, state) => resolve(state));
        }),
      ),
    path,
  );
  await start();
  expect(await saved).toBe('completed');
}

export async function exportTeam(app: App, format: string, path: string) {
  await teamMenu(app.page, 'Export…');
  await app.page.getByRole('dialog').getByText(format, { exact: true }).click();
  await saveAs(app, path, () => button(app.page, 'Save…').click());
}

/** Notes each message that is drawn on its way, as `from>to:pattern`, since one is gone within a second. */
export async function watchTraffic(page: Page) {
  const seen = await page.evaluateHandle(() => {
    const packets = new Set<string>();
    new MutationObserver(() => {
      for (const { dataset } of document.querySelectorAll<HTMLElement>('.packet')) {
        packets.add(`${dataset.from}>${dataset.to}:${dataset.via}`);
      }
    }).observe(document.body, { childList: true, subtree: true });
    return packets;
  });
  return () => seen.evaluate((packets) => [...packets]);
}

/** Saves the window in both themes, if MUSTER_SHOTS names a folder. With MUSTER_AXE, axe judges it too. */
export async function shot(page: Page, name: string) {
  if (process.env.MUSTER_AXE) await expectAccessible(page, { strict: true });
  const folder = process.env.MUSTER_SHOTS;
  if (!folder) return;
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    await page.waitForTimeout(300);
    await page.screenshot({ path: join(folder, `${name}-${colorScheme}.png`) });
  }
  await page.emulateMedia({ colorScheme: null });
}
