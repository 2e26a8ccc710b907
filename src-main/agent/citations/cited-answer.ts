// An answer from documents, as the user gets it.
import { citationsIn, withoutCitations } from '../../domain/citations/syntax';
import { SEARCH_DOCUMENTS } from '../../protocol/team/skill';
import type { TaskParts } from '../strategies/strategy';
import type { Done } from '../tools/progress';
import { addCitations, checkCitations } from './check';
import { sourcesInChat, sourcesOf, unknownNamesOf } from './sources';

const MOST_WARNINGS = 5;

/**
 * Checks a text's citations, and warns of those that it marks. A small model's own are of no use, and are replaced.
 * `isOfChat` says that the text was made from earlier answers, with no search.
 */
export async function withCitations(
  task: TaskParts,
  written: string,
  calls: Done[],
  isOfChat = false,
): Promise<string> {
  const { connection, conversation, assignment, toolbox } = task;
  const found = calls.flatMap(sourcesOf);
  const searches = toolbox.hasBuiltIn(SEARCH_DOCUMENTS);
  if (!searches && !calls.some((call) => call.teammate && sourcesOf(call).length > 0)) return written;
  const { history, memory } = connection.brief;
  const sources = [...found, ...sourcesInChat(history)];
  const given = [assignment.task, ...(memory?.notes ?? []).map(({ text }) => text)].join('\n');
  const adds =
    isOfChat || (searches && calls.some(({ name }) => name === SEARCH_DOCUMENTS) && found.length > 0);
  const bare = adds && conversation.isSmall ? withoutCitations(written) : written;
  const cited = adds && citationsIn(bare).length === 0 ? addCitations(bare, sources, given) : bare;
  const { text, faults } = checkCitations(cited, sources, given, calls.flatMap(unknownNamesOf));
  for (const fault of faults.slice(0, MOST_WARNINGS))
    await connection.warnOnce('unsupported_citation', fault);
  return text;
}
