import { finderOf } from '../../../domain/words/find';
import { CHAT_MAX } from '../../../protocol/commands/chats';
import { MAX } from '../../../protocol/limits';
import { slugOf } from '../../../team-files/slug';
import { hasSecretName } from '../../../workspace/guards/secret-files';
import type { Core } from '../../core';
import { type Handlers, withParts } from '../../feature';
import { realPath } from '../../teams/teams';
import type { jobs } from './jobs';
import { type Turn, chatAsMarkdown } from './markdown';

type Parts = Pick<Core, 'store' | 'secrets' | 'notices' | 'threads'>;

const COMMANDS: Handlers<'chat.list' | 'chat.change' | 'chat.search' | 'chat.export', Parts> = {
  'chat.list'({ store: { chats, journal } }, { team_path, ...filter }) {
    // Only the journal knows whether a run's host is still alive.
    const isGoingOn = (chat_id: string): boolean => journal.lastTurn(chat_id)?.status === 'running';
    return chats
      .list({ ...filter, team_path: team_path && realPath(team_path) })
      .map((chat) => ({ ...chat, running: chat.running && isGoingOn(chat.chat_id) }));
  },

  'chat.change'({ store, secrets, notices }, { chat_id, ...change }) {
    const chat = store.chats.change(chat_id, secrets.hide(change));
    notices.post({ type: 'chats' });
    return chat;
  },

  async 'chat.search'({ store, threads }, { team_path: given, text }) {
    const team_path = realPath(given);
    const found = await threads.shared<typeof jobs>('features/chats').ask('search', { team_path, text });
    const find = finderOf(text);
    return store.chats
      .list({ team_path })
      .filter(({ chat_id, title }) => found.has(chat_id) || find(title))
      .slice(0, CHAT_MAX.matches)
      .map((chat) => ({ ...chat, around: found.get(chat.chat_id) }));
  },

  async 'chat.export'({ store: { chats, journal }, secrets }, { chat_id }) {
    const chat = chats.get(chat_id);
    const runs = [
      ...journal.turnsBefore(chat_id, 0, MAX.historyTurns),
      ...journal.list({ chat_id }).toReversed(),
    ];
    const turns: Turn[] = [];
    for (const run of runs) turns.push({ run, events: await journal.eventsInPages(run.run_id) });
    const { searchRun } = await import('../../../team-files/secrets/in-run');
    const known = new Set(runs.flatMap(({ run_id }) => secrets.known(journal.startOf(run_id).team)));
    const { secrets: found } = await searchRun(
      turns.flatMap(({ events }) => events),
      [...known],
      false,
      hasSecretName,
    );
    const whole = chatAsMarkdown(chat, turns);
    await found.search([whole]);
    const text = found.hideInText(whole);
    const note = text === whole ? undefined : 'What looked like a secret is taken out.';
    return { file_name: `${slugOf(text.slice(0, text.indexOf('\n')))}.md`, text, note };
  },
};

/** Listing, naming, pinning, searching and exporting chats. */
export const chats = (parts: Parts) => ({ commands: withParts(parts, COMMANDS) });
