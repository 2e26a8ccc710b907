// Opens the real window, and measures its renderer from outside.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { onTestFinished } from 'vitest';
import { type App, launch, leaveHome } from '../e2e/kit/app/launch';
import { openFile, trust } from '../e2e/kit/app/steps';
import { startModel } from '../e2e/kit/scripted-model';
import { tempFolder } from '../e2e/kit/temporary';

/** A window with this team open and trusted. `reopen` starts the app anew on the same data folder. */
export async function windowWith(team: object, folder = tempFolder()) {
  const model = await startModel(() => undefined);
  const [home, path] = [join(folder, 'home'), join(folder, 'bench.team.json')];
  writeFileSync(path, JSON.stringify(team));
  let app: App = await launch(home, model.url);
  onTestFinished(() => app.electron.close().then(() => model.close()));
  await openFile(app.page, path);
  await trust(app.page);
  async function reopen() {
    await app.electron.close();
    app = await launch(home, model.url);
    await leaveHome(app);
    return app.page;
  }
  return { page: app.page, home, path, reopen };
}

export function percentile(values: number[], share: number) {
  return Math.round(values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? Number.NaN);
}

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  ts: number;
  /** Microseconds by the clock, and on the processor. */
  dur?: number;
  tdur?: number;
}

/** The tasks of the renderer's main thread during `work`. On a busy machine, the clock also counts other programs. */
export async function tasksDuring(page: Page, work: () => Promise<unknown>) {
  const session = await page.context().newCDPSession(page);
  const events: TraceEvent[] = [];
  session.on('Tracing.dataCollected', ({ value }) => events.push(...(value as unknown as TraceEvent[])));
  const includedCategories = ['disabled-by-default-devtools.timeline', 'blink.user_timing'];
  await session.send('Tracing.start', { traceConfig: { includedCategories, excludedCategories: ['*'] } });
  // Starting the trace is a task too. The mark comes after it, and tells which thread is the page's.
  await page.evaluate(() => void performance.mark('began'));
  const began = performance.now();
  await work();
  const elapsed = performance.now() - began;
  const complete = new Promise((resolve) => session.once('Tracing.tracingComplete', resolve));
  await session.send('Tracing.end');
  await complete;

  const mark = events.find(({ name }) => name === 'began')!;
  const tasks = events.filter(
    ({ name, pid, tid, ts }) => name === 'RunTask' && pid === mark.pid && tid === mark.tid && ts > mark.ts,
  );
  if (tasks.length === 0) throw new Error('The trace holds no task of the renderer.');
  const clock = tasks.map(({ dur = 0 }) => dur / 1000);
  const processor = tasks.map(({ tdur = 0 }) => tdur / 1000);
  const busy = Math.round((100 * processor.reduce((sum, ms) => sum + ms)) / elapsed);
  return (
    `longest task ${percentile(clock, 1)} ms (${percentile(processor, 1)} ms of processor time), ` +
    `${clock.filter((ms) => ms > 50).length} over 50 ms, ${busy}% busy`
  );
}

/** After a garbage collection. */
export async function memoryOf(page: Page) {
  const session = await page.context().newCDPSession(page);
  await session.send('HeapProfiler.collectGarbage');
  const { usedSize } = await session.send('Runtime.getHeapUsage');
  const { nodes } = await session.send('Memory.getDOMCounters');
  return `heap ${(usedSize / 1e6).toFixed(1)} MB, ${nodes} DOM nodes`;
}
