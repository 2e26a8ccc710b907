// Ten agents ready, against ten bare ZeroMQ processes, and what an idle agent costs. Linux only. It needs a display.
//
// Ready: the clock runs from the command that opens a team of ten, in a running engine, until the registry shows all
// ten online. The bare processes are timed from their fork until the router has heard each. So that no cost can hide
// behind "online", each team then does a run in which all ten call the model, twice, and the time by which the first
// run is slower than the second is added to Muster's figure.
//
// Idle: the mean of ten agents that have each served those two tasks, over ten seconds that begin after twenty of rest,
// in which V8 collects what the work left behind. After a skill call, its figure includes the skill's process, which it
// keeps for the next. Both are measured on Electron, as in the app, and on Node, as in the CLI.
//
// Muster's agents find their compiled code cached where Node can do that, from 22 on; the bare processes do not. In the
// app's row, the engine runs on Node and the rest on Electron.
import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'vitest';
import { descendantsOf } from '../../e2e/kit/processes';
import { musterAgents, startBare } from './agent-processes';
import { addRow, interleaved, median } from './measure';
import { forkElectron, processorTimeOf, pssOf, sum } from './processes';

const AGENTS = 10;
const REST_MS = 20_000;
const IDLE_MS = 10_000;
/** What `top` rounds to 0.0%. */
const MEASURABLE_PERCENT = 0.05;
const HOSTS = ['app', 'CLI'] as const;

test.for(HOSTS)('ten agents ready: %s', async (host) => {
  if (host === 'app') forkElectron();
  const start = await musterAgents(AGENTS);
  const parts = { online: [] as number[], first: [] as number[], second: [] as number[] };
  const { muster, bare } = await interleaved(
    {
      async muster() {
        const agents = await start();
        const [first, second] = [await agents.work(), await agents.work()];
        await agents.close();
        parts.online.push(agents.readyMs);
        parts.first.push(first);
        parts.second.push(second);
        return agents.readyMs + Math.max(0, first - second);
      },
      async bare() {
        const agents = await startBare(AGENTS);
        await agents.close();
        return agents.readyMs;
      },
    },
    { rounds: 5, warmUp: 1 },
  );
  const [online, first, second] = Object.values(parts).map((times) => Math.round(median(times.slice(1))));
  console.log(`${host}: online after ${online} ms; the first run took ${first} ms, the second ${second} ms`);
  addRow({
    measure: `Ten agents ready, ${host}`,
    muster: `${Math.round(muster)} ms`,
    against: `Ten bare ZeroMQ processes, ${Math.round(bare)} ms`,
    ratio: muster / bare,
    target: 'at most 2',
    met: muster / bare <= 2,
  });
});

const IDLE_KINDS = [
  { name: 'app', inApp: true },
  { name: 'CLI', inApp: false },
  { name: 'app, after a skill call', inApp: true, skill: 'list_files' },
];

test.for(IDLE_KINDS)('an idle agent: $name', async ({ name, inApp, skill }) => {
  if (inApp) forkElectron();
  const agents = await (await musterAgents(AGENTS, skill))();
  await agents.work().then(agents.work);
  await sleep(REST_MS);
  const pids = agents.pids.flatMap((pid) => [pid, ...descendantsOf(pid)]);
  const before = sum(pids.map(processorTimeOf));
  await sleep(IDLE_MS);
  const percent = (100 * (sum(pids.map(processorTimeOf)) - before)) / IDLE_MS / AGENTS;
  const megabytes = sum(pids.map(pssOf)) / AGENTS;
  addRow({
    measure: `Idle agent, ${name}`,
    muster: `${megabytes.toFixed(1)} MB PSS, ${percent.toFixed(3)}% of a core`,
    target: `at most 45 MB, under ${MEASURABLE_PERCENT}%`,
    met: megabytes <= 45 && percent < MEASURABLE_PERCENT,
  });
});
