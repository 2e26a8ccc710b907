// What ten times the agents, messages and stored runs cost. Linux only. It needs a display.
//
// Agents: the time until all are online, and the memory of their processes then.
// Messages: one run, in which a skill asks a teammate over and over. The time is that of the asking. The memory is what
// the run has added to the engine's heap by then. The processes' whole size would hide any growth.
// Stored runs: launch to a usable canvas, as in launch.bench.ts, and the main process's memory. Each run has 14 messages
// and is a chat of its own with the open team.
//
// Launch times are noisy, so each size is launched eleven times.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { startTeam } from '../../e2e/kit/engine-driver';
import { messagesIn } from '../../e2e/kit/events';
import { longRun } from '../../e2e/kit/samples/long-run';
import { textOf } from '../../src-main/domain/messages';
import { openStore } from '../../src-main/journal/store';
import { musterAgents } from './agent-processes';
import { dataFolder } from './launching';
import { addRow, interleaved, median } from './measure';
import { pssOf, sum } from './processes';

interface Cost {
  ms: number;
  megabytes: number;
}

const shown = (value: number): string =>
  value.toLocaleString('en', { maximumFractionDigits: value < 100 ? 1 : 0 });

/** Adds a row for time and one for memory. `prepare` gives a way to measure one size. */
async function compare(
  what: string,
  size: number,
  prepare: (size: number) => Promise<() => Promise<Cost>>,
  { most, ...rounds }: { most: number; rounds: number; warmUp: number },
): Promise<void> {
  const memory = { small: [] as number[], large: [] as number[] };
  async function contender(count: number, noted: number[]): Promise<() => Promise<number>> {
    const measure = await prepare(count);
    return () => measure().then(({ ms, megabytes }) => (noted.push(megabytes), ms));
  }
  const small = await contender(size, memory.small);
  const time = await interleaved({ small, large: await contender(10 * size, memory.large) }, rounds);
  console.log(`${what}, MB by round:`, ...Object.values(memory).map((all) => all.map(shown).join(' ') + '.'));
  const settled = (values: number[]): number => median(values.slice(rounds.warmUp));
  for (const [cost, unit, few, many] of [
    ['time', 'ms', time.small, time.large],
    ['memory', 'MB', settled(memory.small), settled(memory.large)],
  ] as const) {
    addRow({
      measure: `${(10 * size).toLocaleString('en')} ${what}: ${cost}`,
      muster: `${shown(many)} ${unit}`,
      against: `${size.toLocaleString('en')} ${what}, ${shown(few)} ${unit}`,
      ratio: many / few,
      target: `at most ${most}`,
      met: many / few <= most,
    });
  }
}

async function agents(count: number): Promise<() => Promise<Cost>> {
  const start = await musterAgents(count);
  return async () => {
    const agents = await start();
    const megabytes = sum(agents.pids.map(pssOf));
    await agents.close();
    return { ms: agents.readyMs, megabytes };
  };
}

const SHORT_RUN = 500;

const SKILLS = `import { defineSkill } from 'muster/skill';
const common = { description: 'For the benchmark.', effect: 'read', parameters: { type: 'object', properties: { task: { type: 'string' } } } };
export const echo = defineSkill({ ...common, name: 'echo', execute: async ({ task }) => task });
export const pester = defineSkill({ ...common, name: 'pester', async execute({ task }, context) {
  const ask = (text) => context.agent('worker').runSkill('echo', { task: text });
  await ask('Ready?');
  const began = performance.now();
  for (let sent = 0; sent < Number(task); sent += 2) await ask('Item ' + sent);
  return context.askUser(String(performance.now() - began));
} });`;

function heapInUse(): number {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc()');
  return process.memoryUsage().heapUsed / 1e6;
}

async function messages(count: number): Promise<() => Promise<Cost>> {
  const lead = { id: 'lead', coordinator: 'pester', abilities: ['ask_user'] };
  const team = {
    agents: [lead, { id: 'worker', skills: ['echo'] }],
    edges: ['lead>worker'],
    limits: { max_messages: 100_000 },
  };
  const host = await startTeam(team, () => undefined, { files: { 'skills/pester.ts': SKILLS } });
  async function measure(length: number): Promise<Cost> {
    const before = heapInUse();
    const run_id = await host.start(String(length));
    // The question holds the run open while its memory is measured.
    await expect.poll(() => host.api.call('run.waiting', {}), { interval: 100 }).toHaveLength(1);
    const megabytes = heapInUse() - before;
    const question = messagesIn(await host.events(run_id)).at(-1)!;
    await host.api.call('run.stop', { run_id });
    await expect.poll(async () => (await host.api.call('run.get', { run_id })).ended_at).not.toBeNull();
    return { ms: Number(textOf(question)), megabytes };
  }
  // A long run gives back half a megabyte during the next, so each size is measured after the same short one.
  return () => measure(SHORT_RUN).then(() => measure(count));
}

async function storedRuns(count: number): Promise<() => Promise<Cost>> {
  const { home, path, launch } = await dataFolder();
  const store = openStore(home);
  for (let at = 0; at < count; at++)
    store.journal.append(`run${at}`, [...longRun(`run${at}`, path, 14, Date.now)]);
  store.close();
  return () => launch().then(({ usable, pss }) => ({ ms: usable, megabytes: pss }));
}

test('ten times the agents', () => compare('agents', 10, agents, { most: 10, rounds: 3, warmUp: 0 }));
test('ten times the messages', () =>
  compare('messages', SHORT_RUN, messages, { most: 10, rounds: 3, warmUp: 1 }));
// No growth, but for a tenth, which is how far two series of launches differ by chance.
test('ten times the stored runs', () =>
  compare('stored runs', 1000, storedRuns, { most: 1.1, rounds: 11, warmUp: 2 }));
