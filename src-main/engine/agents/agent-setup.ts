import { dirname, join } from 'node:path';
import { toProblem } from '../../domain/problem';
import { filesSeenBefore } from '../../domain/run/earlier-files';
import type { RunState } from '../../domain/run/run-state';
import type { Task } from '../../domain/run/task';
import { limitsOf, skillsOf } from '../../domain/team/agents';
import { SECRET_IN_INSTRUCTIONS } from '../../domain/team/inputs';
import { mergeModel } from '../../domain/team/model-layers';
import { subteamOf } from '../../domain/team/subteams';
import type { Store } from '../../journal/store';
import type { Endpoint } from '../../models/embedded/wire';
import { resolveModel, usualKeyOf } from '../../models/settings';
import type { Brief, ChatTurn, SkillAccess } from '../../protocol/frames/agent';
import { MAX } from '../../protocol/limits';
import type { Problem } from '../../protocol/problem';
import type { ResolvedModel } from '../../protocol/team/model';
import type { Subteam } from '../../protocol/team/subteam';
import type { Agent, ModelSettings, Team } from '../../protocol/team/team';
import { checksFolder } from '../../team-files/checks';
import { placedServer } from '../../team-files/copy';
import { AttachmentFolders } from '../features/attachments/folders';
import { serverInCopy } from '../features/changes/servers';
import { localPathsOf } from '../features/privacy/local-paths';
import { membersOf } from '../runs/rules/permissions';
import { ChatHistory, answersUser } from './chat-history';
import { ownAccess } from './own-access';
import type { Secrets } from './secrets';
import { teammates } from './teammates';

/** A team and where it lives: as pinned in a run, or as it is on disk. */
export interface TeamPlace {
  team: Team;
  team_path: string;
  workspace: string;
  copied_from?: string;
  subteams?: Subteam[];
  /** Set for a run. */
  chat_id?: string;
}

/** Works out what an agent is given: its model, its skills with their secrets, and the brief for a task. */
export class AgentSetup {
  readonly attachments: AttachmentFolders;
  private readonly histories = new WeakMap<RunState, ChatHistory>();

  constructor(
    private readonly home: string,
    private readonly store: Store,
    private readonly secrets: Secrets,
    private readonly embedded: Endpoint,
  ) {
    this.attachments = new AttachmentFolders(home);
  }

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
    const setup = {
      folders: this.foldersOf(team_path),
      mcp_servers: Object.fromEntries(
        Object.entries(resolveEach((inner ?? team).mcp_servers)).map(([name, server]) => [
          name,
          serverInCopy(placedServer(server, team_path), copied_from, workspace),
        ]),
      ),
      settings: resolveEach(agent?.skill_settings),
      workspace,
      ...(copied_from && { copied_from }),
      attachments: place.chat_id === undefined ? undefined : this.attachments.of(place.chat_id),
      read_only: [
        ...new Set([
          ...teamFiles,
          ...teamFiles.map(skillsBeside),
          ...teamFiles.map(checksFolder),
          this.libraryFolder,
        ]),
      ],
      allow_secret_files: team.allow_secret_files,
      local_only: localPathsOf(place),
      data_folder: this.home,
      call_seconds: limitsOf(team).max_skill_seconds,
    };
    return { setup, unavailable, secrets: this.secrets.values() };
  }

  /** Without a `historySubject`, the task is told nothing of earlier work. */
  briefFor(state: RunState, task: Task, historySubject?: string, model?: ResolvedModel): Brief {
    const { start } = state;
    const agent = state.agents.get(task.agentId) ?? { id: task.agentId };
    const others = membersOf(state).filter(({ id }) => id !== agent.id);
    return {
      agent: this.withSecrets(agent, start.team, model !== undefined),
      model: model ?? this.modelOfMember(start.default_model, start.team, agent),
      skills: ownAccess(agent, this.skillsFor(start, agent)),
      delegates: teammates(state, agent.id, 'delegate'),
      handoffs: teammates(state, agent.id, 'handoff'),
      topics: [...new Set(others.flatMap(({ subscribes }) => subscribes ?? []))],
      started_on: localDate(start.at),
      written_by_others: writtenByOthers(state, agent.id),
      seen_files:
        skillsOf(agent).length > 0 || agent.remote
          ? filesSeenBefore(state, task, this.chatOf(state).work())
          : undefined,
      history: this.historyOf(state, task, historySubject),
      inbox: state.inboxes.get(agent.id) ?? [],
      steps: [...task.steps.values()],
    };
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

  /** One that brings its own model needs the team's only to search by meaning, and can do without. */
  private modelOfMember(defaults: ModelSettings, team: Team, agent: Agent): ResolvedModel {
    try {
      return this.modelFor(defaults, team, agent);
    } catch (error) {
      if (agent.remote) return this.resolve({});
      throw error;
    }
  }

  private chatOf(state: RunState): ChatHistory {
    const history = this.histories.get(state) ?? new ChatHistory(this.store.journal, state.start);
    this.histories.set(state, history);
    return history;
  }

  private historyOf(state: RunState, task: Task, subject: string | undefined): ChatTurn[] {
    const history = this.chatOf(state);
    if (subject !== undefined) return history.of(subject);
    return answersUser(task) ? history.bare() : [];
  }
}

function skillsBeside(teamPath: string): string {
  return join(dirname(teamPath), 'skills');
}

function localDate(at: number): string {
  return new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** An inner team may have a workspace of its own, where the same path is another file. */
function writtenByOthers({ start, written }: RunState, agentId: string): string[] {
  const workspaceOf = (id: string): string => subteamOf(start, id)?.workspace ?? start.workspace;
  const others = [...written].filter(([id]) => id !== agentId && workspaceOf(id) === workspaceOf(agentId));
  return [...new Set(others.flatMap(([, paths]) => [...paths]))].slice(-MAX.writtenPaths);
}
