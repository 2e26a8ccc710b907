// A real engine, with real agent processes and a real journal, on a temporary data folder and a scripted model.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { apiOver } from '../../src-main/domain/api';
import { isFinalReply, isRequest } from '../../src-main/domain/messages';
import { RunState } from '../../src-main/domain/run/run-state';
import { type EngineOptions, createEngine } from '../../src-main/engine/engine';
import type { RunEvent } from '../../src-main/protocol/events/events';
import { type ModelOptions, type Script, startModel } from './scripted-model';

export const BUILD = resolve(import.meta.dirname, '../../out/main');

export function tempFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'muster-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

export interface TeamSketch {
  /** Ids, or whole agents. The first is the lead. */
  agents: (string | Record<string, unknown>)[];
  /** `a>b` is a delegate edge, and `a>b:next` one of another kind. */
  edges?: (string | Record<string, unknown>)[];
  model?: object;
  [key: string]: unknown;
}

export function teamFrom({ agents, edges = [], ...rest }: TeamSketch) {
  const full = agents.map((agent) => (typeof agent === 'string' ? { id: agent } : agent));
  const edgeOf = (text: string) => {
    const [from, to, kind = 'delegate'] = text.split(/[>:]/);
    return { from, to, kind };
  };
  const links = edges.map((edge) => (typeof edge === 'string' ? edgeOf(edge) : edge));
  return {
    version: 1,
    name: 'Test team',
    lead: full[0]!.id,
    workspace: './work',
    ...rest,
    agents: full,
    edges: links,
  };
}

export const messagesIn = (events: RunEvent[]) =>
  events.flatMap((event) => (event.type === 'message' ? [event.message] : []));

/** The run's messages as `sender PERFORMATIVE receiver`, without the acceptances. */
export const talkIn = (events: RunEvent[]) =>
  messagesIn(events)
    .filter(({ performative }) => performative !== 'ACCEPT')
    .map((message) => `${message.sender_id} ${message.performative} ${message.receiver_id}`);

export function expectEveryRequestEndedOnce(events: RunEvent[]) {
  const messages = messagesIn(events);
  const ids = messages.map(({ message_id }) => message_id);
  expect(new Set(ids).size).toBe(ids.length);
  const ended = messages.filter(isFinalReply).map(({ in_reply_to }) => in_reply_to);
  expect(ended.toSorted()).toEqual(
    messages
      .filter(isRequest)
      .map(({ message_id }) => message_id)
      .toSorted(),
  );
  expect(events.filter(({ type }) => type === 'run_finished')).toEqual([events.at(-1)]);
}

export function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

interface BenchOptions extends ModelOptions {
  engine?: Partial<EngineOptions>;
  /** Files beside the team file, such as `skills/count.ts`. */
  files?: Record<string, string>;
}

export async function bench(sketch: TeamSketch, script: Script, options: BenchOptions = {}) {
  const folder = tempFolder();
  const home = join(folder, 'home');
  const path = join(folder, 'team', 'test.team.json');
  const model = await startModel(script, options);
  onTestFinished(() => model.close());

  const write = (name: string, text: string) => {
    const file = join(dirname(path), name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  };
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
  async function openHost() {
    const engine = await createEngine({ home, buildFolder: BUILD, ...options.engine });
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
    const state = async (run_id: string) => RunState.from(await events(run_id));
    const start = async (prompt = 'Go', more = {}) =>
      (await api.call('run.start', { team_path: path, prompt, ...more })).run_id;
    const finish = async (run_id: string) => {
      await expect.poll(async () => (await api.call('run.get', { run_id })).ended_at).not.toBeNull();
      const all = await events(run_id);
      expectEveryRequestEndedOnce(all);
      const summary = await api.call('run.get', { run_id });
      return {
        ...summary,
        events: all,
        messages: messagesIn(all),
        talk: talkIn(all),
        state: RunState.from(all),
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
