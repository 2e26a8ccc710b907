import { describeDebugEvent, isDebugEvent } from '@protocol/debug-words';
import type { RunEvent } from '@protocol/events';
import { asText, isSuccess, textOf } from '@protocol/hiacp';
import type { RunState } from '@protocol/run-state';
import {
  Bug,
  Flag,
  Pause,
  Play,
  ShieldQuestionMark,
  StickyNote,
  TimerOff,
  TriangleAlert,
  Unplug,
  UserPlus,
  Wrench,
} from 'lucide-react';
import { verdictOf } from '../../ui/format';
import { type Look, PATTERNS } from '../../ui/patterns';

export interface Row {
  event: RunEvent;
  from?: string;
  to?: string;
  /** A message's performative, or else what happened. */
  act: string;
  look: Look;
  summary: string;
  failed?: boolean;
}

const TOOL: Look = { label: 'Tool', Icon: Wrench, tone: 'slate' };
const RUN: Look = { label: 'Run', Icon: Flag, tone: 'slate' };
const APPROVAL: Look = { label: 'Approval', Icon: ShieldQuestionMark, tone: 'amber' };

/** These tools do nothing but send messages, which have rows of their own. */
const SHOWN_ELSEWHERE = new Set(['send_collaboration_request', 'handoff', 'delegate_task', 'ask_user']);

/** An event's line in the timeline, if it has one. */
function describe(event: RunEvent, run: RunState): Omit<Row, 'event'> | undefined {
  if (isDebugEvent(event))
    return {
      ...describeDebugEvent(event, (id) => run.nameOf(id)),
      look: { label: 'Debugger', Icon: Bug, tone: 'red' },
    };
  const task = 'task_id' in event ? run.tasks.get(event.task_id ?? '') : undefined;
  switch (event.type) {
    case 'message': {
      const { message } = event;
      const { sender_id: from, receiver_id: to, performative: act } = message;
      const failed = act === 'FAILURE' || act === 'REFUSE';
      return { from, to, act, look: PATTERNS[event.via], summary: textOf(message), failed };
    }
    case 'step_started': {
      const { input } = event;
      if (input.kind !== 'tool' || SHOWN_ELSEWHERE.has(input.name)) return undefined;
      const look = input.skill ? { ...TOOL, label: 'Skill' } : TOOL;
      return {
        from: task?.agentId,
        act: 'called',
        look,
        summary: `${input.name} ${asText(input.arguments)}`,
      };
    }
    case 'step_finished':
      if (event.outcome.kind !== 'error') return undefined;
      return {
        from: task?.agentId,
        act: 'failed',
        look: { ...TOOL, label: 'Step' },
        summary: event.outcome.problem.message,
        failed: true,
      };
    case 'reply_held':
      if (isSuccess(event.reply)) return undefined;
      return {
        from: task?.agentId,
        act: 'failed',
        look: PATTERNS.backup,
        summary: textOf(event.reply),
        failed: true,
      };
    case 'request_timed_out':
      return {
        from: task?.request.sender_id,
        to: task?.agentId,
        act: 'timed out',
        look: { label: 'Time-out', Icon: TimerOff, tone: 'amber' },
        summary: 'The asker stopped waiting. A late reply can still be collected.',
      };
    case 'agent_joined':
      return {
        from: event.parent,
        to: event.agent.id,
        act: 'joined',
        look: event.parent ? PATTERNS.helper : { label: 'Agent', Icon: UserPlus, tone: 'slate' },
        summary: event.agent.description ?? '',
      };
    case 'agent_left':
      return { from: event.agent_id, act: 'left', look: PATTERNS.helper, summary: '' };
    case 'agent_died':
      return {
        from: event.agent_id,
        act: 'died',
        look: { label: 'Process', Icon: Unplug, tone: 'red' },
        summary: event.reason,
        failed: true,
      };
    case 'note_written':
      return {
        from: event.agent_id,
        act: 'wrote',
        look: { label: 'Note', Icon: StickyNote, tone: 'violet' },
        summary: `${event.key}: ${event.text}`,
      };
    case 'vote_closed': {
      const counts = event.tally.counts.map(({ option, votes }) => `${option} ${votes}`).join(', ');
      return {
        from: event.agent_id,
        act: 'counted',
        look: PATTERNS.vote,
        summary: `${verdictOf(event.tally)} ${counts}`,
      };
    }
    case 'warning':
      return {
        from: event.agent_id,
        act: 'warned',
        look: { label: 'Warning', Icon: TriangleAlert, tone: 'amber' },
        summary: event.problem.message,
      };
    case 'approval_requested':
      return {
        from: event.approval.agent_id,
        act: 'asked',
        look: APPROVAL,
        summary: event.approval.preview.title,
      };
    case 'approval_resolved':
      return { act: 'decided', look: APPROVAL, summary: event.decision };
    case 'run_paused':
      return { act: 'paused', look: { ...RUN, Icon: Pause }, summary: '' };
    case 'run_resumed':
      return { act: 'resumed', look: { ...RUN, Icon: Play }, summary: '' };
    case 'run_stopping':
      return { act: 'stopping', look: RUN, summary: event.error.message, failed: event.status === 'failed' };
    case 'run_started':
    case 'run_finished':
    case 'step_queued':
    case 'effect_started':
    case 'edges_added':
      return undefined;
  }
}

const described = new WeakMap<RunEvent[], { rows: Row[]; read: number }>();

/** A run's rows. Its events only grow, so each is described once. */
export function rowsOf(events: RunEvent[], run: RunState): Row[] {
  const known = described.get(events) ?? { rows: [], read: 0 };
  for (const event of events.slice(known.read)) {
    const row = describe(event, run);
    if (row) known.rows.push({ ...row, event });
  }
  described.set(events, { rows: known.rows, read: events.length });
  return known.rows;
}

/** What a click on the row shows: the HIACP message, or the event with its step's outcome. */
export function detailOf(event: RunEvent, run: RunState): unknown {
  if (event.type === 'message') return event.message;
  if (event.type !== 'step_started') return event;
  return { ...event, outcome: run.tasks.get(event.task_id)?.steps.get(event.step_id)?.outcome };
}
