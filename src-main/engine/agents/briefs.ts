import { filesSeenBefore } from '../../domain/files/earlier';
import { schemaFor } from '../../domain/run/output';
import { type RunState, membersOf } from '../../domain/run/run-state';
import type { Task } from '../../domain/run/task';
import { asksWithoutEdge, isStandIn, nameOf, onlyReports, skillsOf } from '../../domain/team/agents';
import { subteamOf } from '../../domain/team/subteams';
import { Journal } from '../../journal/journal';
import type { Brief, Teammate } from '../../protocol/frames/agent';
import { MAX } from '../../protocol/limits';
import { ResolvedModel } from '../../protocol/team/model';
import { type Agent, EDGE_KINDS } from '../../protocol/team/team';
import { AgentSetup, ownAccess } from './agent-setup';
import { ChatHistory, answersUser } from './chat-history';
import type { AgentHooks } from './hooks';

const CHANGING_SKILLS = [
  'write_file',
  'edit_file',
  'move_file',
  'delete_file',
  'undo_change',
  'run_command',
  'run_test',
  'write_tests',
];

/** A user's own skill is not loaded to find out what it does, and counts as a lookup. */
function workOf(state: RunState, agent: Agent): Teammate['work'] {
  const skills = skillsOf(agent);
  if (onlyReports(agent) || skills.some((name) => CHANGING_SKILLS.includes(name))) return 'acts';
  if (skills.length > 0) return 'looks_up';
  const asksOthers =
    state.edgesFrom(agent.id, 'delegate').length + state.edgesFrom(agent.id, 'handoff').length > 0;
  return asksOthers || agent.remote || isStandIn(agent) ? 'acts' : 'writes';
}

function teammates(state: RunState, from: string, kind: 'delegate' | 'handoff'): Teammate[] {
  const byTarget = new Map(state.edgesFrom(from, kind).map((edge) => [edge.to, edge]));
  return [...byTarget].map(([id, { required, share_context }]) => {
    const agent = state.agents.get(id) ?? { id };
    return {
      id,
      name: nameOf(agent),
      description: agent.description?.trim() ?? '',
      skills: agent.skills ?? [],
      required: kind === 'delegate' && required,
      share_context,
      work: workOf(state, agent),
      involves_others:
        asksWithoutEdge(agent) || EDGE_KINDS.some((one) => state.edgesFrom(id, one).length > 0) || undefined,
      outside: agent.remote || isStandIn(agent) || undefined,
    };
  });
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

/** Writes the brief that goes with each task. */
export class Briefs {
  private readonly histories = new WeakMap<RunState, ChatHistory>();

  constructor(
    private readonly setup: AgentSetup,
    private readonly journal: Journal,
    private readonly hooks: AgentHooks[],
  ) {}

  /** Without a `historySubject`, the task is told nothing of earlier work. `model` is given for a recorded run. */
  of(state: RunState, task: Task, historySubject?: string, model?: ResolvedModel): Brief {
    const { start } = state;
    const agent = state.agents.get(task.agentId) ?? { id: task.agentId };
    const others = membersOf(state).filter(({ id }) => id !== agent.id);
    const chat = this.histories.get(state) ?? new ChatHistory(this.journal, start);
    this.histories.set(state, chat);
    const isPlayed = model !== undefined;
    const brief: Brief = {
      agent: { ...this.setup.withSecrets(agent, start.team, isPlayed), output: schemaFor(state, task) },
      model: model ?? this.modelOf(state, agent),
      skills: ownAccess(agent, this.setup.skillsFor(start, agent)),
      delegates: teammates(state, agent.id, 'delegate'),
      handoffs: teammates(state, agent.id, 'handoff'),
      has_backup: state.edgesFrom(agent.id, 'backup').length > 0 || undefined,
      topics: [...new Set(others.flatMap(({ subscribes }) => subscribes ?? []))],
      started_on: localDate(start.at),
      written_by_others: writtenByOthers(state, agent.id),
      seen_files:
        skillsOf(agent).length > 0 || agent.remote ? filesSeenBefore(state, task, chat.work()) : undefined,
      history: historySubject !== undefined ? chat.of(historySubject) : answersUser(task) ? chat.bare() : [],
      inbox: state.inboxes.get(agent.id) ?? [],
      steps: [...task.steps.values()],
    };
    for (const one of this.hooks) Object.assign(brief, one.brief?.(brief, state, task, { chat, isPlayed }));
    return brief;
  }

  /** A remote agent needs the team's model only to search by meaning, and can do without. */
  private modelOf({ start }: RunState, agent: Agent): ResolvedModel {
    if (onlyReports(agent)) {
      const { max_silent_seconds } = { ...start.team.model, ...agent.model };
      return { ...this.setup.resolve({}), max_silent_seconds };
    }
    try {
      return this.setup.modelFor(start.default_model, start.team, agent);
    } catch (error) {
      if (agent.remote) return this.setup.resolve({});
      throw error;
    }
  }
}
