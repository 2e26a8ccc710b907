import { textOf } from '../../domain/messages';
import { FORGET, REMEMBER, SEARCH_CHATS } from '../../protocol/events/memory';
import type { TaskConnection } from '../task-connection';
import type { TeamTool } from '../tools/team-tools';

/** A constrained model would choose these tools in the place of its work, so it sees one only after such words. */
const CUES = {
  [REMEMBER]: /\b(remember (this|that|it)|(to|in) (your )?memory|(future|later) chats|from now on)\b/i,
  [FORGET]: /\b(forget (that|about|my|our|the note|what)|from (your )?memory)\b/i,
  [SEARCH_CHATS]:
    /\b((earlier|previous|last|past|other|another|old) (chat|conversation)s?|did (I|we) (say|tell|ask|discuss|talk|decide))\b/i,
};

export function memoryTools(connection: TaskConnection): TeamTool[] {
  const { memory } = connection.brief;
  if (!memory || memory.read_only) return [];
  const tool = (
    name: keyof typeof CUES,
    description: string,
    [key, meaning]: [string, string],
    isOfUse: boolean,
    run: (value: string, step_id: string) => Promise<unknown>,
  ): TeamTool => ({
    spec: {
      name,
      description,
      parameters: {
        type: 'object',
        properties: { [key]: { type: 'string', description: meaning } },
        required: [key],
      },
    },
    shown: (isNative) => isOfUse && (isNative || CUES[name].test(textOf(connection.request))),
    run: (given: Record<string, string>, _, stepId) => run(given[key] ?? '', stepId),
  });
  return [
    tool(
      REMEMBER,
      'Keep a short note for later chats. Use it only for what the user tells you to remember.',
      ['text', 'one sentence that is clear by itself'],
      true,
      async (text, step_id) => ({
        remembered: true,
        id: await connection.call('remember', { step_id, text }),
      }),
    ),
    tool(
      FORGET,
      'Delete a note that the user says no longer holds.',
      ['id', "the note's id"],
      memory.notes.length > 0,
      (id, step_id) => connection.call('forget', { step_id, id }).then(() => ({ forgotten: id })),
    ),
    tool(
      SEARCH_CHATS,
      'Search your earlier chats with the user.',
      ['query', 'a few key words'],
      memory.has_chats,
      async (query, step_id) => {
        const turns = await connection.call('search_chats', { step_id, query });
        return turns.length > 0 ? { turns } : 'No earlier chat has those words.';
      },
    ),
  ];
}
