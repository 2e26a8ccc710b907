import { existsSync } from 'node:fs';
import { fail, problem, refuseIf } from '../../../domain/problem';
import type { CommandName } from '../../../protocol/api';
import { BEAT_MS } from '../../../protocol/frames/wire';
import type { OwnRuns } from '../../feature';
import { PassTo } from '../../other-hosts';
import { realPath } from '../../teams/teams';
import type { Parts } from './parts';
import { RemoteAgent } from './remote-agent';
import { TeamNetwork } from './team-network';

/** The commands of a chat's own runs, and others that need the team's remote agents. */
const CORE: OwnRuns = {
  startedBy: ['run.start', 'run.resume', 'run.fork'],
  followedBy: [
    'run.pause',
    'run.streams',
    'run.output',
    'registry.list',
    'registry.search',
    'agent.log',
    'network.invite',
    'network.revoke',
  ],
};

const GONE = problem('session_lost', 'The Muster process that hosts this team does not answer.', {
  retryable: true,
  hint: 'It may have ended, or be suspended. Try again.',
});

/** The teams of this host that have remote agents. No other team ever opens a port. */
export class Listeners {
  private readonly teams = new Map<string, TeamNetwork>();
  private readonly timer = setInterval(() => this.look(), BEAT_MS).unref();
  private watchesRegistries = false;
  private closed = false;

  constructor(private readonly parts: Parts) {}

  of(team: string): TeamNetwork {
    const network = this.teams.get(team) ?? new TeamNetwork(team, this.parts);
    this.teams.set(team, network);
    if (this.closed) void network.close();
    return network;
  }

  /** From the first call on, one that starts or ends gives a notice. */
  registries(): TeamNetwork[] {
    this.watchesRegistries = true;
    const listeners = this.parts.records
      .all()
      .filter(({ registry, team_path }) => registry && existsSync(team_path));
    return listeners.toSorted((a, b) => a.port - b.port).map(({ team_path }) => this.of(team_path));
  }

  /** Revokes every key of a team that is being removed. */
  forget(team: string): void {
    const registry = this.parts.records.all().find((one) => one.team_path === team && one.registry);
    if (registry && this.of(team).status()?.listening !== 'no')
      fail('conflict', `The registry on port ${registry.port} is running.`, {
        hint: 'End it in its terminal first.',
      });
    this.parts.records.remove(team);
  }

  /** Carries out a command: here, or in the host that listens for its team. */
  route(name: CommandName, input: unknown, here: () => unknown): Promise<unknown> | undefined {
    const ownRuns = [CORE, ...this.parts.features.flatMap((feature) => feature.ownRuns ?? [])];
    // Before a run is put to work, somebody must be listening.
    const starts = ownRuns.some(({ startedBy }) => startedBy.includes(name));
    const followed = ownRuns.find(({ followedBy }) => followedBy?.includes(name));
    const team = starts || followed ? this.teamOf(input as Subject) : undefined;
    if (team === undefined || followed?.isHere?.(team) || !this.parts.records.listener(team))
      return undefined;
    return this.atListener(this.of(team), here, starts);
  }

  async close(): Promise<void> {
    this.closed = true;
    clearInterval(this.timer);
    await Promise.all([...this.teams.values()].map((network) => network.close()));
  }

  private teamOf({ team_path, run_id, batch_id }: Subject): string | undefined {
    if (team_path !== undefined) return realPath(team_path);
    const { runs, store } = this.parts;
    if (batch_id !== undefined) return store.batches.get(batch_id).team_path;
    return run_id === undefined || runs.owned(run_id) ? undefined : runs.summary(run_id).team_path;
  }

  private async atListener(network: TeamNetwork, here: () => unknown, starts: boolean): Promise<unknown> {
    if (starts) network.wanted += 1;
    try {
      if (!network.listening) await network.settle();
      if (starts) refuseIf(network.problem);
      if (!network.hostLink) return await here();
      const { hostId, ready, ended } = network.hostLink;
      // Once it hears that host, it misses none of the text that the command brings about.
      await ready;
      return new PassTo(hostId, { problem: GONE, signal: ended.signal });
    } finally {
      if (starts) network.wanted -= 1;
    }
  }

  private look(): void {
    const { openTeam, agents } = this.parts;
    if (openTeam.path !== undefined) this.of(openTeam.path);
    if (this.watchesRegistries) this.registries();
    for (const instance of agents.instances())
      if (instance instanceof RemoteAgent) this.of(instance.spec.team);
    for (const network of this.teams.values()) void network.settle();
  }
}

interface Subject {
  team_path?: string;
  run_id?: string;
  batch_id?: string;
}
