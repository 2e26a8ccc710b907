// Launch to a usable canvas, against a bare Electron window with React Flow. It needs a display.
//
// The clock runs from the spawn of Electron until four nodes and three edges are drawn and one node has followed a drag
// of the mouse, in a painted frame. For Muster that includes the engine, the journal, reading the team's file and the
// whole window. The team is trusted, but its agents start only when the user types, or two seconds later. Both apps
// have been launched before on the same profile, so the caches of the disk and of compiled code are warm for both.
//
// Most of the difference is the page's thread, which compiles and renders a whole app while the main process loads the
// engine.
import { join } from 'node:path';
import { build } from 'vite';
import { test } from 'vitest';
import { tempFolder } from '../../e2e/kit/temporary';
import { type Launch, dataFolder, timeLaunch } from './launching';
import { addRow, interleaved, median } from './measure';

const BARE = join(import.meta.dirname, 'bare', 'window');
const STAGES = ['script', 'ready', 'window', 'page', 'drawn', 'usable'] as const;
const ROUNDS = { rounds: 7, warmUp: 3 };

test('launch to a usable canvas', async () => {
  const folder = tempFolder();
  await build({
    root: BARE,
    base: './',
    configFile: false,
    logLevel: 'error',
    // Under vitest, Vite would take React's development build.
    define: { 'process.env.NODE_ENV': '"production"' },
    build: { outDir: join(folder, 'page') },
  });
  const { launch } = await dataFolder();
  const launches = { muster: [] as Launch[], bare: [] as Launch[] };
  const noted = (list: Launch[], one: Launch): number => (list.push(one), one.usable);
  const { muster, bare } = await interleaved(
    {
      muster: async () => noted(launches.muster, await launch()),
      bare: async () =>
        noted(launches.bare, await timeLaunch(join(BARE, 'main.mjs'), { BARE_WINDOW: folder })),
    },
    ROUNDS,
  );
  for (const [name, list] of Object.entries(launches)) {
    const stages = STAGES.map(
      (stage) => `${stage} ${median(list.slice(ROUNDS.warmUp).map((one) => one[stage]))}`,
    );
    console.log(
      `${name}, in ms: ${stages.join(', ')}; the first launch of all was usable at ${list[0]!.usable}`,
    );
  }
  addRow({
    measure: 'Launch to a usable canvas',
    muster: `${muster} ms`,
    against: `Bare Electron with React Flow, ${bare} ms`,
    ratio: muster / bare,
    target: 'at most 1.5',
    met: muster / bare <= 1.5,
  });
});
