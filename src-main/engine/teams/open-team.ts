import type { TeamDocument } from '../../protocol/api';
import { AgentSetup } from '../agents/agent-setup';
import { AgentRegistry } from '../agents/registry';
import { newcomers, specsOfTeam } from '../agents/specs';
import { placeOf } from '../agents/team-place';
import { ActiveRuns } from '../runs/active-runs';
import type { Teams } from './teams';

const OWNER = 'open team';

/** What a feature can do as teams come and go. */
export interface TeamHooks {
  teamActivated?(path: string): Promise<void>;
  /** May refuse. */
  beforeTeamRemoval?(path: string): unknown;
}

interface Parts {
  teams: Teams;
  agentSetup: AgentSetup;
  agents: AgentRegistry;
  runs: ActiveRuns;
  hooks: TeamHooks[];
}

/** Keeps agents and runs in step with team files. The open team's agents are kept running between its runs. */
export class OpenTeam {
  path?: string;

  constructor(private readonly parts: Parts) {}

  async activate(path: string): Promise<void> {
    this.path = path;
    await this.refresh(path);
    for (const hooks of this.parts.hooks) await hooks.teamActivated?.(path);
  }

  async refresh(path: string): Promise<void> {
    await this.follow(await this.parts.teams.read(path));
  }

  /** For any team whose file has been read or written. */
  async follow(document: TeamDocument): Promise<TeamDocument> {
    const { agents, agentSetup } = this.parts;
    const { path, trusted, issues } = document;
    if (path === this.path) {
      const mayStart = trusted && issues.every(({ severity }) => severity === 'warning');
      agents.need(OWNER, mayStart ? specsOfTeam(agentSetup, placeOf(document)) : []);
    }
    await this.admitNewcomers(path);
    return document;
  }

  /** Has the team's runs take in the agents that were added to its file. */
  async admitNewcomers(path: string): Promise<void> {
    const { runs, teams } = this.parts;
    // A file that is broken just now has no bearing on a run, which has its own copy of the team.
    const document = runs.ofTeam(path).length > 0 && (await teams.readRunnable(path).catch(() => undefined));
    if (!document) return;
    for (const run of runs.ofTeam(path)) {
      run.record(...newcomers(run.state, document.team));
      run.commit();
    }
  }

  /** A team that is removed loses its trust, so its code must not go on running unseen. `first` is done once nothing has refused. */
  async remove<Result>(path: string, first: () => Promise<Result>): Promise<Result> {
    const { teams, agents, runs, hooks } = this.parts;
    for (const one of hooks) await one.beforeTeamRemoval?.(path);
    const result = await first();
    if (this.path === path) {
      this.path = undefined;
      agents.need(OWNER, []);
    }
    for (const run of runs.ofTeam(path)) runs.release(run);
    await teams.remove(path);
    return result;
  }
}
