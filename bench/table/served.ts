// The built product as a benchmark drives it: `muster serve` in a process of its own, with one client watching.
import { fork } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { cliDriver } from '../../e2e/kit/cli-driver';
import { connect, serve } from '../../e2e/kit/clients/web';
import { CLI } from '../../e2e/kit/paths';
import { type TeamSketch, teamFrom } from '../../e2e/kit/team-builder';
import type { RunSummary } from '../../src-main/protocol/events/events';
import { childrenOf } from './processes';

export function helperProcess(script: string, ...args: string[]) {
  const child = fork(join(import.meta.dirname, script), args, { execArgv: [] });
  onTestFinished(() => void child.kill());
  return child;
}

export async function servedTeam(sketch: TeamSketch, files: Record<string, string> = {}) {
  const cli = cliDriver();
  const team_path = join(cli.folder, 'bench.team.json');
  for (const [name, text] of Object.entries(files)) cli.write(name, text);
  cli.write('bench.team.json', JSON.stringify(teamFrom(sketch)));
  const profiled = { NODE_OPTIONS: `-r ${JSON.stringify(join(import.meta.dirname, 'profile.cjs'))}` };
  const start = (...args: string[]) =>
    cli.launch(process.execPath, [CLI, ...args], process.env.PROFILE ? profiled : {});
  const server = await serve({ ...cli, start });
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
