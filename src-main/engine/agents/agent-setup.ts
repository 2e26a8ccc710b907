import { dirname, join } from 'node:path';
import { attempt } from '../../domain/attempt';
import { toProblem } from '../../domain/problem';
import { limitsOf, skillsOf } from '../../domain/team/agents';
import { SECRET_IN_INSTRUCTIONS } from '../../domain/team/inputs';
import { mergeModel } from '../../domain/team/model-layers';
import { subteamOf } from '../../domain/team/subteams';
import type { Store } from '../../journal/store';
import type { Endpoint } from '../../models/embedded/wire';
import { resolveModel, usualKeyOf } from '../../models/settings';
import type { SkillAccess } from '../../protocol/frames/agent';
import type { Problem } from '../../protocol/problem';
import type { ResolvedModel } from '../../protocol/team/model';
import { BUILT_IN_NAMES, SkillSetup } from '../../protocol/team/skill';
import type { Agent, ModelSettings, Team } from '../../protocol/team/team';
import { checksFolder } from '../../team-files/checks';
import { placedServer } from '../../team-files/copy';
import type { AgentHooks } from './hooks';
import type { Secrets } from './secrets';
import type { TeamPlace } from './team-place';

/** Works out what an agent is given: its model, and its skills with their secrets. */
export class AgentSetup {
  constructor(
    private readonly home: string,
    private readonly store: Store,
    private readonly secrets: Secrets,
    private readonly embedded: Endpoint,
    private readonly hooks: AgentHooks[],
  ) {}

  modelFor(defaults: ModelSettings, team: Team, agent?: Agent): ResolvedModel {
    return this.resolve(mergeModel(defaults, team.model, agent?.model));
  }

  /** Fills in defaults and secrets, and the way to this engine's embedded provider. */
  resolve(merged: ModelSettings): ResolvedModel {
    const model = resolveModel(this.secrets.resolve(merged), this.embedded);
    const usual = usualKeyOf(model);
    return usual ? { ...model, api_key: this.secrets.resolve(usual).trim() } : model;
  }

  /** The user's own skills, which every team can use. */
  get libraryFolder(): string {
    return join(this.home, 'skills');
  }

  foldersOf(teamPath: string): string[] {
    return [skillsBeside(teamPath), this.libraryFolder];
  }

  skillsFor(place: TeamPlace, agent?: Agent): SkillAccess {
    const { team } = place;
    const inner = agent && subteamOf(place, agent.id);
    const { team_path } = inner ?? place;
    const { workspace = place.workspace, copied_from } = inner?.workspace ? inner : place;
    const unavailable: Record<string, Problem> = {};
    const resolveEach = <T>(byName: Record<string, T> = {}): Record<string, T> => {
      const resolved = Object.entries(byName).flatMap(([name, value]): [string, T][] => {
        try {
          return [[name, this.secrets.resolve(value)]];
        } catch (error) {
          unavailable[name] = toProblem(error);
          return [];
        }
      });
      return Object.fromEntries(resolved);
    };
    const teamFiles = [team_path, ...this.store.preferences.teamPaths()];
    const setup: SkillSetup = {
      folders: this.foldersOf(team_path),
      mcp_servers: Object.fromEntries(
        Object.entries(resolveEach((inner ?? team).mcp_servers)).map(([name, server]) => [
          name,
          placedServer(server, team_path),
        ]),
      ),
      settings: resolveEach(agent?.skill_settings),
      workspace,
      ...(copied_from && { copied_from }),
      read_only: [
        ...new Set([
          ...teamFiles,
          ...teamFiles.map(skillsBeside),
          ...teamFiles.map(checksFolder),
          this.libraryFolder,
        ]),
      ],
      allow_secret_files: team.allow_secret_files,
      data_folder: this.home,
      call_seconds: limitsOf(team).max_skill_seconds,
    };
    for (const hooks of this.hooks) Object.assign(setup, hooks.skillSetup?.(setup, place));
    return { setup, unavailable, secrets: this.secrets.values() };
  }

  /** Has this host hide the team's secrets from now on. It comes before anything that a user writes to a run is stored. */
  learnSecrets(place: TeamPlace, defaults: ModelSettings): void {
    const { team } = place;
    this.secrets.learn(
      [defaults, team.model, ...team.agents.map(({ model }) => model)].map((one) => one?.api_key),
    );
    for (const agent of team.agents) {
      this.skillsFor(place, agent);
      // One that is not set fails the task that needs it.
      attempt(() => this.modelFor(defaults, team, agent));
      attempt(() => this.withSecrets(agent, team));
    }
  }

  /**
   * Fills in the secrets that the team's file names in an agent's instructions. None goes to an agent that runs
   * elsewhere, and a run that is `played` from a recording needs none.
   */
  withSecrets(agent: Agent, team: Team, played = false): Agent {
    const { id, instructions, remote } = agent;
    if (remote || !instructions?.includes('${secret:')) return agent;
    if (team.agents.find((one) => one.id === id)?.instructions !== instructions) return agent;
    const fill = (reference: string): string => (played ? '[secret]' : this.secrets.resolve(reference));
    return { ...agent, instructions: instructions.replace(SECRET_IN_INSTRUCTIONS, fill) };
  }
}

function skillsBeside(teamPath: string): string {
  return join(dirname(teamPath), 'skills');
}

/** A name that is neither built in nor led by a server's may be a tool of any server, which only starting it can tell. */
function serversFor(agent: Agent, servers: string[]): string[] {
  return skillsOf(agent).flatMap((skill) => {
    if (servers.includes(skill)) return [skill];
    if (BUILT_IN_NAMES.includes(skill)) return [];
    const leading = servers.filter((server) => skill.startsWith(`${server}.`));
    return leading.length > 0 ? leading : servers;
  });
}

/**
 * What an agent's process is sent: its own settings, and the MCP servers that its skills can be on. It gets no secrets
 * to hide, because `finish_step` gives it each skill's outcome as the journal has it.
 */
export function ownAccess(agent: Agent, { setup, unavailable }: SkillAccess): SkillAccess {
  const own = serversFor(agent, Object.keys(setup.mcp_servers));
  const servers = Object.entries(setup.mcp_servers).filter(([name]) => own.includes(name));
  return { setup: { ...setup, mcp_servers: Object.fromEntries(servers) }, unavailable, secrets: [] };
}
