// Launches an Electron app under launch-probe.cjs, and makes the data folders that Muster is launched on.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { BUILD, ROOT } from '../../e2e/kit/paths';
import { startModel } from '../../e2e/kit/scripted-model';
import { tempFolder } from '../../e2e/kit/temporary';
import { ELECTRON_ENV, SANDBOX_FLAGS } from '../../scripts/electron.mjs';
import { apiOver } from '../../src-main/domain/api';
import { createEngine } from '../../src-main/engine/engine';
import type { Team } from '../../src-main/protocol/team/team';
import { electronPath, pssOf } from './processes';

/** Milliseconds from the spawn to each stage, and the main process's megabytes at the last. */
export type Launch = Record<'script' | 'ready' | 'window' | 'page' | 'drawn' | 'usable' | 'pss', number>;

/** Time for the app to finish what it began, such as writing the caches that a user's next launch would find. */
const LINGER_MS = 500;

export async function timeLaunch(entry: string, env: Record<string, string>): Promise<Launch> {
  const args = ['-r', join(import.meta.dirname, 'launch-probe.cjs'), entry, ...SANDBOX_FLAGS];
  const began = Date.now();
  const app = spawn(electronPath(), args, {
    env: { ...ELECTRON_ENV, ...env },
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    timeout: 30_000,
    killSignal: 'SIGKILL',
  });
  const exited = once(app, 'exit');
  let log = '';
  app.stderr!.on('data', (chunk) => (log += chunk));
  const stages: Record<string, number> = {};
  for await (const line of createInterface({ input: app.stdout! })) {
    const [, name, at] = /^stage (\w+) (\d+)$/.exec(line) ?? [];
    if (name) stages[name] = Number(at) - began;
    if (name !== 'usable') continue;
    await sleep(LINGER_MS);
    stages.pss = pssOf(app.pid!);
    app.send('quit');
  }
  await exited;
  if (!stages.usable) throw new Error(`The canvas never became usable: ${JSON.stringify(stages)}\n${log}`);
  return stages as Launch;
}

const TEAM: Team = {
  version: 1,
  name: 'Launch',
  lead: 'lead',
  agents: [
    { id: 'lead', description: 'Splits the work.', position: { x: 0, y: 156 } },
    { id: 'researcher', skills: ['search_files', 'read_document'], position: { x: 348, y: 0 } },
    { id: 'coder', skills: ['write_file', 'run_command'], position: { x: 348, y: 156 } },
    { id: 'writer', description: 'Writes it up.', position: { x: 348, y: 312 } },
  ],
  edges: ['researcher', 'coder', 'writer'].map((to) => ({ from: 'lead', to, kind: 'delegate' })),
};

/** A data folder whose one team has the shape of the starter team, and a way to launch Muster on it. */
export async function dataFolder(): Promise<{ home: string; path: string; launch: () => Promise<Launch> }> {
  const home = join(tempFolder(), 'home');
  const engine = await createEngine({ home, buildFolder: BUILD });
  const { path } = await apiOver(engine).call('team.create', { name: TEAM.name, team: TEAM });
  await engine.close();
  const model = await startModel(() => undefined);
  onTestFinished(() => model.close());
  return { home, path, launch: () => timeLaunch(ROOT, { MUSTER_HOME: home, OLLAMA_HOST: model.url }) };
}
