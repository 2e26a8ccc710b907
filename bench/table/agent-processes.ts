// Starts a number of Muster's agents, or of bare ZeroMQ processes, and times that.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Router } from 'zeromq';
import { BUILD } from '../../e2e/kit/paths';
import { ask, call, startModel } from '../../e2e/kit/scripted-model';
import { teamFrom } from '../../e2e/kit/team-builder';
import { tempFolder } from '../../e2e/kit/temporary';
import { apiOver } from '../../src-main/domain/api';
import { type Engine, createEngine } from '../../src-main/engine/engine';
import { MAX } from '../../src-main/protocol/limits';

export interface StartedAgents {
  /** From the order to start them until the last one has reported. */
  readyMs: number;
  pids: number[];
  close(): Promise<void>;
}

export interface MusterAgents extends StartedAgents {
  /** The milliseconds of a run in which the lead asks each of the others, and each calls the model. */
  work(): Promise<number>;
}

export async function startBare(count: number): Promise<StartedAgents> {
  const router = new Router({ linger: 0 });
  await router.bind('tcp://127.0.0.1:*');
  const began = performance.now();
  const children = Array.from({ length: count }, (_, at) => {
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
    const child = fork(join(import.meta.dirname, 'bare', 'agent.mjs'), { env, execArgv: [] });
    child.send({ endpoint: router.lastEndpoint, key: `agent${at}` });
    return child;
  });
  for (let heard = 0; heard < count; heard++) await router.receive();
  return {
    readyMs: performance.now() - began,
    pids: children.map(({ pid }) => pid!),
    async close() {
      await Promise.all(children.map((child) => (child.kill(), once(child, 'exit'))));
      router.close();
    },
  };
}

/** Asks again at each of the engine's notices, as a window does, until `isDone`. */
async function until(engine: Engine, isDone: () => Promise<boolean>): Promise<void> {
  let stop = (): void => undefined;
  await new Promise<void>((resolve, reject) => {
    const look = (): void => void isDone().then((done) => done && resolve(), reject);
    stop = engine.subscribe(look);
    look();
  }).finally(() => stop());
}

/** Gives a way to start the same team, on the same data folder, any number of times. Each task calls `skill` first. */
export async function musterAgents(count: number, skill?: string): Promise<() => Promise<MusterAgents>> {
  const folder = tempFolder();
  const path = join(folder, 'bench.team.json');
  const workers = Array.from({ length: count - 1 }, (_, at) => `worker${at}`);
  const model = await startModel(({ agent, results }) => {
    if (skill && results.length === 0) return [call(skill, {})];
    const asked = results.length - (skill ? 1 : 0);
    const next = agent === 'lead' ? workers.slice(asked, asked + MAX.callsPerReply) : [];
    return next.length > 0 ? next.map((id) => ask(id, `Report, ${id}.`)) : 'Done.';
  });
  onTestFinished(() => model.close());
  const team = teamFrom({
    agents: ['lead', ...workers].map((id) => ({ id, skills: skill ? [skill] : [] })),
    edges: workers.map((id) => `lead>${id}`),
    model: { name: 'scripted', base_url: model.url, concurrency: 16, context_tokens: 100_000 },
  });
  writeFileSync(path, JSON.stringify(team));

  return async () => {
    const engine = await createEngine({ home: join(folder, 'home'), buildFolder: BUILD });
    onTestFinished(() => engine.close());
    const api = apiOver(engine);
    const registry = () => api.call('registry.list', { team_path: path });
    await api.call('team.open', { path, trust: true });
    const began = performance.now();
    await api.call('team.activate', { path });
    await until(
      engine,
      async () => (await registry()).filter(({ status }) => status === 'online').length === count,
    );
    return {
      readyMs: performance.now() - began,
      pids: (await registry()).map(({ pid }) => pid!),
      close: () => engine.close(),
      async work() {
        const [asked, callsBefore] = [performance.now(), model.calls.length];
        const { run_id } = await api.call('run.start', { team_path: path, prompt: 'Ask everyone.' });
        await until(engine, async () => (await api.call('run.get', { run_id })).ended_at !== null);
        const took = performance.now() - asked;
        const callers = new Set(model.calls.splice(callsBefore).map(({ agent }) => agent));
        const { error } = await api.call('run.get', { run_id });
        if (error || callers.size < count)
          throw new Error(`${callers.size} agents worked. ${error?.message}`);
        return took;
      },
    };
  };
}
