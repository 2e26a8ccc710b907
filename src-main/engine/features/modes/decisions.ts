// What a run's mode forbids, and what it allows without asking.
import { modeOf } from '../../../domain/features/modes';
import { problem } from '../../../domain/problem';
import type { RunState } from '../../../domain/run/run-state';
import { openSteps } from '../../../domain/run/task';
import { isStandIn } from '../../../domain/team/agents';
import type { Preview } from '../../../protocol/events/approval';
import type { EventBody } from '../../../protocol/events/events';
import type { Mode } from '../../../protocol/events/mode';
import type { Problem } from '../../../protocol/problem';
import { ACP_PROMPT } from '../../../protocol/team/acp';
import { failTask } from '../../runs/rules/settle';

/** What other agents say of their sandbox and their undo cannot be held to, and is not about this chat's changes. */
function isOwnProcess(state: RunState, agentId: string): boolean {
  const agent = state.agents.get(agentId);
  return !agent?.remote && !isStandIn(agent);
}

/**
 * Why a call that may change something must not run. A sandboxed command may, since it then cannot write. So may a task
 * to another team: one of the user's own is read only too.
 */
export function refusalByMode(state: RunState, agentId: string, preview?: Preview): Problem | undefined {
  if (modeOf(state) !== 'read_only' || isStandIn(state.agents.get(agentId))) return undefined;
  if (preview?.sandboxed && isOwnProcess(state, agentId)) return undefined;
  return problem('not_permitted', 'This chat is read only. Do not try again: say what you would change.', {
    hint: 'The user can choose another mode.',
  });
}

export function isFreeOfApproval(state: RunState, agentId: string, preview: Preview): boolean {
  const staysHere = preview.sends_to === undefined;
  return modeOf(state) === 'free' && preview.undoable === true && staysHere && isOwnProcess(state, agentId);
}

export function setMode(state: RunState, mode: Mode): EventBody[] {
  return modeOf(state) === mode ? [] : [{ type: 'mode_set', mode }];
}

/** Answers the open approvals that the mode has decided. */
export function settleByMode(state: RunState): EventBody[] {
  return state.openApprovals().flatMap(({ approval_id, kind, agent_id, preview }): EventBody[] => {
    if (kind !== 'permission') return [];
    if (isFreeOfApproval(state, agent_id, preview))
      return [{ type: 'approval_resolved', approval_id, decision: 'allow-once' }];
    const changes = preview.format === 'diff' || preview.format === 'command' || preview.undoable;
    return changes && refusalByMode(state, agent_id, preview)
      ? [{ type: 'approval_resolved', approval_id, decision: 'deny' }]
      : [];
  });
}

/** An outside coding agent's program is confined as it starts, so one that may write is stopped. */
export function stopByMode(state: RunState, now: number): EventBody[] {
  if (modeOf(state) !== 'read_only') return [];
  return [...state.openTasks].flatMap((task) => {
    const mayWrite =
      state.agents.get(task.agentId)?.acp &&
      openSteps(task).some(
        ({ input, effect }) => input?.kind === 'tool' && input.name === ACP_PROMPT && effect === 'write',
      );
    const message = `${state.nameOf(task.agentId)} was stopped, because the chat is now read only.`;
    return mayWrite ? failTask(state, task, problem('not_permitted', message), now) : [];
  });
}

/** Another team's changes are not in the review of the chat that asks it, so that team never works freely. */
export const modeOfAskedTeam = (caller: Mode): Mode => (caller === 'read_only' ? caller : 'ask');
