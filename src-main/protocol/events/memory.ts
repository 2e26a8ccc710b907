import { z } from 'zod';

export const REMEMBER = 'remember';
export const FORGET = 'forget';
export const SEARCH_CHATS = 'search_chats';
export const MEMORY_TOOLS: readonly string[] = [REMEMBER, FORGET, SEARCH_CHATS];

/** Every note is in every prompt, so a team's memory is small. */
export const MEMORY_MAX = { notes: 50, chars: 4000, noteChars: 500 };

/** A team's memory as it was when a run began. */
export const PinnedMemory = z.object({
  /** Oldest first. */
  notes: z.array(z.object({ id: z.string(), text: z.string() })),
  /** There are other chats to search. */
  has_chats: z.boolean(),
});
export type PinnedMemory = z.infer<typeof PinnedMemory>;

/** Where an agent wrote a note. The run may have been deleted since. */
export interface NoteSource {
  agent_id: string;
  chat_id: string;
  run_id: string;
}

export interface MemoryNote {
  id: string;
  text: string;
  /** Null for one that the user wrote. */
  source: NoteSource | null;
  created_at: number;
  /** When the user last changed its text. */
  edited_at: number | null;
}

export interface FoundTurn {
  date: string;
  asked: string;
  answer: string;
}
