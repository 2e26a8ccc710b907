import { setImmediate as breathe } from 'node:timers/promises';
import { finderOf } from '../../../domain/words/find';
import type { JournalReader } from '../../../journal/reader';
import { CHAT_MAX, type ChatMatch } from '../../../protocol/commands/chats';
import type { ThreadParts } from '../../threads';

const TURNS_AT_ONCE = 200;

/** By chat: its newest match. */
async function search(
  journal: JournalReader,
  teamPath: string,
  text: string,
): Promise<Map<string, ChatMatch['around']>> {
  const find = finderOf(text);
  const found = new Map<string, ChatMatch['around']>();
  for (let before = Number.MAX_SAFE_INTEGER; before > 0 && found.size < CHAT_MAX.matches; await breathe()) {
    const turns = journal.turnTexts(teamPath, before, TURNS_AT_ONCE);
    for (const turn of turns) {
      const around = !found.has(turn.chat_id) && find(turn.text);
      if (around) found.set(turn.chat_id, around);
    }
    before = turns.at(-1)?.id ?? 0;
  }
  return found;
}

export const jobs = ({ journal }: ThreadParts) => ({
  search: ({ team_path, text }: { team_path: string; text: string }) => search(journal(), team_path, text),
});
