// A team's notes are a table of the journal, since they outlast runs. They are pinned in `run_started`, so a restart, a
// fork and the server's cache all see one prompt. A note's id derives from its step, so a repeat adds nothing.
import { newId } from '../../../bus/ids';
import { isBatchChat } from '../../../domain/batches';
import { isCheckChat } from '../../../domain/checks';
import { keepsMemory, memoryFor } from '../../../domain/features/memory/access';
import { type Feature, type Handlers, type Prefixed, withParts } from '../../feature';
import { realPath } from '../../teams/teams';
import { type Parts, memoryCalls, noteId, noteText } from './calls';

const COMMANDS: Handlers<Prefixed<'memory'>, Parts> = {
  'memory.list': ({ store }, { team_path }) => store.memory.notes(realPath(team_path)),

  'memory.save'({ store: { memory }, secrets, notices }, { team_path, id, text }) {
    const [path, kept] = [realPath(team_path), noteText(secrets, text)];
    const note =
      id === undefined ? memory.add(path, noteId(newId()), kept, null) : memory.edit(path, id, kept);
    notices.post({ type: 'memory' });
    return note;
  },

  'memory.remove'({ store: { memory }, notices }, { team_path, id }) {
    const note = memory.note(realPath(team_path), id);
    memory.remove(realPath(team_path), id);
    notices.post({ type: 'memory' });
    return note;
  },
};

/** Short notes that a team keeps across its chats, and a search of those chats. */
export function memory(parts: Parts): Feature<Prefixed<'memory'>> {
  const { store } = parts;
  return {
    commands: withParts(parts, COMMANDS),
    calls: memoryCalls(parts),
    brief: (_, state, task) => ({ memory: memoryFor(state, task) }),

    async beforeStart(place, { chat_id, arrival }) {
      const { team, team_path } = place;
      // A caller from outside must learn nothing of the user's chats.
      if (arrival || !team.agents.some((agent) => keepsMemory(place, agent))) return {};
      // A check gives the same result on every machine.
      if (isCheckChat(chat_id)) return { memory: { notes: [], has_chats: false } };
      const notes = store.memory.notes(team_path).map(({ id, text }) => ({ id, text }));
      if (isBatchChat(chat_id)) return { memory: { notes, has_chats: false } };
      const has_chats = store.chats.list({ team_path, limit: 2 }).some((chat) => chat.chat_id !== chat_id);
      return { memory: { notes, has_chats } };
    },
  };
}
