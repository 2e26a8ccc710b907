import { z } from 'zod';
import { command, team_path } from './command';

export const CHAT_MAX = { nameChars: 120, searchChars: 200, matches: 100 } as const;

const chat_id = z.string().min(1);

export interface ChatSummary {
  chat_id: string;
  team_path: string;
  team_name: string;
  /** The name that the user gave it, or else the start of its first message. */
  title: string;
  pinned: boolean;
  /** Its last run is going on. */
  running: boolean;
  updated_at: number;
}

export interface ChatMatch extends ChatSummary {
  /** The text before the match, the match, and the text after. Absent if only the title matches. */
  around?: [string, string, string];
}

/** A team's chats, as its user keeps them. */
export const CHAT_COMMANDS = {
  /** Newest first. Without a team, those of all teams. */
  'chat.list': command({
    team_path: team_path.optional(),
    chat_id: chat_id.optional(),
    pinned: z.literal(true).optional(),
    limit: z.int().positive().optional(),
  })<ChatSummary[]>(),
  /** An empty name takes the name away. */
  'chat.change': command({
    chat_id,
    name: z
      .string()
      .trim()
      .max(CHAT_MAX.nameChars, `A name may have at most ${CHAT_MAX.nameChars} characters.`)
      .optional(),
    pinned: z.boolean().optional(),
  })<ChatSummary>(),
  /** The newest chats whose name, messages or answers hold the text, in any letter case. */
  'chat.search': command({
    team_path,
    text: z.string().trim().min(1, 'There is nothing to search for.').max(CHAT_MAX.searchChars),
  })<ChatMatch[]>(),
  /** Its messages and answers as Markdown, without secrets. */
  'chat.export': command({ chat_id })<{ file_name: string; text: string; note?: string }>(),
};
