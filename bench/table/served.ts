// The built product as a benchmark drives it: `muster serve` in a process of its own, with one client watching.
import { fork } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { CLI, createDesk } from '../../e2e/cli/support';
import { type TeamSketch, teamFrom } from '../../e2e/support/engine-bench';
import { connect, serve } from '../../e2e/web/support';
import type { RunSummary } from '../../src-main/protocol/events/events';
import { childrenOf } from './processes';

export function helperProcess(script: string, ...args: string[]) {
  const child = fork(join(import.meta.dirname, script), args, { execArgv: [] });
  onTestFinished(() => void child.kill());
  return child;
}

export async function servedTeam(sketch: TeamSketch, files: Record<string, string> = {}) {
  const desk = createDesk();
  const team_path = join(desk.folder, 'bench.team.json');
  for (const [name, text] of Object.entries({
    ...files,
    'bench.team.json': JSON.stringify(teamFrom(sketch)),
  })) {
    mkdirSync(dirname(join(desk.folder, name)), { recursive: true });
    writeFileSync(join(desk.folder, name), text);
  }
  const profiled = { NODE_OPTIONS: `-r ${JSON.stringify(join(import.meta.dirname, 'profile.cjs'))}` };
  const start = (...args: string[]) =>
    desk.launch(process.execPath, [CLI, ...args], process.env.PROFILE ? profiled : {});
  const server = await serve({ ...desk, start });
  const { call, subscribe } = await connect(server);
  await call('team.open', { path: team_path, trust: true });
  await call('team.activate', { path: team_path });

  /** Timed as the client sees it: from sending the command to hearing of the end. */
  async function run(prompt: string): Promise<{ answer: string; ms: number }> {
    const began = performance.now();
    const ended = new Promise<RunSummary>((resolve) => {
      const stop = subscribe((notice) => {
        if (notice.type !== 'run' || notice.run.ended_at === null) return;
        stop();
        resolve(notice.run);
      });
    });
    await call('run.start', { team_path, prompt });
    const { answer, error } = await ended;
    const ms = performance.now() - began;
    expect(error).toBeNull();
    return { answer: answer ?? '', ms };
  }
  function processes(): Record<string, number[]> {
    const engine = server.child.pid!;
    const agents = childrenOf(engine);
    return { engine: [engine], agents, 'skill hosts': agents.flatMap(childrenOf) };
  }
  return { run, call, processes };
}
