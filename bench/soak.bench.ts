// One engine serves four runs at a time for 20 minutes, while its agents, helpers and skill hosts are killed. It fails
// if a run ends wrongly, or if memory, file descriptors or processes grow. MINUTES sets the length, REST_MS
// the pace, and SEED the kills. It reads /proc, so it needs Linux.
import { cpSync, mkdirSync, readFileSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cliWithTeam } from '../e2e/kit/cli-driver';
import { connect, serve } from '../e2e/kit/clients/web';
import { expectEveryRequestEndedOnce } from '../e2e/kit/events';
import { BUILD, ROOT } from '../e2e/kit/paths';
import { pidsWith } from '../e2e/kit/processes';
import { type Script, ask, call } from '../e2e/kit/scripted-model';
import { createProbe } from '../e2e/load/probe';
import { median } from './table/measure';

/** The elder is never killed, so that a leak in an agent can add up. */
const LEADS = ['elder', 'lead'];
const WORKERS = ['typescript', 'python'];

const TEAM = {
  lead: 'lead',
  agents: [
    ...LEADS.map((id) => ({ id, skills: ['shout'], abilities: ['helpers'] })),
    { id: 'typescript', skills: ['shout'] },
    { id: 'python', skills: ['shout_in_python'] },
  ],
  edges: LEADS.flatMap((from) => WORKERS.map((to) => ({ from, to }))),
};

const SKILLS = {
  'shout.js': `import { setTimeout as sleep } from 'node:timers/promises';
    export default { name: 'shout', description: '.', effect: 'read',
      parameters: { type: 'object', properties: { text: { type: 'string' }, attempt: { type: 'integer' } } },
      async execute({ text }, { log }) { log(text); await sleep(100); return text.toUpperCase(); } };`,
  'shout_in_python.py': `import asyncio
from hermes_agent.skills import Skill

class Shout(Skill):
    name = "shout_in_python"
    description = "."

    async def execute(self, text: str, attempt: int) -> str:
        print(text)
        await asyncio.sleep(0.1)
        return text.upper()
`,
};

/** Every eighth job takes a helper, which is a process of its own. The padding makes a kept message show. */
function jobOf(number: number): { prompt: string; answer: string } {
  const helped = number % 8 < 1;
  const word = `${helped ? 'helped' : 'job'}-${number}`;
  return {
    prompt: `${word} ${'padding '.repeat(250)}`.trim(),
    answer: Array.from({ length: helped ? 4 : 3 }, () => word.toUpperCase()).join(' '),
  };
}

async function* slowly(text: string): AsyncIterable<string> {
  for (const piece of text.split(/(?= )/)) yield await sleep(20, piece);
}

/** Each agent calls its skill until a call gets through. A lead then asks the others, and lists what all said. */
const script: Script = async ({ agent, task, results }) => {
  await sleep(50);
  const [word = ''] = /(helped|job)-\d+/.exec(task) ?? [];
  const [own, ...others] = results.filter((result) => !result.includes('"error":"skill_'));
  if (own === undefined)
    return [call(agent === 'python' ? 'shout_in_python' : 'shout', { text: word, attempt: results.length })];
  if (!LEADS.includes(agent)) return slowly(own);
  const helpers = word.startsWith('helped') ? [call('delegate_task', { goal: word })] : [];
  if (others.length === 0) return [...WORKERS.map((worker) => ask(worker, task)), ...helpers];
  const replies = others.map((text) => JSON.parse(text)).flatMap((result) => result.results ?? result);
  return slowly([own, ...replies.map(({ response }) => response)].join(' '));
};

const MINUTES = Number(process.env.MINUTES ?? 20);
const AT_ONCE = 4;
/** Between two waves of runs. With this rest the soak takes about a third of a core. */
const REST_MS = Number(process.env.REST_MS ?? 3500);
const KILL_WITHIN_MS = 600;
/** The first quarter warms up. The second is compared with the last. */
const SAMPLES = 20;

/** How far a figure may rise and still be flat. Idle skill hosts come and go with the kills. */
const SLACK = {
  'engine live MiB': 2,
  'engine RSS MiB': 25,
  'engine fds': 2,
  'agent live MiB': 1,
  'agent RSS MiB': 15,
  'agent fds': 12,
  processes: 12,
};
type Sample = Record<keyof typeof SLACK, number>;

const fdsOf = (pid: number) => readdirSync(`/proc/${pid}/fd`).length;

/** Skill hosts have a shell beside them, with the same words in its command line. */
function isVictim(pid: number): boolean {
  const [program = '', ...args] = readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0');
  return program !== '/bin/sh' && !args.includes('serve') && !args.includes('--agent=elder');
}

