// Pause, step and continue, for the run that the open chat has under way.
import { ProblemError } from '@domain/problem';
import type { RunState } from '@domain/run/run-state';
import type { Hold } from '@domain/run/task';
import type { Intervention } from '@protocol/events/debug';
import type { RunSummary } from '@protocol/events/events';
import type { Message } from '@protocol/hiacp';
import { api } from '../../bridge/api';
import { runningIn, useChat, useShownRun } from '../../entities/chat/store';
import { useRun } from '../../entities/run/store';
import { breakpoints } from '../../entities/team/breakpoints';
import { orToast } from '../../ui/overlays/toasts';
import { interventionOf } from './draft';
import { draftKey, dropDrafts, useDebugger } from './store';

export interface Debugged {
  run: RunSummary;
  state: RunState;
  holds: Hold[];
  /** The one on screen. */
  hold?: Hold;
}

export function useDebugged(): Debugged | undefined {
  const [running, shown] = [useChat(runningIn), useShownRun()];
  const run = running ?? (shown?.ended_at === null ? shown : undefined);
  const { state } = useRun(run?.run_id);
  const chosen = useDebugger((store) => store.chosen);
  if (!run || !state || state.stopping || state.finished) return undefined;
  const holds = [...state.openHolds];
  return {
    run,
    state,
    holds,
    hold: holds.find(({ held }) => held.message.message_id === chosen) ?? holds[0],
  };
}

/** A run that has just ended takes none, and that is no fault. */
export function applyBreakpoints(run_id: string): Promise<null> {
  return api.call('debug.breakpoints', { run_id, breakpoints: breakpoints() });
}

/** Throws where the draft cannot be sent, and puts that message on screen. */
function drafted(runId: string, message: Message): Intervention | undefined {
  const draft = useDebugger.getState().drafts[draftKey(runId, message.message_id)];
  const result = draft && interventionOf(message, draft);
  if (!result || result.ok) return result?.value;
  useDebugger.setState({ chosen: message.message_id });
  throw new ProblemError(result.problem);
}

/** From here on the run stops where the canvas says, also if it began elsewhere or has no host just now. */
async function release(
  { run_id, status }: RunSummary,
  released: Hold[],
  move: () => Promise<null>,
): Promise<void> {
  // The next message can be held before this call is answered, so only a second press for the same ones is ignored.
  const ids = released.length > 0 ? released.map(({ held }) => held.message.message_id) : [''];
  const keys = ids.map((id) => draftKey(run_id, id));
  const { releasing } = useDebugger.getState();
  if (keys.some((key) => releasing.includes(key))) return;
  useDebugger.setState({ releasing: [...releasing, ...keys] });
  const work = async (): Promise<void> => {
    await applyBreakpoints(run_id);
    await move();
    dropDrafts((key) => keys.includes(key));
    if (status !== 'running') await api.call('run.resume', { run_id });
  };
  await orToast(work());
  useDebugger.setState((now) => ({ releasing: now.releasing.filter((key) => !keys.includes(key)) }));
}

/** Needs no more than the run's summary, so that a run can be paused before its events have loaded. */
export function pause({ run_id }: RunSummary): void {
  void orToast(api.call('debug.pause', { run_id }));
}

export function step({ run, hold }: Debugged): void {
  const message = hold?.held.message;
  void release(run, hold ? [hold] : [], () =>
    api.call('debug.step', {
      run_id: run.run_id,
      message_id: message?.message_id,
      intervention: message && drafted(run.run_id, message),
    }),
  );
}

export function proceed({ run, holds }: Debugged): void {
  const { run_id } = run;
  void release(run, holds, () => {
    const decisions = holds.flatMap(({ held: { message } }) => {
      const intervention = drafted(run_id, message);
      return intervention ? { message_id: message.message_id, intervention } : [];
    });
    return api.call('debug.continue', { run_id, seen: holds.at(-1)?.held.seq ?? 0, decisions });
  });
}
