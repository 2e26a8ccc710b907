// Opening and scrolling a run of 100,000 messages in the real window, and what the renderer then holds.
import { existsSync } from 'node:fs';
import { loadavg } from 'node:os';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { expect, test } from 'vitest';
import { button, field } from '../e2e/kit/app/steps';
import { LONG_TEAM, longRun } from '../e2e/kit/samples/long-run';
import { openStore } from '../src-main/journal/store';
import { memoryOf, percentile, tasksDuring, windowWith } from './window';

const SIZES = [1000, 10_000, 100_000];
const SCROLL = { frames: 120, pxPerSecond: 3000 };

/** From the choice in the menu of chats until the answer and the timeline's rows are painted. */
async function open(page: Page, messages: number) {
  await button(page, 'New chat').click();
  await button(page, 'Chats').click();
  const item = page.getByRole('menuitem', { name: `run of-${messages}.` });
  return item.evaluate(async (element: HTMLElement) => {
    const began = performance.now();
    element.click();
    while (!['.answer', '.turn-foot', '.trace-row'].every((part) => document.querySelector(part)))
      await new Promise(requestAnimationFrame);
    await new Promise((resolve) => setTimeout(resolve));
    return Math.round(performance.now() - began);
  });
}

/** Jumps to the middle, then scrolls on at the speed of a hard flick. A frame is blank if a row in sight is missing. */
function scroll(page: Page) {
  return page.locator('.trace').evaluate(async (list, { frames, pxPerSecond }) => {
    const isFull = () => {
      const { top, bottom } = list.getBoundingClientRect();
      const rows = list.querySelectorAll('.trace-row');
      const [first, last] = [rows[0], rows[rows.length - 1]].map((row) => row?.getBoundingClientRect());
      return first && last && first.top <= top + 26 && last.bottom >= bottom - 16;
    };
    const jumped = performance.now();
    const middle = (list.scrollTop = list.scrollHeight / 2);
    do await new Promise(requestAnimationFrame);
    while (!isFull());
    const jump = Math.round(performance.now() - jumped);

    const times: number[] = [await new Promise(requestAnimationFrame)];
    let blank = 0;
    while (times.length <= frames) {
      list.scrollTop = middle + ((times.at(-1)! - times[0]) * pxPerSecond) / 1000;
      times.push(await new Promise(requestAnimationFrame));
      if (!isFull()) blank += 1;
    }
    return { jump, blank, gaps: times.slice(1).map((time, at) => time - times[at]) };
  }, SCROLL);
}

test('a run of 100,000 messages', { timeout: 300_000 }, async () => {
  const { home, path, reopen, page: first } = await windowWith(LONG_TEAM);
  const store = openStore(home);
  for (const size of SIZES.toReversed())
    store.journal.append(`of-${size}`, [...longRun(`of-${size}`, path, size, (seq) => seq)]);
  store.close();

  console.log(`Open, with no saved outline: ${await open(first, 100_000)} ms`);
  await expect.poll(() => existsSync(join(home, 'outlines', '1.outline'))).toBe(true);
  await open(first, 1000);

  const page = await reopen();
  await page.locator('.trace-row').first().waitFor();
  console.log(`Open, after a restart: ${await open(page, 100_000)} ms`);
  expect(await page.locator('.trace-status').innerText()).toContain('100,010 messages');

  await button(page, 'Maximise panel').click();
  for (const name of ['Sequence', 'Waterfall', 'Table']) {
    await page.getByRole('radio', { name }).click();
    await page.locator(`.trace[data-view="${name.toLowerCase()}"] .trace-row`).first().waitFor();
    let result!: Awaited<ReturnType<typeof scroll>>;
    const tasks = await tasksDuring(page, async () => (result = await scroll(page)));
    const { jump, blank, gaps } = result;
    console.log(
      `${name}: jump ${jump} ms; frames median ${percentile(gaps, 0.5)} ms, 95th percentile ${percentile(gaps, 0.95)} ms, ` +
        `${blank} of ${gaps.length} with a blank row; ${tasks}`,
    );
  }
  await button(page, 'Restore panel').click();

  const began = performance.now();
  await field(page, 'Search the timeline').fill('item 33123 is done');
  await page.locator('.trace-count').waitFor();
  console.log(`Search: ${Math.round(performance.now() - began)} ms`);
  await button(page, 'Clear all filters').click();

  for (const size of SIZES) {
    await open(page, size);
    console.log(`With ${size} messages open: ${await memoryOf(page)}`);
  }
  console.log(`Load average: ${loadavg()[0].toFixed(1)}`);
});
