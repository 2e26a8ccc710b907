// The answer, as Markdown. All that comes from a document stands inside a quotation or is escaped.
import type { Found } from '../find_passages';
import type { Quotation } from '../quote_passage';
import type { Lines } from '../../src-main/documents/search/blocks';
import { unpadded } from '../../src-main/documents/search/passages';
import { listed } from '../shared/text';

const MAX_NAMED = 5;

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** An underscore inside a word means nothing to Markdown, and is common in names. */
function escaped(text: string): string {
  return text.replace(/[\\`*[\]<>~|#]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '\\$&');
}

const inline = (text: string): string => escaped(text.replace(/\s+/g, ' '));

const named = (names: string[]): string => listed(names.map(inline), MAX_NAMED);

/** Ranges with at most one line between them are cited as one: that line is the blank between paragraphs. */
function citeLines({ parts }: Quotation): string {
  const ranges: Lines[] = [];
  for (const { lines, inTable } of parts) {
    const previous = ranges.at(-1);
    if (previous && lines[0] - previous[1] <= (inTable ? 1 : 2)) previous[1] = lines[1];
    else ranges.push([...lines]);
  }
  const list = ranges.map(([first, last]) => (first === last ? first : `${first}–${last}`)).join(', ');
  return `${/^\d+$/.test(list) ? 'line' : 'lines'} ${list}`;
}

function cite(quotation: Quotation, number: number): string {
  const { path, headings, place, format, parts } = quotation;
  const body = parts
    .map(({ text, inTable, cut }, at) => {
      const shown = format === 'plain' ? escaped(text) : /^\s*(```|~~~)/.test(text) ? text : unpadded(text);
      return (at === 0 ? '' : inTable ? '\n' : '\n\n') + shown + (cut ? ' […]' : '');
    })
    .join('');
  const heading = headings.map((one) => inline(one.replaceAll('`', ''))).join(' › ');
  const source = [
    `**${number}. ${inline(path)}**`,
    heading,
    format === 'extracted' ? inline(place ?? '') : citeLines(quotation),
  ]
    .filter(Boolean)
    .join(' · ');
  return `${source}\n\n${body.replace(/^/gm, '> ')}`;
}

export function writeAnswer(
  { documents, unknown_words, unread, withheld, nearest }: Found,
  quotations: Quotation[],
): string {
  const searched = counted(documents, 'document');
  const matches = quotations.length === 1 ? 'match' : `${quotations.length} matches`;
  const chosen = nearest
    ? `no passage in ${searched} has your words, so these are the nearest in meaning`
    : `the best ${matches} for your words in ${searched}`;
  const opening =
    quotations.length > 0
      ? `*Quoted from the folder: ${chosen}. No model wrote this.*`
      : documents > 0
        ? `No passage in ${searched} matches. This team has no model: it looks for your words, so try those that the documents would use.`
        : 'The folder has no documents that can be read: text, Markdown, CSV, HTML, PDF, Office files or e-mail.';
  return [
    opening,
    documents > 0 && unknown_words.length > 0 && `*In no document: ${named(unknown_words)}.*`,
    ...quotations.map((quotation, at) => cite(quotation, at + 1)),
    unread.length > 0 && `*Could not be read: ${named(unread)}.*`,
    withheld && `*Left out, because they are private: ${named(withheld)}.*`,
    quotations.find(({ note }) => note)?.note,
  ]
    .filter(Boolean)
    .join('\n\n');
}
