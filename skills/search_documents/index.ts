import { defineSkill } from 'muster/skill';
import { describeMeaningFault, describeUnread } from '../../src-main/documents/search/faults';
import { unknownNamesIn } from '../../src-main/documents/search/unknown-names';
import { MAX_QUESTION_CHARS } from '../find_passages';
import { leftOutNote } from '../shared/read';

const WORDS_ONLY =
  'Only words were matched, not meaning. If nothing fits, try the words that a document would use.';

export default defineSkill<{ question: string; limit?: number }>({
  name: 'search_documents',
  description:
    'Find the passages of the folder’s documents that answer a question. After each fact that you take from one, cite its source exactly as it is given.',
  parameters: {
    type: 'object',
    properties: {
      question: { type: 'string', minLength: 1, maxLength: MAX_QUESTION_CHARS },
      limit: { type: 'integer', minimum: 1, maximum: 20, description: 'How many passages; 5 by default' },
    },
    required: ['question'],
  },
  effect: 'read',
  async execute({ question, limit = 5 }, { workspace, warn }) {
    const { passages, documents, unread, withheld, meaning, unknown_words } = await workspace.passages(
      question,
      {
        most: limit,
      },
    );
    for (const path of new Set(passages.map((passage) => passage.path))) await workspace.shown(path, 'part');
    const faults = [describeUnread(unread), describeMeaningFault(meaning)].filter(
      (text) => text !== undefined,
    );
    for (const fault of faults) await warn(fault);
    const names = unknownNamesIn(question, unknown_words);
    const notes = [
      documents === 0 && 'The folder has no documents that can be read.',
      meaning.state === 'no_model' && WORDS_ONLY,
      ...faults,
      leftOutNote(withheld).trim().slice(1, -1),
    ].filter(Boolean);
    return {
      passages: passages.map(({ citation, text }) => ({ source: citation, text })),
      ...(names.length > 0 && { in_no_document: names }),
      ...(notes.length > 0 && { notes }),
    };
  },
});
