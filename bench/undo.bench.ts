// What keeping versions adds to a step that changes one file of 20,000, and how long an undo and a fork take there.
//
// What is added is the difference to a workspace of one file, between the medians of seven runs, with the sandbox on.
import { existsSync, readFileSync } from 'node:fs';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { expect, test } from 'vitest';
import { type Move, sh, startEditingTeam } from '../e2e/engine/changes/editing-team';
import { call } from '../e2e/kit/scripted-model';
import { median } from './table/measure';

const FILES = 20_000;
const RUNS = 7;
const STEPS = 3;
const TICK_MS = 10;

/** Of all the agent's threads. Only Linux tells. */
function cpuMs(pid: number): number {
  if (!existsSync(`/proc/${pid}/stat`)) return NaN;
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]!.split(' ');
  return (Number(fields[11]) + Number(fields[12])) * TICK_MS;
}

async function workspaceOf(count: number) {
  const files = Array.from({ length: count }, (_, at) => [
    `work/d${at % 200}/f${at}.txt`,
    `${at} `.repeat(400),
  ]);
  const team = await startEditingTeam(Object.fromEntries(files));
  const pid = await team.pidOf('lead');
  let made = 0;
  const kinds = {
    command: () => sh(`echo ${++made} > d0/f0.txt`),
    write_file: () => call('write_file', { path: `d0/new${++made}.txt`, content: `${made}` }),
  };
  /** The time and the agent's CPU time of each step of a run. */
  async function steps(kind: keyof typeof kinds, length = STEPS) {
    const cpu: number[] = [];
    const read: Move = () => cpu.push(cpuMs(pid));
    const run = await team.play(read, ...Array.from({ length }, () => [kinds[kind](), read]));
    const skills = [...run.state.root!.steps.values()].filter(({ input }) => input?.kind === 'tool');
    expect((await team.api.call('changes.list', { run_id: run.run_id })).steps).toHaveLength(length);
    return {
      run,
      costs: skills.map((step, at) => ({ ms: step.endedAt! - step.startedAt, cpu: cpu[at + 1]! - cpu[at]! })),
    };
  }
  return { team, steps };
}

test('a step that changes one file of 20,000', async () => {
  const [small, large] = [await workspaceOf(1), await workspaceOf(FILES)];
  const lines: string[] = [];
  type Cost = { ms: number; cpu: number };
  const report = (name: string, base: Cost[], costs: Cost[]) => {
    const of = (all: Cost[], key: keyof Cost) => Math.round(median(all.map((cost) => cost[key])));
    const [ms, cpu] = [of(costs, 'ms'), of(costs, 'cpu')];
    lines.push(
      `${name}: ${ms} ms (CPU ${cpu}), which is ${ms - of(base, 'ms')} ms (CPU ${cpu - of(base, 'cpu')}) more than with one file`,
    );
  };
  for (const kind of ['write_file', 'command'] as const) {
    report(`${kind}, the first ever`, (await small.steps(kind, 1)).costs, (await large.steps(kind, 1)).costs);
  }
  for (const kind of ['write_file', 'command'] as const) {
    const [base, costs]: Cost[][][] = [[], []];
    for (let count = 0; count < RUNS; count++) {
      base!.push((await small.steps(kind)).costs);
      costs!.push((await large.steps(kind)).costs);
    }
    report(
      `${kind}, a run's first`,
      base!.map(([first]) => first!),
      costs!.map(([first]) => first!),
    );
    report(
      `${kind}, later`,
      base!.flatMap((run) => run.slice(1)),
      costs!.flatMap((run) => run.slice(1)),
    );
  }

  const { run_id } = (await large.steps('command', 1)).run;
  const { api } = large.team;
  const jobs = {
    undo: () => api.call('changes.restore', { run_id, action: 'undo' }),
    'fork, with its copy': () => api.call('run.fork', { run_id, seq: 2 }),
  };
  for (const [name, job] of Object.entries(jobs)) {
    const delay = monitorEventLoopDelay({ resolution: 5 });
    delay.enable();
    const began = performance.now();
    await job();
    delay.disable();
    lines.push(
      `${name}: ${Math.round(performance.now() - began)} ms; longest stall of the main thread ${Math.round(delay.max / 1e6)} ms`,
    );
  }
  console.log(lines.join('\n'));
});
