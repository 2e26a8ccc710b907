import { z } from 'zod';

/** What a run may change without asking: nothing at all, what the user has allowed, or also what an undo can take back. */
export const Mode = z.enum(['read_only', 'ask', 'free']);
export type Mode = z.infer<typeof Mode>;

/** How a mode narrows what a call's commands can write: to nothing, or to the files that an undo covers. */
export type Confinement = 'read_only' | 'undoable';
