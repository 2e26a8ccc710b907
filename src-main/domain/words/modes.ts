import type { Mode } from '../../protocol/events/mode';

export const MODE_WORDS: Record<Mode, { label: string; about: string }> = {
  read_only: { label: 'Read only', about: 'Nothing in the folder changes.' },
  ask: { label: 'Ask first', about: 'You approve each change and command.' },
  free: { label: 'Work freely', about: 'What undo can take back needs no approval. You review at the end.' },
};
