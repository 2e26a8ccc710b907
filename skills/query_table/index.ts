import { defineSkill } from 'muster/skill';
import { QUERY_PARAMETERS, type TableQuery, queryFile } from '../shared/tables';

const MOST = { rows: 200, chars: 20_000, cellChars: 500 };

function line(values: (string | number | null)[]): string {
  const cells = values.map((value) => {
    const text = String(value ?? 'NULL');
    const short = text.length > MOST.cellChars ? `${text.slice(0, MOST.cellChars)}…` : text;
    return short.replaceAll('|', '\\|').replace(/\r?\n/g, '<br>');
  });
  return `| ${cells.join(' | ')} |`;
}

export default defineSkill<TableQuery>({
  name: 'query_table',
  description:
    'Run SQL on a table, for every sum, count or lookup in it. To see its columns: SELECT * FROM data LIMIT 3. Dates are YYYY-MM-DD.',
  parameters: { type: 'object', properties: QUERY_PARAMETERS, required: ['path', 'sql'] },
  effect: 'read',
  async execute(given, context) {
    const { table, columns, rows, more, notes } = await queryFile(context, given, MOST.rows);
    let room = MOST.chars;
    const lines = rows.map(line).filter((text, at) => (room -= text.length) >= 0 || at === 0);
    const isCut = more || lines.length < rows.length;
    return [
      line(columns),
      `|${' --- |'.repeat(columns.length)}`,
      ...lines,
      // Or Markdown would take the next line for a row.
      '',
      ...(rows.length === 0 ? ['No row matches.'] : []),
      ...(isCut
        ? [`[Only the first ${lines.length} rows of the result. Group them, or use LIMIT and OFFSET.]`]
        : []),
      `[From ${table.title}, which has ${table.size} row${table.size === 1 ? '' : 's'}.]`,
      ...notes.map((note) => `[${note}]`),
    ].join('\n');
  },
});
