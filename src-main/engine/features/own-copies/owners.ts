// Which tasks work in a copy of their own.
import { runningCommands } from '../../../domain/features/background';
import { modeOf } from '../../../domain/features/modes';
import type { RunState } from '../../../domain/run/run-state';
import { type Task, chainOf, isWithAgent, withAllAsked } from '../../../domain/run/task';
import { isVerifyStep } from '../../../domain/run/verify';
import { skillsOf } from '../../../domain/team/agents';
import { reachedFrom } from '../../../domain/team/edges';
import { subteamOf } from '../../../domain/team/subteams';
import { OWN_COPY } from '../../../protocol/frames/own-copy';
import type { Agent } from '../../../protocol/team/team';

/**
 * A coder changes files and runs them, so another's half-made change would mislead it. Agents that only write share the
 * workspace, where each write is checked against the version that its agent saw.
 */
function isCoder(agent: Agent | undefined): boolean {
  if (!agent || agent.remote || agent.coordinator) return false;
  const has = (...names: string[]): boolean => skillsOf(agent).some((name) => names.includes(name));
  return (
    !!agent.acp || (has('write_file', 'edit_file') && (has('run_command', 'run_test') || !!agent.verify))
  );
}

export const isCoding = ({ agents }: RunState, { agentId, request, via }: Task): boolean =>
  request.performative === 'DELEGATE_TASK' && via !== 'review' && isCoder(agents.get(agentId));

/** Whether the task is a coder's, or its agent can pass work on to one. */
function mayLeadToCoding(state: RunState, task: Task): boolean {
  const { edges = [] } = state.start.team;
  const next = edges.flatMap(({ from, to }) => (from === task.agentId ? to : []));
  const reached = reachedFrom(next, edges);
  return isCoding(state, task) || [...reached].some((id) => isCoder(state.agents.get(id)));
}

export function hasOwnCopy({ steps }: Task): boolean {
  return steps.has(OWN_COPY) && steps.get(OWN_COPY)?.outcome?.kind !== 'error';
}

export const workspaceOf = ({ start }: RunState, { agentId }: Task): string =>
  subteamOf(start, agentId)?.workspace ?? start.workspace;

/** The task in whose copy this one works: itself, or one that asked for it and is still at work. */
export function copyOwnerOf(state: RunState, task: Task): Task | undefined {
  return chainOf(task).find(
    (one) => hasOwnCopy(one) && isWithAgent(one) && workspaceOf(state, one) === workspaceOf(state, task),
  );
}

export const hasChangedFiles = ({ steps }: Task): boolean =>
  [...steps.values()].some((step) => (step.effect ?? 'read') !== 'read' && !isVerifyStep(step));

/** The ids of the background commands that still run for the task, or for one that it asked. */
export function commandsOf(state: RunState, task: Task): number[] {
  const ids = new Set(withAllAsked(task).map(({ id }) => id));
  return runningCommands(state).flatMap(({ id, task_id }) => (ids.has(task_id) ? id : []));
}

/** For a task that is about to change something. One with a command running in the workspace stays there with it. */
export function needsOwnCopy(state: RunState, task: Task): boolean {
  if (!isCoding(state, task) || task.steps.has(OWN_COPY) || modeOf(state) === 'read_only') return false;
  const isBeside = (other: Task): boolean =>
    isWithAgent(other) &&
    mayLeadToCoding(state, other) &&
    workspaceOf(state, other) === workspaceOf(state, task) &&
    !chainOf(task).includes(other) &&
    !chainOf(other).includes(task);
  return [...state.openTasks].some(isBeside) && commandsOf(state, task).length === 0;
}
