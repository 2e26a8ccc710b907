import { type FoundPassage, defineSkill } from 'muster/skill';
import { describeMeaningFault } from '../../src-main/documents/search/faults';

/** A section that answers, with the lines in it that do. */
export interface Place {
  path: string;
  heading: string;
  lines: number[];
  /** From 0 to 1, the best being 1. */
  score: number;
}

export interface Found {
  places: Place[];
  /** The question's words that no document has. */
  unknown_words: string[];
  documents: number;
  unread: string[];
  /** The documents that were left out, because the user keeps them private. */
  withheld?: string[];
  /** Set where no place has enough of the question's words, and these are only the nearest in meaning. */
  nearest?: true;
}

export const MAX_QUESTION_CHARS = 1000;
const CANDIDATES = 40;
/** Shares of the best score: for a further section, and for a further passage in one section. */
const LEAST = { place: 0.55, passage: 0.8 };
const LINES_PER_PLACE = 3;

export function placesOf(passages: FoundPassage[], limit: number): Place[] {
  const places = new Map<string, Place>();
  for (const { path, place, headings, lines, score: raw } of passages) {
    const score = Math.round((raw / (passages[0]?.score || 1)) * 100) / 100;
    const key = JSON.stringify([path, place, headings]);
    const known = places.get(key);
    if (!known && places.size < limit && score >= LEAST.place)
      places.set(key, { path, heading: headings.join(' › '), lines, score });
    else if (known && score >= known.score * LEAST.passage)
      known.lines = [...new Set([...known.lines, ...lines])].slice(0, LINES_PER_PLACE);
  }
  return [...places.values()];
}

export default defineSkill<{ question: string; limit?: number }>({
  name: 'find_passages',
  description: 'Find where the documents of the workspace answer a question: file, heading and lines.',
  parameters: {
    type: 'object',
    properties: {
      question: { type: 'string', minLength: 1, maxLength: MAX_QUESTION_CHARS },
      limit: { type: 'integer', minimum: 1, maximum: 20, description: 'How many places; 3 by default' },
    },
    required: ['question'],
  },
  effect: 'read',
  settings: {
    loose: {
      type: 'boolean',
      default: false,
      description: 'Where nothing fits well, give the nearest passages, for a model to judge.',
    },
  },
  async execute({ question, limit = 3 }, { workspace, settings, warn }): Promise<Found> {
    const { passages, unknown_words, documents, unread, withheld, meaning } = await workspace.passages(
      question,
      {
        most: CANDIDATES,
      },
    );
    const fault = describeMeaningFault(meaning);
    if (fault) await warn(fault);
    const fitting = passages.filter(({ fits }) => fits);
    const byMeaning = meaning.state === 'whole' || meaning.state === 'partial';
    const places = placesOf(
      byMeaning || (settings.loose && fitting.length === 0) ? passages : fitting,
      limit,
    );
    return {
      places,
      unknown_words,
      documents,
      unread: unread.map(({ path }) => path),
      ...(withheld.length > 0 && { withheld }),
      ...(byMeaning && fitting.length === 0 && { nearest: true }),
    };
  },
});
