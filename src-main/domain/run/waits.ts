import type { Wait } from '../../protocol/commands/runs';
import type { RunState } from './run-state';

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
