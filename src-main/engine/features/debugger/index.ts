// What the debugger does to a run. Like all steering, it is carried out by the host that owns the run.
import { fail } from '../../../domain/problem';
import type { RunState } from '../../../domain/run/run-state';
import type { Hold } from '../../../domain/run/task';
import { FATE_WORDS } from '../../../domain/words/debug-events';
import { breakpointKey } from '../../../domain/words/debugger';
import type { ParsedInput } from '../../../protocol/api';
import type { Breakpoint, Pace } from '../../../protocol/events/debug';
import type { EventBody } from '../../../protocol/events/events';
import type { Prefixed } from '../../feature';
import { isAtBreakpoint } from '../../runs/rules/holds';
import { UNCHANGED, intervene } from '../../runs/rules/intervene';
import type { Run } from '../../runs/run';

/** Nothing, where the run has these already or the caller names none. */
export function setBreakpoints(state: RunState, breakpoints: Breakpoint[] | undefined): EventBody[] {
  const keys = (points: Breakpoint[]): string => points.map(breakpointKey).toSorted().join();
  return !breakpoints || keys(breakpoints) === keys(state.breakpoints)
    ? []
    : [{ type: 'breakpoints_set', breakpoints }];
}

function setPace(state: RunState, pace: Pace): EventBody[] {
  if (state.finished || state.stopping) fail('run_not_active', 'The run has ended.');
  return state.pace === pace ? [] : [{ type: 'pace_set', pace }];
}

function openHold(state: RunState, messageId: string): Hold {
  const hold = state.holds.get(messageId) ?? fail('not_found', `The run holds no message "${messageId}".`);
  if (hold.release)
    fail('already_answered', `That message is no longer held. ${FATE_WORDS[hold.release.fate]}.`);
  return hold;
}

export const DEBUG_ACTIONS: { [Name in Prefixed<'debug'>]: (run: Run, input: ParsedInput<Name>) => void } = {
  'debug.breakpoints': (run, { breakpoints }) => run.record(...setBreakpoints(run.state, breakpoints)),

  'debug.pause': (run) => run.record(...setPace(run.state, 'paused')),

  'debug.release'(run, { message_id, intervention }) {
    run.record(intervene(run.state, openHold(run.state, message_id).held.message, intervention, Date.now()));
  },

  'debug.step'(run, { message_id, intervention = UNCHANGED }) {
    const { state } = run;
    const [hold] = message_id === undefined ? state.openHolds : [openHold(state, message_id)];
    const release = hold ? [intervene(state, hold.held.message, intervention, Date.now())] : [];
    run.record(...setPace(state, 'stepping'), ...release);
  },

  'debug.continue'(run, { seen = Infinity, decisions = [] }) {
    const { state } = run;
    const wishes = new Map(
      decisions.map(({ message_id, intervention }) => [openHold(state, message_id), intervention]),
    );
    const passing = [...state.openHolds].filter(
      (hold) => wishes.has(hold) || hold.held.seq <= seen || !isAtBreakpoint(state, hold.held),
    );
    run.record(
      ...setPace(state, 'running'),
      ...passing.map((hold) =>
        intervene(state, hold.held.message, wishes.get(hold) ?? UNCHANGED, Date.now()),
      ),
    );
  },
};
