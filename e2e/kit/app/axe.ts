import { type Page, expect } from '@playwright/test';
import type Axe from 'axe-core';
import axe from 'axe-core';

declare const window: { axe?: typeof Axe };

/** Fails on what axe rates serious or critical, in both themes. With `strict`, on all that it finds. */
export async function expectAccessible(page: Page, { strict = false } = {}) {
  if (await page.evaluate(() => !window.axe)) await page.evaluate(axe.source);
  for (const colorScheme of ['light', 'dark'] as const) {
    // A colour is judged only once it has stopped changing.
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    const faults = await page.evaluate(
      async ({ only, all }) => {
        const { violations } = await window.axe!.run({
          resultTypes: ['violations'],
          ...(only && { runOnly: [only] }),
        });
        return violations
          .filter(({ impact }) => all || impact === 'serious' || impact === 'critical')
          .flatMap(({ id, nodes }) =>
            nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`),
          );
      },
      { only: colorScheme === 'dark' && 'color-contrast', all: strict },
    );
    expect.soft(faults, colorScheme).toEqual([]);
  }
  await page.emulateMedia({ colorScheme: null, reducedMotion: null });
}
