// What the debugger does to a run. Like all steering, it is carried out by the host that owns the run.
import { fail } from '../../../domain/problem';
import type { RunState } from '../../../domain/run/run-state';
import type { Hold } from '../../../domain/run/task';
import { FATE_WORDS } from '../../../domain/words/debug-events';
import type { ParsedInput } from '../../../protocol/api';
import type { Pace } from '../../../protocol/events/debug';
import type { EventBody } from '../../../protocol/events/events';
import type { Core } from '../../core';
import type { Feature, Prefixed } from '../../feature';
import { isAtBreakpoint, setBreakpoints } from '../../runs/rules/holds';
import type { Run } from '../../runs/run';
import { UNCHANGED, intervene } from './intervene';

type Parts = Pick<Core, 'runs'>;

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

export function debugging({ runs }: Parts): Feature<Prefixed<'debug'>> {
  const steered =
    <Name extends Prefixed<'debug'>>(name: Name) =>
    (input: ParsedInput<Name>) =>
      runs.steer(input.run_id, (run) => DEBUG_ACTIONS[name](run, input));
  return {
    commands: {
      'debug.breakpoints': steered('debug.breakpoints'),
      'debug.pause': steered('debug.pause'),
      'debug.release': steered('debug.release'),
      'debug.step': steered('debug.step'),
      'debug.continue': steered('debug.continue'),
    },
  };
}
