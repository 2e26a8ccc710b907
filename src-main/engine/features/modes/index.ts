// A run's mode is in its first event and in `mode_set`. What may run unasked follows from it and from the marks on a
// preview, which only Muster's own code sets. The answer to `authorize` then says how far the call's commands are
// confined.
import { modeOf } from '../../../domain/features/modes';
import { attempt } from '../../../domain/attempt';
import { fail } from '../../../domain/problem';
import type { ParsedInput } from '../../../protocol/api';
import type { Mode } from '../../../protocol/events/mode';
import type { Core } from '../../core';
import type { Feature } from '../../feature';
import type { PassTo } from '../../other-hosts';
import {
  isFreeOfApproval,
  modeOfAskedTeam,
  refusalByMode,
  setMode,
  settleByMode,
  stopByMode,
} from './decisions';

type Parts = Pick<Core, 'store' | 'runs'>;

/** A chat's later turns keep the mode that the user chose in it. */
function modeAtStart(
  { store: { journal }, runs }: Parts,
  chat_id: string,
  { mode, arrival }: ParsedInput<'run.start'>,
): Mode {
  if (arrival) {
    const { from_run } = arrival.visit;
    return from_run === undefined ? 'ask' : modeOfAskedTeam(modeOf(runs.stateOf(from_run)));
  }
  if (mode) return mode;
  const last = journal.lastTurn(chat_id);
  const start = last && journal.startOf(last.run_id);
  if (!last || !start || start.imported) return 'ask';
  const end = journal.endOf(last);
  return end ? (end.mode ?? start.mode ?? 'ask') : modeOf(runs.stateOf(last.run_id));
}

/** The runs of the user's other teams that work for this one follow it. */
function changeMode(runs: Parts['runs'], input: ParsedInput<'run.set_mode'>): PassTo | null {
  return runs.steer(input.run_id, (run) => {
    if (run.state.finished) fail('run_not_active', 'The run has ended.');
    run.record(...setMode(run.state, input.mode));
    run.record(...settleByMode(run.state));
    run.record(...stopByMode(run.state, Date.now()));
    for (const inner of runs.all().filter(({ state }) => state.start.visit?.from_run === run.id))
      attempt(() => changeMode(runs, { run_id: inner.id, mode: modeOfAskedTeam(input.mode) }));
  });
}

/** Whether a chat is read only, asks first, or works freely. */
export const modes = (parts: Parts): Feature<'run.set_mode'> => ({
  commands: { 'run.set_mode': (input) => changeMode(parts.runs, input) },

  atStart({ chat_id }, _, request) {
    const mode = modeAtStart(parts, chat_id, request);
    return mode === 'ask' ? {} : { mode };
  },

  brief: (_, state) => modeOf(state) === 'read_only' && { read_only: true },

  judge({ run: { state }, task: { agentId }, effect, preview }) {
    if (preview && isFreeOfApproval(state, agentId, preview)) return 'unasked';
    return effect === 'read' ? undefined : refusalByMode(state, agentId, preview);
  },

  terms({ run }, isUnasked) {
    if (modeOf(run.state) === 'read_only') return { confined: 'read_only' };
    return isUnasked ? { confined: 'undoable' } : {};
  },
});
