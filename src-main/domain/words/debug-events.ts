// The debugger's events in plain words, the same in every view and export.
import type { Fate, Pace } from '../../protocol/events/debug';
import type { EventOf, RunEvent } from '../../protocol/events/events';
import { textOf } from '../messages';
import { describeBreakpoint } from './debugger';

const TYPES = ['message_held', 'message_released', 'breakpoints_set', 'pace_set', 'run_forked'] as const;
type DebugEvent = EventOf<(typeof TYPES)[number]>;

export function isDebugEvent(event: RunEvent): event is DebugEvent {
  return TYPES.some((type) => type === event.type);
}

export const FATE_WORDS: Record<Fate, string> = {
  passed: 'Sent on unchanged',
  edited: 'Edited by hand',
  redirected: 'Sent to another agent by hand',
  answered: 'Answered by hand',
  dropped: 'Dropped by hand',
  lapsed: 'Never sent: its task ended first',
};

const PACE_WORDS: Record<Pace, DebugLine> = {
  running: { act: 'continued', summary: 'Continued to the next breakpoint.' },
  stepping: { act: 'stepped', summary: 'Every message is held from here.' },
  paused: { act: 'paused', summary: 'Paused by hand.' },
};

interface DebugLine {
  /** One word. */
  act: string;
  summary: string;
  /** The agents, where the event is about a message. */
  from?: string;
  to?: string;
}

/** Needs nothing but the event, so a view that holds a part of a run can use it. */
export function describeDebugEvent(event: DebugEvent, nameOf: (id: string) => string): DebugLine {
  switch (event.type) {
    case 'message_held': {
      const { sender_id: from, receiver_id: to } = event.message;
      const why = event.cause === 'breakpoint' ? 'Held at a breakpoint' : 'Held';
      return { act: 'held', from, to, summary: `${why}: ${textOf(event.message)}` };
    }
    case 'message_released': {
      const { fate, sender_id: from, receiver_id: to } = event;
      const written = fate === 'dropped' ? undefined : (event.reply ?? event.message);
      return { act: fate, from, to, summary: `${FATE_WORDS[fate]}${written ? `: ${textOf(written)}` : '.'}` };
    }
    case 'breakpoints_set': {
      const places = event.breakpoints.map((point) => describeBreakpoint(point, nameOf)).join(', ');
      return { act: 'breakpoints', summary: places ? `Breakpoints: ${places}.` : 'No breakpoints.' };
    }
    case 'pace_set':
      return PACE_WORDS[event.pace];
    case 'run_forked': {
      const changes = event.changes.length > 0 ? ` Changed: ${event.changes.join('; ')}.` : '';
      return {
        act: 'forked',
        summary: `Forked from run ${event.run_id}. All before this is reused.${changes}`,
      };
    }
  }
}
