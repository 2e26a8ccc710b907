import { setTimeout as sleep } from 'node:timers/promises';
import { firstOf } from '../../domain/first-of';
import type { LogLine } from '../../protocol/frames/registry';
import { Notices } from '../notices';
import type { AgentHooks } from './hooks';
import type { InstanceOwner, AgentInstance, AgentSpec } from './instance';
import { LocalAgent } from './local-agent';

const REGISTRATION_WAIT_MS = 30_000;
const REGISTRATION_POLL_MS = 10;
const LOG_LINES_KEPT = 500;

function keyOf(team: string, agentId: string, helperOfRun?: string): string {
  return JSON.stringify([team, agentId, helperOfRun]);
}

/** The registry of this host's agent processes. It runs exactly those that some run, or the open team, needs. */
export class AgentRegistry {
  private readonly needs = new Map<string, AgentSpec[]>();
  /** Each agent's replicas, in order. */
  private readonly pools = new Map<string, AgentInstance[]>();
  private readonly stopping = new Set<Promise<void>>();
  closed = false;
  private readonly logs = new Map<string, LogLine[]>();
  private readonly host: InstanceOwner;

  constructor(
    private readonly notices: Notices,
    private readonly hooks: AgentHooks[],
    host: Omit<InstanceOwner, 'changed' | 'log'>,
  ) {
    this.host = { ...host, changed: (one) => this.changed(one), log: (...line) => this.log(...line) };
  }

  changed({ spec }: AgentInstance): void {
    this.notices.post({ type: 'registry', team_path: spec.team });
  }

  /** An agent's latest log lines, with those of its helpers. They outlast its process, but not the host. */
  logOf(team: string, agentId: string): LogLine[] {
    return this.logs.get(keyOf(team, agentId)) ?? [];
  }

  /** Replaces what `owner` needs. Where owners describe one agent differently, the latest is registered. */
  need(owner: string, specs: AgentSpec[]): void {
    this.needs.delete(owner);
    if (specs.length > 0 && !this.closed) this.needs.set(owner, specs);
    this.reconcile();
  }

  pool(team: string, agentId: string, helperOfRun?: string): AgentInstance[] {
    return this.pools.get(keyOf(team, agentId, helperOfRun)) ?? [];
  }

  instances(team?: string): AgentInstance[] {
    return [...this.pools.values()].flat().filter(({ spec }) => team === undefined || spec.team === team);
  }

  /** The team's instances, once those that are just starting have said what they can do. */
  async registered(team: string): Promise<AgentInstance[]> {
    for (let waited = 0; waited < REGISTRATION_WAIT_MS; waited += REGISTRATION_POLL_MS) {
      if (!this.instances(team).some((instance) => instance.isRegistering)) break;
      await sleep(REGISTRATION_POLL_MS);
    }
    return this.instances(team);
  }

  async close(): Promise<void> {
    this.closed = true;
    this.needs.clear();
    this.reconcile();
    await Promise.all(this.stopping);
  }

  private log({ spec: { team, agent, helper } }: AgentInstance, level: LogLine['level'], line: string): void {
    const agent_id = helper?.parent ?? agent.id;
    const lines = this.logOf(team, agent_id);
    const text = this.host.hide(helper ? `${agent.id}: ${line}` : line);
    if (lines.push({ at: Date.now(), level, text }) > LOG_LINES_KEPT) lines.shift();
    this.logs.set(keyOf(team, agent_id), lines);
    this.notices.post({ type: 'log', team_path: team, agent_id });
  }

  private create(spec: AgentSpec): AgentInstance {
    return (
      firstOf(this.hooks, (one) => one.createInstance?.(spec, this.host)) ?? new LocalAgent(spec, this.host)
    );
  }

  private reconcile(): void {
    const wanted = new Map<string, AgentSpec[]>();
    for (const spec of [...this.needs.values()].flat()) {
      const key = keyOf(spec.team, spec.agent.id, spec.helper?.run_id);
      const replicas = wanted.get(key) ?? [];
      replicas[spec.replica] = spec;
      wanted.set(key, replicas);
    }
    const surplus = [...this.pools].flatMap(([key, pool]) => {
      if (!wanted.has(key)) this.pools.delete(key);
      const specs = wanted.get(key) ?? [];
      const moved = Boolean(specs[0]?.agent.remote) !== Boolean(pool[0]?.spec.agent.remote);
      return pool.splice(moved ? 0 : specs.length);
    });
    for (const [key, specs] of wanted) {
      const pool = this.pools.get(key) ?? [];
      this.pools.set(key, pool);
      for (const spec of specs) {
        const instance = pool[spec.replica];
        if (instance) instance.reassign(spec);
        else this.changed((pool[spec.replica] = this.create(spec)));
      }
    }
    for (const instance of surplus) {
      const stopped = instance.stop().finally(() => this.stopping.delete(stopped));
      this.stopping.add(stopped);
    }
  }
}
