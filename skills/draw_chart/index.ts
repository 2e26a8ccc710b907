import { defineSkill } from 'muster/skill';
import { QUERY_PARAMETERS, type TableQuery, queryFile } from '../shared/tables';

const MOST_ROWS = { bar: 60, line: 400, pie: 9, scatter: 400 };
const MOST_SERIES = 8;
const TEXT_CHARS = 100;

interface Parameters extends TableQuery {
  kind: keyof typeof MOST_ROWS;
  title?: string;
}

const short = (text: string): string => (text.length > TEXT_CHARS ? `${text.slice(0, TEXT_CHARS)}…` : text);

export default defineSkill<Parameters>({
  name: 'draw_chart',
  description:
    'Show the user a chart of a query. Its first column gives the labels, and each other one a series of numbers.',
  parameters: {
    type: 'object',
    properties: { ...QUERY_PARAMETERS, kind: { enum: Object.keys(MOST_ROWS) }, title: { type: 'string' } },
    required: ['path', 'sql', 'kind'],
  },
  effect: 'read',
  async execute({ kind, title, ...given }, context) {
    const { table, columns, rows, more, notes } = await queryFile(context, given, MOST_ROWS[kind]);
    const [labels = '', ...series] = columns;
    const mostSeries = kind === 'pie' ? 1 : MOST_SERIES;
    if (series.length === 0 || series.length > mostSeries)
      throw new Error(
        `Select a column of labels, and then ${mostSeries > 1 ? `1 to ${mostSeries} columns` : 'one'} of numbers.`,
      );
    if (rows.length === 0) throw new Error('No row matches, so there is nothing to draw.');
    if (more) throw new Error(`A ${kind} chart has at most ${MOST_ROWS[kind]} rows. Use GROUP BY or LIMIT.`);
    const isNumber = (at: number): boolean =>
      rows.every((row) => row[at] === null || Number.isFinite(row[at]));
    const text = columns.find((_, at) => (at > 0 || kind === 'scatter') && !isNumber(at));
    if (text !== undefined)
      throw new Error(
        `"${text}" must hold numbers. Only a first column can hold labels, in any chart but a scatter.`,
      );
    if (kind === 'pie' && rows.some(([, value]) => Number(value) < 0))
      throw new Error('A pie cannot show a negative number. Draw bars.');
    return {
      shown: 'The user sees this chart.',
      chart: {
        kind,
        title: short(title?.trim() || `${series.join(', ')} by ${labels}`),
        source: table.title,
        columns: columns.map(short),
        rows: rows.map((row) => row.map((value) => (typeof value === 'string' ? short(value) : value))),
        notes,
      },
    };
  },
});
