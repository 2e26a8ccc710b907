// A search of 50,000 files by an agent, beside ripgrep's own time for the same pattern.
//
// Each figure is the whole step, as a median of five, with the files in the system's cache. More cores shorten
// ripgrep's time and not what Muster adds, so there the target may be missed.
import { spawnSync } from 'node:child_process';
import { rgPath } from '@vscode/ripgrep';
import { expect, test } from 'vitest';
import { startTeam } from '../e2e/kit/engine-driver';
import { call, calling } from '../e2e/kit/scripted-model';
import { median } from './table/measure';

const FILES = 50_000;
const RUNS = 5;
const SEARCHES = [
  { query: String.raw`function find_\w+\(`, regex: true },
  { query: String.raw`const m\d*[05]00_0 = .* 1\d{4};`, regex: true },
  { query: 'function find_me' },
];

test('a search of 50,000 files', async () => {
  const files = Array.from({ length: FILES }, (_, at) => [
    `work/p${at % 50}/d${at % 1000}/m${at}.js`,
    Array.from({ length: 60 }, (__, line) => `export const m${at}_${line} = ${line} * ${at};\n`).join(''),
  ]);
  const searches = SEARCHES.map((search) => [call('search_files', search)]);
  let team = await startTeam({ agents: [{ id: 'lead', skills: ['search_files'] }] }, calling(...searches), {
    files: {
      ...Object.fromEntries(files),
      'work/p7/needle.js': 'function find_me() {}\n',
      'work/.gitignore': 'dist\n',
    },
  });
  const { workspace, openHost } = team;
  const rows: { own: number; muster: number }[][] = [];
  for (let run = 0; run < 2 * RUNS; run++) {
    if (run % 2 === 0) {
      await team.engine.close();
      team = await openHost();
    }
    const { state } = await team.run();
    const steps = [...state.root!.steps.values()].filter(({ input }) => input?.kind === 'tool');
    rows.push(
      SEARCHES.map(({ query, regex }, at) => {
        const flags = ['-n', '--no-require-git', ...(regex ? [] : ['-iF'])];
        const began = performance.now();
        const { stdout } = spawnSync(rgPath, [...flags, query, '.'], {
          cwd: workspace,
        });
        const own = performance.now() - began;
        const { outcome, startedAt, endedAt } = steps[at]!;
        expect(Object(outcome).result.split('\n')).toHaveLength(String(stdout).trim().split('\n').length);
        return { own, muster: endedAt! - startedAt };
      }),
    );
  }
  const line = (name: string, some: (typeof rows)[number]) => {
    const [own, muster] = [median(some.map((one) => one.own)), median(some.map((one) => one.muster))];
    return `${name}: ${Math.round(muster)} ms, and ripgrep ${Math.round(own)} ms: ${(muster / own).toFixed(2)} times`;
  };
  const [cold = [], warm = []] = [0, 1].map((rest) => rows.filter((_, run) => run % 2 === rest));
  console.log(
    [
      line(
        "an agent's first search, which starts its skill host",
        cold.map(([first]) => first!),
      ),
      line(
        "a run's first search",
        warm.map(([first]) => first!),
      ),
      line(
        'a later search',
        warm.map(([, later]) => later!),
      ),
      line(
        'a search for plain text',
        warm.map((row) => row[2]!),
      ),
    ].join('\n'),
  );
});
