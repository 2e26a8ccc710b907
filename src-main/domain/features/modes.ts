import type { Mode } from '../../protocol/events/mode';
import { type RunState, listOf } from '../run/run-state';

export const MODE_WORDS: Record<Mode, { label: string; about: string }> = {
  read_only: { label: 'Read only', about: 'Nothing in the folder changes.' },
  ask: { label: 'Ask first', about: 'You approve each change and command.' },
  free: { label: 'Work freely', about: 'What undo can take back needs no approval. You review at the end.' },
};

const changesOf = listOf('mode_set');

/** The mode that is in force. */
export const modeOf = (state: RunState): Mode => changesOf(state).at(-1)?.mode ?? state.start.mode ?? 'ask';
