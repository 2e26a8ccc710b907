// What a search has left out, in words for the user and the model.
import type { IndexReport } from '../../protocol/views/search-index';

const MOST_NAMED = 5;
export const NOT_SEARCHED = 'Not searched: ';

export function describeUnread(unread: IndexReport['unread']): string | undefined {
  if (unread.length === 0) return undefined;
  const named = unread.slice(0, MOST_NAMED).map(({ why }) => why);
  const rest = unread.length - named.length;
  const more = rest > 0 ? ` \`muster index\` names ${rest.toLocaleString('en')} more.` : '';
  return `${NOT_SEARCHED}${named.join(' ')}${more}`;
}

/** Undefined where all is searched by meaning, or there is no model to do it. */
export function describeMeaningFault(meaning: IndexReport['meaning']): string | undefined {
  if (meaning.state === 'failed') return `Only words were matched, not meaning: ${meaning.why}`;
  if (meaning.state !== 'partial') return undefined;
  const share = `${Math.floor((100 * meaning.done) / meaning.total)}%`;
  return `All words were searched, but the meaning of only ${share} of the folder. The window goes on indexing it, as does \`muster index\`.`;
}
