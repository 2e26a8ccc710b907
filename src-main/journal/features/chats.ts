import { BATCH_CHAT } from '../../domain/batches';
import { CHECK_CHAT } from '../../domain/checks';
import { subjectOfMessage } from '../../domain/files/attached';
import { fail } from '../../domain/problem';
import type { ChatSummary } from '../../protocol/commands/chats';
import type { Database } from '../database';

const TITLE_CHARS = 120;
/** Of the first message, with room for its files' paths. */
const OPENING_CHARS = 1000;
const OF_CHAT = 'FROM runs WHERE team_path = last.team_path AND chat_id = last.chat_id';

type Row = Omit<ChatSummary, 'title'> & { name: string | null; origin: string; opening: string };

interface Filter {
  team_path?: string;
  chat_id?: string;
  pinned?: true;
  limit?: number;
}

/** A chat is the runs that share its id. Only its name and its pin are stored apart from them. */
export class Chats {
  constructor(private readonly database: Database) {}

  /** Newest first. The run of a check, or of a batch's row, counts only once the user has written in its chat. */
  list({ team_path, chat_id, pinned, limit = -1 }: Filter): ChatSummary[] {
    const clauses = [
      // The plus keeps SQLite off the team's index: it walks back from the newest run, and stops at the limit.
      team_path !== undefined && '+team_path = ?',
      chat_id !== undefined && 'chat_id = ?',
      pinned && 'chat_id IN (SELECT chat_id FROM chats WHERE pinned)',
      `chat_id NOT LIKE '${BATCH_CHAT}%' || run_id`,
      `id = (SELECT max(id) ${OF_CHAT})`,
      `(chat_id NOT LIKE '${CHECK_CHAT}%' OR id > (SELECT min(id) ${OF_CHAT}))`,
    ];
    const rows = this.database.all<Row>(
      `SELECT chat_id, team_path, team_name, pinned, status = 'running' AS running, (SELECT max(started_at) ${OF_CHAT}) AS updated_at,
         name, coalesce(substr(body ->> 'prompt', 1, ${OPENING_CHARS}), '') AS opening,
         iif(body ->> 'fork' IS NULL, '', 'Fork: ') || coalesce(body ->> '$.visit.caller' || ': ', '') AS origin
       FROM runs last LEFT JOIN chats USING (chat_id)
         LEFT JOIN events ON run = (SELECT min(id) ${OF_CHAT}) AND seq = 1
       WHERE ${clauses.filter(Boolean).join(' AND ')} ORDER BY id DESC LIMIT ?`,
      ...[team_path, chat_id].filter((value) => value !== undefined),
      limit,
    );
    return rows.map(({ name, origin, opening, ...row }) => ({
      ...row,
      title: name ?? origin + [...subjectOfMessage(opening)].slice(0, TITLE_CHARS).join(''),
      pinned: Boolean(row.pinned),
      running: Boolean(row.running),
    }));
  }

  get(chat_id: string): ChatSummary {
    return this.list({ chat_id })[0] ?? fail('not_found', `There is no chat "${chat_id}".`);
  }

  change(chatId: string, { name, pinned }: { name?: string; pinned?: boolean }): ChatSummary {
    const { database } = this;
    return database.transaction(() => {
      this.get(chatId);
      database.run('INSERT OR IGNORE INTO chats VALUES (?, NULL, 0)', chatId);
      if (name !== undefined)
        database.run('UPDATE chats SET name = ? WHERE chat_id = ?', name || null, chatId);
      if (pinned !== undefined)
        database.run('UPDATE chats SET pinned = ? WHERE chat_id = ?', Number(pinned), chatId);
      return this.get(chatId);
    });
  }
}
