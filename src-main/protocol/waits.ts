import type { RunSummary } from './events';
import type { RunState } from './run-state';

/** What a run needs from a person. */
export type Wait = 'approval' | 'question' | 'held' | 'paused' | 'limit';

export interface WaitingRun extends Pick<
  RunSummary,
  'run_id' | 'chat_id' | 'team_path' | 'team_name' | 'prompt'
> {
  wait: Wait;
}

export function waitOf(state: RunState): Wait | undefined {
  if (state.stopping) return undefined;
  if (state.isAtLimit()) return 'limit';
  // A run that another of the user's runs began asks through that one, and an outsider answers its own questions.
  const { visit } = state.start;
  if (state.openApprovals().length > 0 && !visit?.from_run) return 'approval';
  if (state.openQuestions().length > 0 && !visit) return 'question';
  if (!state.isHalted()) return undefined;
  return state.openHolds.size > 0 ? 'held' : 'paused';
}
