// What a question names in a table. A small model would put another word of the column into its query, or none.
import { cellsOfRow } from '../../../documents/tables/markdown-row';
import { MONTHS } from '../../citations/figures';

const WORD_LIST = /^\["((?:[^"]|"")+)" is one of: (.*)\]$/gm;
const LITERAL = /'(?:[^']|'')*'/g;

const COUNTED = /\b(?:how many|number of|count(?: the| all)?) (\p{L}+)|\bhow often\b/iu;
const EXCLUDES =
  /\b(not|no|except|without|other than|apart from|excluding|outside|than|share|percent\w*|between|since|before|after|until)\b|n['’]t\b/i;

const AVERAGES = /\b(average|mean|typical\w*)\b/i;
const WANTS_ROWS = /\b(median|list|show|single|when)\b/i;
const COMPARES = /\b(which|who|each|per|most|least|top)\b/i;

const OF_ALL_ROWS = /\b(overall|in all|altogether|all time|of all|whole|entire|ever)\b/i;

interface Condition {
  column: string;
  sql: string;
  /** What any right query has in it. */
  marks: string[];
}

export interface Terms {
  conditions: Condition[];
  /** It names a column of numbers. */
  namesFigure: boolean;
  /** The first rows, without the words of columns that the conditions settle. */
  shown: string;
  hints: string[];
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const stemOf = (word: string): string => (word.length > 2 ? word.replace(/(?<=..)(ies|y|e?s|e)$/, '') : word);
const isSameWord = (a: string, b: string): boolean =>
  [a, stemOf(a)].some((one) => one === b || one === stemOf(b));
/** In a JSON string, these need no escape. */
const quoted = (name: string): string => `\`${name.replaceAll('`', '``')}\``;

function names(request: string, value: string): boolean {
  const [asked, own] = [wordsOf(request), wordsOf(value)];
  // A code such as "A" or "IT" is a word of any question.
  if (value.length <= 2)
    return request
      .slice(1)
      .split(/[^\p{L}\p{N}]+/u)
      .includes(value);
  return (
    own.length > 0 &&
    asked.some((_, at) => own.every((word, more) => isSameWord(word, asked[at + more] ?? '')))
  );
}

function aggregateHint(
  request: string,
  counted: 'rows' | 'quantity' | undefined,
  spansRows: boolean,
): string | false {
  if (AVERAGES.test(request)) return 'For an average, use AVG.';
  if (counted === 'rows')
    return 'To count rows, use COUNT(*). Use SUM only for a column that holds the quantity asked about.';
  if (counted) return 'Use SUM of the column that holds the quantity.';
  return spansRows && !WANTS_ROWS.test(request) && 'For an amount over many rows, use SUM.';
}

/** `look` is the result of `query_table` for the first rows. The rows that the `first` question picks hold for a later one too. */
export function termsOf(request: string, look: string, first?: string): Terms {
  const [header = '', , ...rest] = look.split('\n');
  const rows = rest.filter((line) => line.startsWith('|')).map(cellsOfRow);
  const columnsOf = (form: RegExp): string[] =>
    cellsOfRow(header).flatMap((name, at) =>
      rows.some((row) => form.test(row[at]?.trim() ?? '')) ? name.trim() : [],
    );
  const conditions: Condition[] = [];
  const values: string[] = [];
  const shown = look.replace(WORD_LIST, (line, name: string, list: string) => {
    const marks = (list.match(LITERAL) ?? []).filter((one) =>
      names(request, one.slice(1, -1).replaceAll("''", "'")),
    );
    if (marks.length === 0) return line;
    const test = marks.length > 1 ? `IN (${marks.join(', ')})` : `= ${marks[0]}`;
    const column = name.replaceAll('""', '"');
    conditions.push({ column, sql: `${quoted(column)} ${test}`, marks });
    values.push(...marks);
    return '';
  });

  const dates = columnsOf(/^\d{4}-\d\d-\d\d/);
  const months = MONTHS.flatMap((month, at) =>
    (month === 'may' ? /\b(in|of|for) May\b/ : new RegExp(`\\b${month}\\b`, 'i')).test(request) ? at + 1 : [],
  );
  const namesDay = /\b\d\d?(st|nd|rd|th)?\b/.test(request);
  if (dates.length === 1 && months.length === 1 && !namesDay) {
    const year = /\b(19|20)\d\d\b/.exec(request)?.[0];
    const month = `${year ? `${year}-` : ''}${String(months[0]).padStart(2, '0')}`;
    conditions.push({
      column: dates[0]!,
      sql: `strftime('${year ? '%Y-' : ''}%m', ${quoted(dates[0]!)}) = '${month}'`,
      marks: [],
    });
  }

  const isOpen = ({ column }: Condition): boolean =>
    !conditions.some((own) => own.column === column) && !names(request, column);
  if (first && !OF_ALL_ROWS.test(request) && !EXCLUDES.test(first))
    conditions.push(...termsOf(first, look).conditions.filter(isOpen));

  const figures = columnsOf(/^-?\d+(\.\d+)?$/)
    .flatMap(wordsOf)
    .filter((word) => word.length > 2);
  const counts = COUNTED.exec(request);
  const counted = counts?.[1]?.toLowerCase() ?? '';
  // "How many orders" counts rows. "How many pumps" and "how many hours" add up a column.
  const countsRows =
    counts && ![...figures, ...values.flatMap(wordsOf)].some((word) => isSameWord(word, counted));
  const all = conditions.map(({ sql }) => sql);
  const compares = COMPARES.test(request);
  const hints = [
    all.length > 0 &&
      (EXCLUDES.test(request) ? `It speaks of ${all.join(' and of ')}.` : `Use WHERE ${all.join(' AND ')}.`),
    aggregateHint(
      request,
      counts ? (countsRows ? 'rows' : 'quantity') : undefined,
      all.length > 0 || compares,
    ),
    compares && 'To compare names, select the name and that figure, with GROUP BY and ORDER BY.',
  ];
  return {
    conditions,
    namesFigure: wordsOf(request).some((asked) => figures.some((word) => isSameWord(word, asked))),
    shown: shown.replace(/\n+/g, '\n').trim(),
    hints: hints.filter((hint) => typeof hint === 'string'),
  };
}
