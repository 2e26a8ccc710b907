// How an answer cites a document: [file, place]. It stays text, so it reads the same in a terminal, a report and a chat.
import { FENCED } from '../words/prose';
import { claimsIn } from '../words/sentences';

export interface Citation {
  path: string;
  /** A page, slide, sheet, heading or line. It may be empty. */
  place: string;
  /** Muster has marked it: no passage that was found supports the claim. */
  unsupported: boolean;
}

export interface CitationInText extends Citation {
  from: number;
  to: number;
  /** The sentence that it ends or follows, without any citation. */
  claim: string;
}

const UNSUPPORTED = ', unsupported';
const MOST_PLACE_CHARS = 80;
const ENDINGS =
  'pdf|do[ct][xm]|xl[st][xmb]?|ods|pp[ts][xm]|[sx]?html?|xht|[ct]sv|mdx?|markdown|eml|te?xt|rst|adoc|org|tex';
/** Code comes first, so that nothing in it is taken for a citation. A name may hold brackets, but a link is none. */
const CITATION = new RegExp(
  String.raw`${FENCED}|\x60[^\x60\n]+\x60|` +
    String.raw`(?<!\\)\[(?<path>(?:[^[\]\n"]|\[[^[\]\n]{0,80}\]){1,300}?\.(?:${ENDINGS}))(?<place>, ?[^[\]\n]{1,200})?\](?!\()`,
  'gimu',
);

/** A place as a citation has it. */
const shownPlace = (place: string): string =>
  place
    .replace(/\]\([^()]*\)|[[\]`*|]/g, '')
    .replace(/\s+/g, ' ')
    .slice(0, MOST_PLACE_CHARS)
    .trim();

/** The same for all ways to write one place. */
export const plainPlace = (place: string): string =>
  shownPlace(place)
    .toLowerCase()
    .replace(/^p\.? ?(?=\d)/, 'page ')
    .replace(/["“”]/g, '');

export const labelOf = ({ path, place }: Omit<Citation, 'unsupported'>): string =>
  [path, shownPlace(place)].filter(Boolean).join(', ');

export const cite = (citation: Omit<Citation, 'unsupported'> & Partial<Citation>): string =>
  `[${labelOf(citation)}${citation.unsupported ? UNSUPPORTED : ''}]`;

export function citationsIn(text: string): CitationInText[] {
  const found: CitationInText[] = [];
  for (const { groups: { path, place = '' } = {}, index: from, 0: whole } of text.matchAll(CITATION)) {
    if (!path) continue;
    const previous = found.at(-1);
    const sentences = claimsIn(text.slice(previous?.to ?? 0, from));
    // Several in a row speak of one claim, as does one on a line of its own.
    const own = sentences.findLast((one) =>
      /[\p{L}\p{N}]/u.test(one.replace(/^\W*(sources?|and|see)\W*$/i, '')),
    );
    const unsupported = place.endsWith(UNSUPPORTED);
    found.push({
      path: path.trim(),
      place: place.slice(1, unsupported ? -UNSUPPORTED.length : undefined).trim(),
      unsupported,
      from,
      to: from + whole.length,
      claim: own?.trim() ?? previous?.claim ?? '',
    });
  }
  return found;
}

export function replaceCitations(
  text: string,
  replace: (citation: CitationInText, at: number) => string,
): string {
  const all = citationsIn(text);
  const parts = all.map((one, at) => text.slice(all[at - 1]?.to ?? 0, one.from) + replace(one, at));
  return parts.join('') + text.slice(all.at(-1)?.to ?? 0);
}

export const withoutCitations = (text: string): string =>
  replaceCitations(text, () => '\0')
    .replaceAll(' \0', '')
    .replaceAll('\0', '');
