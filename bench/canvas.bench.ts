// Dragging and laying out a team of 200 agents in the real window. It needs a display.
//
// Processor times are those of the page's thread, with Chromium's tracing on, and include the lift and the drop. Frames
// are counted without tracing, while the pointer moves for two seconds. The docs give the median of three runs.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect as see } from '@playwright/test';
import { onTestFinished, test } from 'vitest';
import { launch } from '../e2e/kit/app/launch';
import { command, node, openFile } from '../e2e/kit/app/steps';
import { startModel } from '../e2e/kit/scripted-model';
import { tempFolder } from '../e2e/kit/temporary';

const AGENTS = 200;
const MOVES = 30;

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** Microseconds of its thread's CPU time. */
  tdur?: number;
}

/** A tree in which each agent asks four others, with a review edge across it for every fourth. It stands in a grid. */
function team(): object {
  const agents = Array.from({ length: AGENTS }, (_, at) => ({
    id: `a${at}`,
    description: 'Does one part of the work.',
    position: { x: (at % 14) * 348, y: Math.floor(at / 14) * 156 },
  }));
  const edges = agents
    .slice(1)
    .flatMap(({ id }, at) => [
      { from: `a${Math.floor(at / 4)}`, to: id, kind: 'delegate' },
      ...(at % 4 === 0 ? [{ from: id, to: `a${(at + 8) % AGENTS}`, kind: 'review' }] : []),
    ]);
  return { version: 1, name: 'Large', lead: 'a0', agents, edges };
}

test(`a team of ${AGENTS} agents`, { timeout: 120_000 }, async () => {
  const folder = tempFolder();
  const model = await startModel(() => undefined);
  const { page, electron } = await launch(join(folder, 'home'), model.url);
  onTestFinished(async () => void (await Promise.all([electron.close(), model.close()])));
  const path = join(folder, 'large.team.json');
  writeFileSync(path, JSON.stringify(team()));

  const devTools = await page.context().newCDPSession(page);
  let events: TraceEvent[] = [];
  devTools.on('Tracing.dataCollected', ({ value }) => events.push(...(value as unknown as TraceEvent[])));

  /** Times are the CPU time of the page's thread, which other work on the machine changes less than the clock's. */
  async function measure(name: string, work: () => Promise<unknown>): Promise<void> {
    await page.waitForTimeout(1000);
    events = [];
    await devTools.send('Tracing.start', {
      traceConfig: { includedCategories: ['devtools.timeline', 'disabled-by-default-devtools.timeline'] },
    });
    const began = performance.now();
    await work();
    await nextFrame();
    const took = performance.now() - began;
    await Promise.all([
      new Promise((resolve) => devTools.once('Tracing.tracingComplete', resolve)),
      devTools.send('Tracing.end'),
    ]);
    const main = events.find((event) => event.name === 'UpdateLayoutTree');
    const own = events.filter(({ pid, tid }) => pid === main?.pid && tid === main.tid);
    const tasks = own.filter((event) => event.name === 'RunTask').map(({ tdur = 0 }) => tdur / 1000);
    const sum = tasks.reduce((all, one) => all + one, 0);
    const cost = name.startsWith('Drag') ? `${(sum / MOVES).toFixed(1)} ms a move` : `${Math.round(sum)} ms`;
    console.log(
      `${name}: ${cost}, longest task ${Math.round(Math.max(...tasks))} ms; by the clock ${Math.round(took)} ms`,
    );
  }
  const nextFrame = () =>
    page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
  const placeOf = (id: string) => node(page, id).evaluate(({ style }) => style.transform);
  async function drag(id: string): Promise<void> {
    const before = await placeOf(id);
    const { x, y, width, height } = (await node(page, id).boundingBox())!;
    await page.mouse.move(x + width / 4, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + 150, y + 90, { steps: MOVES });
    await page.mouse.up();
    see(await placeOf(id)).not.toBe(before);
  }

  /** Without tracing. The pointer reports 125 times a second, as a plain mouse does, and frames that move the agent count. */
  async function framesWhileDragging(name: string, id: string): Promise<void> {
    const { x, y, width, height } = (await node(page, id).boundingBox())!;
    const from = { x: Math.round(x + width / 4), y: Math.round(y + height / 2) };
    const counting = node(page, id)
      .locator('.node')
      .evaluate(async ({ style }) => {
        const nextFrame = () => new Promise(requestAnimationFrame);
        while (style.transform === '') await nextFrame();
        let [frames, last] = [0, style.transform];
        for (const end = performance.now() + 2000; performance.now() < end; last = style.transform) {
          await nextFrame();
          if (style.transform !== last) frames++;
        }
        return frames / 2;
      });
    await electron.evaluate(async ({ BrowserWindow }, start) => {
      const { webContents } = BrowserWindow.getAllWindows()[0]!;
      const mouse = (type: 'mouseDown' | 'mouseMove' | 'mouseUp', turn: number) =>
        webContents.sendInputEvent({
          type,
          x: start.x + Math.round(60 * Math.sin(turn / 5)),
          y: start.y + Math.round(60 * Math.cos(turn / 5) - 60),
          button: 'left',
          clickCount: 1,
          modifiers: ['leftbuttondown'],
        });
      mouse('mouseDown', 0);
      for (let turn = 1; turn < 400; turn++) {
        mouse('mouseMove', turn);
        await new Promise((resolve) => setTimeout(resolve, 8));
      }
      mouse('mouseUp', 400);
    }, from);
    console.log(`${name}: ${await counting} frames a second`);
  }

  // The team stays untrusted, so that no agent processes compete with the window.
  await measure('Open', async () => {
    await openFile(page, path);
    await see(page.locator('.react-flow__node-agent')).toHaveCount(AGENTS, { timeout: 60_000 });
  });
  await measure('Drag one agent, with all in view', () => drag('a45'));
  await framesWhileDragging('Drag one agent, with all in view', 'a60');
  await page.keyboard.press('ControlOrMeta+a');
  await measure('Drag all', () => drag('a47'));
  await page.keyboard.press('Escape');
  const before = await placeOf('a199');
  await measure('Tidy up', async () => {
    await page.keyboard.press('ControlOrMeta+Shift+l');
    await see.poll(() => placeOf('a199'), { timeout: 60_000, intervals: [50] }).not.toBe(before);
  });
  await measure('Undo that', async () => {
    await page.keyboard.press('ControlOrMeta+z');
    await see.poll(() => placeOf('a199'), { intervals: [50] }).toBe(before);
  });
  await command(page, 'a90');
  await see(node(page, 'a90')).toBeFocused();
  // From the middle, so that the view does not begin to pan.
  await page.waitForTimeout(1000);
  await framesWhileDragging('Drag one agent, at full size', 'a90');
  await measure('Drag one agent, at full size', () => drag('a90'));
});
