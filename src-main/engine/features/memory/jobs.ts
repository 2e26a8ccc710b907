// The search of a team's earlier chats.
import MiniSearch from 'minisearch';
import { stemmer } from 'stemmer';
import type { FoundTurn } from '../../../protocol/events/memory';
import type { ThreadParts } from '../../threads';

const MOST = { turns: 1000, found: 5, askedChars: 300, answerChars: 700 };

interface Search {
  team_path: string;
  /** The chat that searches, which knows its own turns. */
  chat_id: string;
  before: number;
  query: string;
}

/** The stretch of a text around the first of the terms. */
function excerpt(text: string, terms: string[], chars: number): string {
  if (text.length <= chars) return text;
  const lower = text.toLowerCase();
  const places = terms.map((term) => lower.indexOf(term)).filter((at) => at >= 0);
  const from = places.length > 0 ? Math.max(0, Math.min(...places) - chars / 4) : 0;
  return `${from > 0 ? '…' : ''}${text.slice(from, from + chars)}${from + chars < text.length ? '…' : ''}`;
}

export const jobs = ({ journal }: ThreadParts) => ({
  async search({ team_path, chat_id, before, query }: Search): Promise<FoundTurn[]> {
    const turns = journal().turnsOfOtherChats(team_path, chat_id, before, MOST.turns);
    const index = new MiniSearch({ fields: ['prompt', 'answer'], processTerm: (term) => stemmer(term) });
    await index.addAllAsync(
      turns.map((turn, id) => ({ ...turn, id })),
      { chunkSize: 100 },
    );
    return index
      .search(query)
      .slice(0, MOST.found)
      .flatMap(({ id, terms }) => {
        const turn = turns[id];
        if (!turn) return [];
        return {
          date: turn.date,
          asked: excerpt(turn.prompt, terms, MOST.askedChars),
          answer: excerpt(turn.answer, terms, MOST.answerChars),
        };
      });
  },
});
