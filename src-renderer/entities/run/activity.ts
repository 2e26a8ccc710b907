// What an agent is doing, in the words that the canvas and the chat share.
import { isRequest, isSuccess, problemOf } from '@domain/messages';
import { waitsForServer } from '@domain/run/model-wait';
import type { RunState } from '@domain/run/run-state';
import type { Task } from '@domain/run/task';
import { isStandIn, nameOf } from '@domain/team/agents';
import { titleOfSkill } from '@domain/words/skills';
import type { RunStatus } from '@protocol/events/events';
import { USER } from '@protocol/hiacp';
import { agentIn } from '../../ui/looks/agent';
import type { Phase } from '../../ui/looks/phase';

export interface Activity {
  phase: Phase;
  label: string;
}

/** Of a whole run. */
export const RUN_ACTIVITIES: Record<RunStatus, Activity> = {
  running: { phase: 'thinking', label: 'Running' },
  paused: { phase: 'paused', label: 'Paused' },
  interrupted: { phase: 'paused', label: 'Interrupted' },
  completed: { phase: 'done', label: 'Done' },
  failed: { phase: 'failed', label: 'Failed' },
  cancelled: { phase: 'stopped', label: 'Stopped' },
};

export function activityOf(run: RunState, task: Task, status: RunStatus): Activity {
  // The reply to such a task is a teammate's, and says nothing of how its own agent did.
  if (task.children.some(({ via }) => via === 'backup')) return { phase: 'failed', label: 'Failed' };
  // A node that stands for a team is at work for as long as that team is.
  const isTeam = run.agents.get(task.agentId)?.team !== undefined;
  if (task.handoff && !isTeam) return { phase: 'done', label: 'Handed off' };
  if (task.reply) {
    if (isSuccess(task.reply)) return { phase: 'done', label: task.timedOut ? 'Answered late' : 'Done' };
    if (problemOf(task.reply).code === 'cancelled') return { phase: 'stopped', label: 'Stopped' };
    if (problemOf(task.reply).code === 'nothing_changed') return { phase: 'done', label: 'Left as it was' };
    return { phase: 'failed', label: task.reply.performative === 'REFUSE' ? 'Refused' : 'Failed' };
  }
  // Only an imported run ends with tasks still open.
  if (run.finished) return { phase: 'stopped', label: 'Unfinished' };
  if (status === 'paused' || status === 'interrupted') return { phase: 'paused', label: 'Paused' };
  if (task.replyHold) return { phase: 'asking', label: 'Reply held' };
  if ([...run.openHolds].some(({ held }) => held.task_id === task.id && isRequest(held.message)))
    return { phase: 'asking', label: 'Request held' };
  const awaited = new Set(
    task.children.filter((one) => !one.reply && !one.timedOut).map((one) => one.agentId),
  );
  if (task.agentId === USER || awaited.has(USER)) return { phase: 'asking', label: 'Waiting for you' };
  if (run.openApprovals().some(({ task_id }) => task_id === task.id))
    return { phase: 'asking', label: 'Waiting for approval' };
  const open = [...task.steps.values()].filter(({ outcome }) => !outcome);
  if (waitsForServer(task)) return { phase: 'queued', label: 'Waiting for a busy server' };
  if (open.some(({ queued }) => queued)) return { phase: 'queued', label: 'Waiting for a model slot' };
  if (open.some(({ input }) => input?.kind === 'model')) return { phase: 'thinking', label: 'Thinking' };
  const [first] = awaited;
  if (first !== undefined) {
    const others = awaited.size > 1 ? ` +${awaited.size - 1}` : '';
    return { phase: 'waiting', label: `Waiting for ${nameOf(agentIn(run, first))}${others}` };
  }
  const input = open[0]?.input;
  if (input && run.agents.get(task.agentId)?.acp) return { phase: 'thinking', label: 'Working' };
  if (input && isStandIn(run.agents.get(task.agentId))) return { phase: 'thinking', label: 'Working' };
  if (input?.kind === 'tool') return { phase: 'tool', label: titleOfSkill(input.name) };
  if (run.pace === 'paused') return { phase: 'paused', label: 'Paused' };
  return task.accepted || task.steps.size > 0
    ? { phase: 'thinking', label: 'Working' }
    : { phase: 'queued', label: 'Waiting to start' };
}
