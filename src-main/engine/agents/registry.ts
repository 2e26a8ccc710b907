import { setTimeout as sleep } from 'node:timers/promises';
import { RemoteAgent } from '../features/remote-agents/remote-agent';
import { type AgentHost, type AgentSpec, LocalAgent, type RegisteredAgent } from './agent';

const REGISTRATION_WAIT_MS = 30_000;
const REGISTRATION_POLL_MS = 10;

function keyOf(team: string, agentId: string, helperOfRun?: string): string {
  return JSON.stringify([team, agentId, helperOfRun]);
}

/** The registry of this host's agent processes. It runs exactly those that some run, or the open team, needs. */
export class AgentRegistry {
  private readonly needs = new Map<string, AgentSpec[]>();
  /** Each agent's replicas, in order. */
  private readonly pools = new Map<string, RegisteredAgent[]>();
  private readonly stopping = new Set<Promise<void>>();
  closed = false;

  constructor(private readonly host: AgentHost) {}

  /** Replaces what `owner` needs. Where owners describe one agent differently, the latest is registered. */
  need(owner: string, posts: AgentSpec[]): void {
    this.needs.delete(owner);
    if (posts.length > 0 && !this.closed) this.needs.set(owner, posts);
    this.reconcile();
  }

  pool(team: string, agentId: string, helperOfRun?: string): RegisteredAgent[] {
    return this.pools.get(keyOf(team, agentId, helperOfRun)) ?? [];
  }

  members(team?: string): RegisteredAgent[] {
    return [...this.pools.values()].flat().filter(({ post }) => team === undefined || post.team === team);
  }

  /** The team's members, once those that are just starting have said what they can do. */
  async registered(team: string): Promise<RegisteredAgent[]> {
    for (let waited = 0; waited < REGISTRATION_WAIT_MS; waited += REGISTRATION_POLL_MS) {
      if (!this.members(team).some((member) => member.isRegistering)) break;
      await sleep(REGISTRATION_POLL_MS);
    }
    return this.members(team);
  }

  async close(): Promise<void> {
    this.closed = true;
    this.needs.clear();
    this.reconcile();
    await Promise.all(this.stopping);
  }

  private reconcile(): void {
    const wanted = new Map<string, AgentSpec[]>();
    for (const post of [...this.needs.values()].flat()) {
      const key = keyOf(post.team, post.agent.id, post.helper?.run_id);
      const replicas = wanted.get(key) ?? [];
      replicas[post.replica] = post;
      wanted.set(key, replicas);
    }
    const surplus = [...this.pools].flatMap(([key, pool]) => {
      if (!wanted.has(key)) this.pools.delete(key);
      const posts = wanted.get(key) ?? [];
      const moved = Boolean(posts[0]?.agent.remote) !== pool[0] instanceof RemoteAgent;
      return pool.splice(moved ? 0 : posts.length);
    });
    for (const [key, posts] of wanted) {
      const pool = this.pools.get(key) ?? [];
      this.pools.set(key, pool);
      for (const post of posts) {
        const member = pool[post.replica];
        if (member) member.reassign(post);
        else
          this.host.changed(
            (pool[post.replica] = new (post.agent.remote ? RemoteAgent : LocalAgent)(post, this.host)),
          );
      }
    }
    for (const member of surplus) {
      const stopped = member.stop().finally(() => this.stopping.delete(stopped));
      this.stopping.add(stopped);
    }
  }
}
