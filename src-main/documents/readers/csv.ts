import Papa from 'papaparse';
import type { Content } from '../document';
import { titledTableText } from './table';

const SAMPLE_CHARS = 50_000;

/** The separator that gives the most rows of one width. Papa's own guess is misled by a title, or by decimal commas. */
function separatorOf(text: string): string | undefined {
  const scored = ['\t', ';', ',', '|'].map((delimiter) => {
    const rows = new Map<number, number>();
    for (const { length } of Papa.parse<string[]>(text.slice(0, SAMPLE_CHARS), { delimiter }).data)
      if (length > 1) rows.set(length, (rows.get(length) ?? 0) + 1);
    return { delimiter, score: Math.max(0, ...rows.values()) };
  });
  return scored.sort((a, b) => b.score - a.score)[0]?.delimiter;
}

export function parseCsv(whole: string): { rows: string[][]; separator: string; notes: string[] } {
  const [line = '', stated] = /^sep=(.)\n/i.exec(whole) ?? [];
  const text = whole.slice(line.length);
  const { data, errors, meta } = Papa.parse<string[]>(text, { delimiter: stated ?? separatorOf(text) });
  const open = errors.find(({ type }) => type === 'Quotes');
  return {
    rows: data,
    separator: meta.delimiter,
    notes: open
      ? [`A quotation mark in row ${(open.row ?? 0) + 1} is not closed, so rows may run together.`]
      : [],
  };
}

export function readCsv(text: string): Content {
  const { rows, notes } = parseCsv(text);
  return { sections: [{ text: titledTableText(rows), place: {} }], unread: [], notes };
}
