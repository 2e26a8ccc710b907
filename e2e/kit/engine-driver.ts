// A real engine, with real agent processes and a real journal, on a temporary data folder and a scripted model.
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { apiOver } from '../../src-main/domain/api';
import { backgroundOf } from '../../src-main/domain/features/background';
import { memoryChangesOf } from '../../src-main/domain/features/memory/access';
import { modeOf } from '../../src-main/domain/features/modes';
import { plansOf } from '../../src-main/domain/features/plans';
import { heldText } from '../../src-main/domain/features/private-text';
import { notesOf, votesOf } from '../../src-main/domain/features/teamwork';
import { RunState } from '../../src-main/domain/run/run-state';
import { type EngineOptions, createEngine } from '../../src-main/engine/engine';
import type { RunEvent } from '../../src-main/protocol/events/events';
import { expectEveryRequestEndedOnce, expectFoldsAgree, messagesIn, talkIn } from './events';
import { BUILD, writerIn } from './paths';
import { type ModelOptions, type Script, startModel } from './scripted-model';
import { type TeamSketch, teamFrom } from './team-builder';
import { tempFolder } from './temporary';

/** A run's state, with the features' parts of it at hand. */
function stateOf(events: RunEvent[]) {
  const state = RunState.from(events);
  return Object.assign(state, {
    background: backgroundOf(state),
    heldText: () => heldText(state),
    memoryChanges: memoryChangesOf(state),
    mode: modeOf(state),
    notes: notesOf(state),
    plans: plansOf(state),
    votes: votesOf(state),
  });
}

/** An engine on a data folder, with helpers for runs of the team at `path`. It is closed when the test ends. */
export async function openEngine(home: string, path: string, options: Partial<EngineOptions> = {}) {
  const engine = await createEngine({ home, buildFolder: BUILD, ...options });
  onTestFinished(() => engine.close());
  const api = apiOver(engine);
  const events = async (run_id: string) => {
    const all: RunEvent[] = [];
    for (;;) {
      const page = await api.call('run.events', { run_id, after: all.length });
      if (page.length === 0) return all;
      all.push(...page);
    }
  };
  const state = async (run_id: string) => stateOf(await events(run_id));
  const start = async (prompt = 'Go', more = {}) =>
    (await api.call('run.start', { team_path: path, prompt, ...more })).run_id;
  const finish = async (run_id: string) => {
    await expect.poll(async () => (await api.call('run.get', { run_id })).ended_at).not.toBeNull();
    const all = await events(run_id);
    expectEveryRequestEndedOnce(all);
    expectFoldsAgree(all);
    const summary = await api.call('run.get', { run_id });
    return {
      ...summary,
      events: all,
      messages: messagesIn(all),
      talk: talkIn(all),
      state: stateOf(all),
    };
  };
  /** Waits until the run has paused at a limit, and gives that limit. */
  const limitOf = async (run_id: string) => {
    await expect.poll(async () => (await api.call('run.get', { run_id })).status).toBe('paused');
    return (await state(run_id)).limit!;
  };
  const registry = () => api.call('registry.list', { team_path: path });
  /** Waits until the agent is online. */
  const pidOf = async (id: string) => {
    const entry = async () => (await registry()).find(({ agent_id }) => agent_id === id);
    await expect.poll(async () => (await entry())?.status).toBe('online');
    return (await entry())!.pid!;
  };
  /** Waits until there are this many open approvals. */
  const approvals = async (count: number) => {
    await expect.poll(async () => (await api.call('approval.list', {})).length).toBe(count);
    return api.call('approval.list', {});
  };
  const run = async (prompt?: string, more?: object) => finish(await start(prompt, more));
  return { engine, api, events, state, start, finish, run, limitOf, registry, pidOf, approvals };
}

export type EngineDriver = Awaited<ReturnType<typeof openEngine>>;

interface TeamOptions extends ModelOptions {
  engine?: Partial<EngineOptions>;
  /** Files beside the team file, such as `skills/count.ts`. */
  files?: Record<string, string>;
}

/** Starts an engine with this team open and trusted. All of it ends with the test. */
export async function startTeam(sketch: TeamSketch, script: Script, options: TeamOptions = {}) {
  const folder = tempFolder();
  const home = join(folder, 'home');
  const path = join(folder, 'team', 'test.team.json');
  const model = await startModel(script, options);
  onTestFinished(() => model.close());

  const write = writerIn(dirname(path));
  const writeTeam = (next: TeamSketch) => {
    const team = teamFrom({
      ...next,
      model: { name: 'scripted', base_url: model.url, concurrency: 16, ...next.model },
    });
    write('test.team.json', JSON.stringify(team, null, 2));
  };
  writeTeam(sketch);
  for (const [name, text] of Object.entries(options.files ?? {})) write(name, text);

  /** Another host on the same data folder. */
  const openHost = () => openEngine(home, path, options.engine);
  const host = await openHost();
  await host.api.call('team.open', { path, trust: true });
  const callsOf = (agent: string) => model.calls.filter((call) => call.agent === agent);
  return {
    ...host,
    openHost,
    home,
    path,
    workspace: join(dirname(path), 'work'),
    model,
    callsOf,
    write,
    writeTeam,
  };
}

export type TeamDriver = Awaited<ReturnType<typeof startTeam>>;

/** Another team of the same user, on the same model. */
export async function addTeam(host: TeamDriver, file: string, sketch: TeamSketch, trust = true) {
  const model = { name: 'scripted', base_url: host.model.url, concurrency: 16 };
  host.write(file, JSON.stringify(teamFrom({ model, ...sketch })));
  return (await host.api.call('team.open', { path: join(dirname(host.path), file), trust })).path;
}