test(`${MINUTES} minutes of runs and kills`, { timeout: (MINUTES + 5) * 60_000 }, async () => {
  const cli = await cliWithTeam(script, TEAM);
  const { folder, model } = cli;
  mkdirSync(join(folder, 'skills'));
  for (const [name, code] of Object.entries(SKILLS)) cli.write(`skills/${name}`, code);
  // With a build of its own, every process of the soak has the folder in its command line, and no other does.
  const build = join(folder, 'out', 'main');
  cpSync(BUILD, build, { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  cli.write('package.json', '{ "type": "module" }');

  const probe = createProbe(folder);
  const start = (...args: string[]) =>
    cli.launch(process.execPath, [join(build, 'cli.js'), ...args], probe.env);
  const server = await serve({ ...cli, start });
  const { call, invoke, notices } = await connect(server);
  const team_path = join(folder, 'team.yaml');
  await call('team.open', { path: team_path, trust: true });
  await call('team.activate', { path: team_path });
  const registry = () => call('registry.list', { team_path });
  const tally = { runs: 0, stopped: 0, retried: 0, events: 0, agentKills: 0, skillHostKills: 0 };
  let jobs = 0;

  /** The data folder goes with the test, and a hang may take hours to come again. */
  async function keepEvidence(run_id: string): Promise<string> {
    const file = join(tmpdir(), `muster-soak-${run_id}.json`);
    const events = await call('run.events', { run_id, after: 0 });
    writeFileSync(file, JSON.stringify({ events, registry: await registry(), ...server.output }, null, 2));
    return `Its events, the registry and the engine's output are in ${file}.`;
  }

  /** A Python skill counts as a write, so a run that loses one in mid-call waits for a person. */
  async function retryUnknown(run_id: string): Promise<void> {
    for (const { approval_id, kind, ...asked } of await call('approval.list', {})) {
      if (asked.run_id !== run_id || kind !== 'unknown_outcome') continue;
      await call('approval.respond', { approval_id, decision: 'retry' });
      tally.retried += 1;
    }
  }

  async function runOne(): Promise<void> {
    const number = jobs++;
    const { prompt, answer } = jobOf(number);
    const to = LEADS[(number + (number >> 3)) % LEADS.length];
    const { run_id } = await call('run.start', { team_path, prompt, to, allow: ['*'] });
    const isStopped = number % 11 === 10;
    if (isStopped) await sleep((number * 37) % 700).then(() => invoke('run.stop', { run_id }));
    const ended = async () => (await retryUnknown(run_id), await call('run.get', { run_id })).ended_at;
    await expect
      .poll(ended, { interval: 250, timeout: 120_000 })
      .not.toBeNull()
      .catch(async (cause) => {
        throw new Error(`Run ${number} hangs. ${await keepEvidence(run_id)}`, { cause });
      });
    const run = await call('run.get', { run_id });
    if (isStopped && run.status === 'cancelled') tally.stopped += 1;
    else expect(run).toMatchObject({ status: 'completed', error: null, answer });
    const events = await call('run.events', { run_id, after: 0 });
    expectEveryRequestEndedOnce(events);
    tally.runs += 1;
    tally.events += events.length;
  }

  const picks = fc.sample(fc.nat(), { seed: Number(process.env.SEED ?? 1), numRuns: 1000, unbiased: true });
  /** Agents and skill hosts take turns, as there are many more of the latter. */
  async function killOne(): Promise<void> {
    const turn = tally.agentKills + tally.skillHostKills;
    await sleep(picks[(turn + 1) % picks.length]! % KILL_WITHIN_MS);
    const agents = pidsWith(join(build, 'agent.js'));
    try {
      const victims = pidsWith(folder).filter(
        (pid) => agents.includes(pid) === turn % 2 < 1 && isVictim(pid),
      );
      process.kill(victims[picks[turn % picks.length]! % victims.length]!, 'SIGKILL');
      tally[turn % 2 < 1 ? 'agentKills' : 'skillHostKills'] += 1;
    } catch {
      // The victim ended by itself, or there was none.
    }
  }

  /** Between two stretches of load, when no run is open and every agent is back. */
  async function sample(): Promise<Sample> {
    const statuses = async () => (await registry()).map(({ status }) => status);
    await expect.poll(statuses, { interval: 250 }).toEqual(TEAM.agents.map(() => 'online'));
    const elder = (await registry()).find(({ agent_id }) => agent_id === 'elder')!;
    expect(elder.restarts).toBe(0);
    const [engine, agent] = await Promise.all([probe.measure(server.child.pid!), probe.measure(elder.pid!)]);
    return {
      'engine live MiB': engine.live,
      'engine RSS MiB': engine.resident,
      'engine fds': fdsOf(server.child.pid!),
      'agent live MiB': agent.live,
      'agent RSS MiB': agent.resident,
      'agent fds': fdsOf(elder.pid!),
      processes: pidsWith(folder).length,
    };
  }

  const samples: Sample[] = [];
  const began = Date.now();
  while (samples.length < SAMPLES) {
    const end = began + ((samples.length + 1) * MINUTES * 60_000) / SAMPLES;
    do {
      await Promise.all([killOne(), ...Array.from({ length: AT_ONCE }, runOne)]);
      await sleep(Math.max(0, Math.min(REST_MS, end - Date.now())));
    } while (Date.now() < end);
    model.calls.length = notices.length = 0;
    samples.push(await sample());
  }

  const quarter = (index: number, name: keyof Sample) =>
    median(samples.slice((index * SAMPLES) / 4, ((index + 1) * SAMPLES) / 4).map((one) => one[name]));
  const names = Object.keys(SLACK) as (keyof Sample)[];
  const rows = names.map((name) => [name, [0, 1, 2, 3].map((at) => Number(quarter(at, name).toFixed(1)))]);
  console.log(tally, '\nThe median of each quarter:');
  console.table(Object.fromEntries(rows));
  expect(Math.min(tally.agentKills, tally.skillHostKills), 'kills').toBeGreaterThanOrEqual(MINUTES);
  for (const name of names)
    expect.soft(quarter(3, name) - quarter(1, name), name).toBeLessThanOrEqual(SLACK[name]);

  server.child.kill('SIGINT');
  await server.ended;
  await expect.poll(() => pidsWith(folder), { message: 'orphans' }).toEqual([]);
});
