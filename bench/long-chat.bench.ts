// Opening a chat of 500 turns from the list, in the real window. It needs a display.
//
// The clock runs until its last six turns are drawn whole. The figure is the median of nine openings.
import { expect as see } from '@playwright/test';
import { test } from 'vitest';
import { lastTurn, showLayout } from '../e2e/kit/app/steps';
import { LONG_TEAM, longRun } from '../e2e/kit/samples/long-run';
import { openStore } from '../src-main/journal/store';
import { percentile, windowWith } from './window';

const TURNS = 500;
const OPENINGS = 9;

test(`a chat of ${TURNS} turns`, { timeout: 300_000 }, async () => {
  const { home, path, reopen } = await windowWith(LONG_TEAM);
  const store = openStore(home);
  const began = Date.now() - 3_600_000;
  for (let turn = 0; turn <= TURNS; turn++) {
    const chat_id = turn < TURNS ? 'long' : 'short';
    const events = [...longRun(`run-${turn}`, path, 11, (seq) => began + turn * 1000 + seq)];
    store.journal.append(
      `run-${turn}`,
      events.map((event) =>
        event.seq === 1 ? { ...event, chat_id, prompt: `A ${chat_id} chat, turn ${turn}` } : event,
      ),
    );
  }
  store.close();
  const page = await reopen();
  await showLayout(page, 'Work');
  const row = (name: string) => page.locator('.chat-row', { hasText: `A ${name} chat` });

  const times: number[] = [];
  for (let round = 0; round < OPENINGS; round++) {
    await row('short').click();
    await see(lastTurn(page)).toContainText(`turn ${TURNS}`);
    await page.waitForTimeout(2000);
    // Until the frame after every turn on the page has its work and its totals.
    const took = await row('long').evaluate(async (button: HTMLElement) => {
      const clicked = performance.now();
      const count = (selector: string) => document.querySelectorAll(selector).length;
      button.click();
      while (count('.turn') < 2 || count('.turn-foot') < count('.turn'))
        await new Promise(requestAnimationFrame);
      await new Promise((resolve) => setTimeout(resolve));
      return performance.now() - clicked;
    });
    times.push(took);
    await see(lastTurn(page)).toContainText(`turn ${TURNS - 1}`);
  }
  // Scrolling up brings earlier turns, and keeps the one in view where it is.
  const oldest = page.locator('.turn', { hasText: `turn ${TURNS - 6}` });
  await page.locator('.chat .pane-body').evaluate((scroller) => scroller.scrollTo(0, 0));
  await see(page.locator('.turn-foot')).toHaveCount(12);
  await see(oldest).toBeInViewport();
  console.log(
    `The first opening: ${Math.round(times[0]!)} ms. The median of ${OPENINGS}: ${percentile(times, 0.5)} ms.`,
  );
});
