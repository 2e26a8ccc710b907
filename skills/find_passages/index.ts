import { defineSkill } from 'muster/skill';
import type { Ranking } from './rank';

export interface Found extends Ranking {
  documents: number;
  unread: string[];
  /** The documents that were left out, because the user keeps them private. */
  withheld?: string[];
}

export const MAX_QUESTION_CHARS = 1000;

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
  async execute({ question, limit = 3 }, context): Promise<Found> {
    const { index, documents, unread, withheld } = await (
      await import('./folder-index')
    ).indexFolder(context);
    const close = index.search(question, limit);
    const loosens = close.places.length === 0 && context.settings.loose === true;
    return {
      ...(loosens ? index.search(question, limit, 0) : close),
      documents,
      unread,
      ...(withheld.length > 0 && { withheld }),
    };
  },
});
