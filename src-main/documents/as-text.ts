// A document as the one text that a model reads.
import type { Document, Place, Section } from './document';

/** Such as "page 7" or "sheet Costs". Empty for a place that has no name. */
export function placeInWords({ page, sheet, slide, headings = [] }: Place): string {
  if (page) return `page ${page}`;
  if (slide) return `slide ${slide}`;
  return sheet === undefined ? headings.join(' > ') : `sheet ${sheet}`;
}

const MARK = /^--- (page \d+|slide \d+|sheet .*) ---$/;

/** The place that a line of `joinSections` begins, if it begins one. */
export const placeMarkedBy = (line: string): string | undefined => MARK.exec(line)?.[1];

/** A line above each page, sheet and slide names it, unless the first page is all. */
export function joinSections(sections: Section[]): string {
  if (sections.length === 1 && sections[0]?.place.page === 1) return sections[0].text;
  return sections
    .map(({ text, place }) => {
      const mark = placeInWords({ ...place, headings: [] });
      return mark ? `--- ${mark} ---\n${text}` : text;
    })
    .join('\n\n');
}

/** What the model and the user must be told beside the text. */
export const remarksOn = ({ unread, notes }: Pick<Document, 'unread' | 'notes'>): string[] => [
  ...(unread.length > 0 ? [`Not read: ${unread.join('; ')}.`] : []),
  ...notes,
];
