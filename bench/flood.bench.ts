// Typing in the real window while 1,000 messages a second arrive.
// The docs' figures were taken at a load average of 6 to 10, and none on an idle machine.
import { mkdirSync, writeFileSync } from 'node:fs';
import { loadavg } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { expect, test } from 'vitest';
import { field, send } from '../e2e/kit/app/steps';
import { teamFrom } from '../e2e/kit/team-builder';
import { tempFolder } from '../e2e/kit/temporary';
import { LONG_TEAM, longRun } from '../e2e/kit/samples/long-run';
import { openStore } from '../src-main/journal/store';
import { memoryOf, percentile, tasksDuring, windowWith } from './window';

const SECONDS = 10;
const TICK_MS = 20;
const PER_TICK = 20;
const KEY_MS = 100;

/** Types until `flood` ends, which gives the number of messages. A key counts until it is on the screen. */
async function typeDuring(name: string, page: Page, flood: () => Promise<number>) {
  const delays = await page.evaluateHandle(() => {
    const all: number[] = [];
    new PerformanceObserver((list) => {
      for (const { name, duration } of list.getEntries()) if (name === 'keydown') all.push(duration);
    }).observe({ type: 'event', durationThreshold: 16 } as PerformanceObserverInit);
    return all;
  });
  await field(page, 'Message').focus();
  let [typed, rate] = [0, 0];
  const tasks = await tasksDuring(page, async () => {
    const began = performance.now();
    const over = flood().then((messages) => (rate = (1000 * messages) / (performance.now() - began)));
    while ((await Promise.race([over, sleep(KEY_MS)])) === undefined)
      await page.keyboard.press(++typed % 6 ? 'a' : 'Space');
  });
  expect(await field(page, 'Message').inputValue()).toHaveLength(typed);
  // The browser reports no key that took under 16 ms.
  const slow = await delays.jsonValue();
  const keys = Array.from({ length: typed }, (_, at) => slow[at] ?? 16);
  console.log(
    `${name}: ${Math.round(rate)} messages a second; ${tasks}; key to paint median ${percentile(keys, 0.5)} ms, ` +
      `95th percentile ${percentile(keys, 0.95)} ms; ${await memoryOf(page)}; load average ${loadavg()[0].toFixed(1)}`,
  );
}

test.for(['Table', 'Sequence', 'Waterfall'])(
  'requests and model calls, written by another host: %s',
  async (view) => {
    const { page, home, path } = await windowWith(LONG_TEAM);
    const store = openStore(home);
    const events = longRun('flood', path, (SECONDS * 1000 * PER_TICK) / TICK_MS, Date.now);
    let messages = 0;
    /** Says whether there is more. */
    function writeUpTo(due: number) {
      const batch = [];
      while (messages < due) {
        const { value } = events.next();
        if (!value) break;
        batch.push(value);
        if (value.type === 'message') messages += 1;
      }
      if (batch.length > 0) store.journal.append('flood', batch);
      return messages >= due;
    }
    writeUpTo(1);
    await page.locator('.trace-row').waitFor();
    await page.getByRole('radio', { name: view }).click();
    await typeDuring(`Another host, ${view}`, page, async () => {
      const began = performance.now();
      while (writeUpTo(((performance.now() - began) * PER_TICK) / TICK_MS)) await sleep(TICK_MS);
      return messages;
    });
    store.close();
    await page.getByText('All done.').first().waitFor();
  },
);

/** Each tick, four broadcasts to four listeners, and two requests with their replies. */
const SKILLS = `import { setTimeout as sleep } from 'node:timers/promises';
import { defineSkill } from 'muster/skill';
const common = { description: 'For the benchmark.', effect: 'read', parameters: { type: 'object', properties: { task: { type: 'string' } } } };
export const echo = defineSkill({ ...common, name: 'echo', execute: async ({ task }) => task });
export const flood = defineSkill({ ...common, name: 'flood', async execute(_, context) {
  const ask = (id, task) => context.agent(id).runSkill('echo', { task });
  await Promise.all([ask('a', 'Ready?'), ask('b', 'Ready?')]);
  await context.askUser('Begin?');
  const began = Date.now();
  const open = [];
  for (let tick = 0; tick < ${(SECONDS * 1000) / TICK_MS}; tick++) {
    await open[tick - 10];
    await sleep(Math.max(0, began + tick * ${TICK_MS} - Date.now()));
    const news = [1, 2, 3, 4].map((part) => context.broadcast('news', [tick, part]));
    open.push(Promise.all([...news, ask('a', 'Item ' + tick), ask('b', 'Item ' + tick)]));
  }
  await Promise.all(open);
  return 'All done.';
} });`;

test("requests and broadcasts, sent by the app's own agents", async () => {
  const folder = tempFolder();
  mkdirSync(join(folder, 'skills'));
  writeFileSync(join(folder, 'skills', 'flood.ts'), SKILLS);
  const listeners = ['a', 'b', 'c', 'd'].map((id) => ({ id, subscribes: ['news'], skills: ['echo'] }));
  const lead = { id: 'lead', coordinator: 'flood', abilities: ['broadcast', 'ask_user'] };
  const limits = { max_messages: 100_000 };
  const team = teamFrom({ agents: [lead, ...listeners], edges: ['lead>a', 'lead>b'], limits });
  const { page, home } = await windowWith(team, folder);
  await send(page, 'Go');
  const reply = page.locator('.turn').getByRole('textbox');
  await reply.fill('Yes');
  await reply.press('Enter');
  const store = openStore(home);
  await typeDuring('Own agents, Table', page, async () => {
    while (store.journal.list({})[0].status === 'running') await sleep(100);
    return (SECONDS * 1000 * PER_TICK) / TICK_MS;
  });
  expect(store.journal.list({})[0]).toMatchObject({ error: null, answer: 'All done.' });
  store.close();
});
