import { existsSync } from 'node:fs';
import { ProblemError, fail } from '../../../domain/problem';
import type { CommandName } from '../../../protocol/api';
import { BEAT_MS } from '../../../protocol/frames/wire';
import { realPath } from '../../teams/teams';
import { PASSED, STARTING } from './notice-relay';
import type { Records } from './records';
import { RemoteAgent } from './remote-agent';
import { type StationParts, TeamNetwork } from './team-network';

/** The teams of this host that have agents which somebody else starts. No other team ever opens a port. */
export class Network {
  private readonly stations = new Map<string, TeamNetwork>();
  private readonly timer = setInterval(() => this.look(), BEAT_MS).unref();
  private watchesRegistries = false;
  private closed = false;

  constructor(
    readonly records: Records,
    private readonly parts: () => Omit<StationParts, 'records'>,
  ) {}

  station(team: string): TeamNetwork {
    const station =
      this.stations.get(team) ?? new TeamNetwork(team, { ...this.parts(), records: this.records });
    this.stations.set(team, station);
    if (this.closed) void station.close();
    return station;
  }

  /** From the first call on, one that starts or ends gives a notice. */
  registries(): TeamNetwork[] {
    this.watchesRegistries = true;
    const listeners = this.records
      .all()
      .filter(({ registry, team_path }) => registry && existsSync(team_path));
    return listeners.toSorted((a, b) => a.port - b.port).map(({ team_path }) => this.station(team_path));
  }

  /** Revokes every key of a team that is being removed. */
  forget(team: string): void {
    const registry = this.records.all().find((one) => one.team_path === team && one.registry);
    if (registry && this.station(team).status()?.listening !== 'no')
      fail('conflict', `The registry on port ${registry.port} is running.`, {
        hint: 'End it in its terminal first.',
      });
    this.records.remove(team);
  }

  /** Carries out a command: here, or in the host that listens for its team. */
  route(name: CommandName, input: unknown, here: () => unknown): unknown {
    // A check that was passed on is known by its ticket there.
    if (name === 'cancel')
      for (const { attachment } of this.stations.values()) void attachment?.invoke(name, input);
    const team = PASSED.includes(name) ? this.teamOf(input as Subject) : undefined;
    if (team === undefined || !this.records.listener(team)) return here();
    return this.atStation(this.station(team), name, input, here);
  }

  async close(): Promise<void> {
    this.closed = true;
    clearInterval(this.timer);
    await Promise.all([...this.stations.values()].map((station) => station.close()));
  }

  private teamOf({ team_path, run_id }: Subject): string | undefined {
    if (team_path !== undefined) return realPath(team_path);
    const { runtime } = this.parts().context;
    return run_id === undefined || runtime.owned(run_id) ? undefined : runtime.summary(run_id).team_path;
  }

  private async atStation(
    station: TeamNetwork,
    name: CommandName,
    input: unknown,
    here: () => unknown,
  ): Promise<unknown> {
    const starts = STARTING.includes(name);
    if (starts) station.wanted += 1;
    try {
      if (!station.reception) await station.settle();
      if (starts && station.problem) throw new ProblemError(station.problem);
      const result = await station.attachment?.invoke(name, input);
      if (!result) return await here();
      if (!result.ok) throw new ProblemError(result.problem);
      return result.value;
    } finally {
      if (starts) station.wanted -= 1;
    }
  }

  private look(): void {
    const { activeTeam, runtime } = this.parts().context;
    if (activeTeam !== undefined) this.station(activeTeam);
    if (this.watchesRegistries) this.registries();
    for (const member of runtime.crew.members())
      if (member instanceof RemoteAgent) this.station(member.post.team);
    for (const station of this.stations.values()) void station.settle();
  }
}

interface Subject {
  team_path?: string;
  run_id?: string;
}
