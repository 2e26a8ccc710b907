// Which tasks work in a copy of their own.
import { modeOf } from '../../../domain/features/modes';
import type { RunState } from '../../../domain/run/run-state';
import { type Task, chainOf, isWithAgent } from '../../../domain/run/task';
import { isVerifyStep } from '../../../domain/run/verify';
import { skillsOf } from '../../../domain/team/agents';
import { subteamOf } from '../../../domain/team/subteams';
import { OWN_COPY } from '../../../protocol/frames/own-copy';

/**
 * A coder changes files and runs them, so another's half-made change would mislead it. Agents that only write share the
 * workspace, where each write is checked against the version that its agent saw.
 */
export function isCoding({ agents }: RunState, { agentId, request, via }: Task): boolean {
  const agent = agents.get(agentId);
  if (!agent || agent.remote || agent.coordinator) return false;
  if (request.performative !== 'DELEGATE_TASK' || via === 'review') return false;
  const has = (...names: string[]): boolean => skillsOf(agent).some((name) => names.includes(name));
  return (
    !!agent.acp || (has('write_file', 'edit_file') && (has('run_command', 'run_test') || !!agent.verify))
  );
}

export function hasOwnCopy({ steps }: Task): boolean {
  return steps.has(OWN_COPY) && steps.get(OWN_COPY)?.outcome?.kind !== 'error';
}

const workspaceOf = ({ start }: RunState, { agentId }: Task): string =>
  subteamOf(start, agentId)?.workspace ?? start.workspace;

/** The task in whose copy this one works: itself, or one that asked for it and is still at work. */
export function copyOwnerOf(state: RunState, task: Task): Task | undefined {
  return chainOf(task).find(
    (one) => hasOwnCopy(one) && isWithAgent(one) && workspaceOf(state, one) === workspaceOf(state, task),
  );
}

export const hasChangedFiles = ({ steps }: Task): boolean =>
  [...steps.values()].some((step) => (step.effect ?? 'read') !== 'read' && !isVerifyStep(step));

/** For a task that is about to change something. One that has begun in the workspace stays there. */
export function needsOwnCopy(state: RunState, task: Task): boolean {
  if (!isCoding(state, task) || task.steps.has(OWN_COPY) || modeOf(state) === 'read_only') return false;
  const isBeside = (other: Task): boolean =>
    isWithAgent(other) &&
    isCoding(state, other) &&
    workspaceOf(state, other) === workspaceOf(state, task) &&
    !chainOf(task).includes(other) &&
    !chainOf(other).includes(task);
  return [...state.openTasks].some(isBeside) && !hasChangedFiles(task);
}
