// A small model cannot know a table's columns, so it is shown the first rows before it may write SQL.
import { NO_SUCH_WORD } from '../../../documents/tables/words';
import { splitMessage } from '../../../domain/files/attached';
import { clipped } from '../../../domain/words/figures';
import { propertiesOf } from '../../../models/repair';
import type { ToolCall } from '../../../protocol/team/model';
import { DRAW_CHART, QUERY_TABLE } from '../../../protocol/team/skill';
import type { Done } from '../../tools/progress';
import { plainResultText, resultText, succeeded } from '../../tools/results';
import type { TaskParts } from '../strategy';
import { pathsIn } from '../../tools/file-names';

export const FIRST_ROWS = 'SELECT * FROM data LIMIT 3';
export const TABLE = /\.([ct]sv|xlsx?|xlsm|ods)$/i;
const MOST_TABLES = 3;
const REQUEST_CHARS = 400;
export const ASKS_FOR_CHART = /\b(chart|graph|plot|diagram|histogram|visuali[sz]|draw)/i;

/** One row that has a NULL, and nothing else but zeros. */
const NO_VALUES = /^\|(?: --- \|)+\n(?=.*NULL)\|(?: (?:NULL|0) \|)+$(?!\n\|)/m;

const isLook = ({ name, arguments: given, outcome }: Done): boolean =>
  name === QUERY_TABLE && Object(given).sql === FIRST_ROWS && succeeded(outcome);

/** Whether a query's result is more likely a wrong query than an answer. */
export const foundNothing = (result: string): boolean =>
  NO_VALUES.test(result) || /^No row matches\.$/m.test(result) || result.includes(`\n[${NO_SUCH_WORD}`);

/** The calls that show the tables which the task names. No model need choose them. */
export function firstLooks({ toolbox, assignment }: TaskParts): ToolCall[] {
  if (!toolbox.hasBuiltIn(QUERY_TABLE) || assignment.options) return [];
  const { words, files } = splitMessage(assignment.task);
  const attached = files.map(({ path }) => path).filter((path) => TABLE.test(path));
  const paths = attached.length > 0 ? attached : pathsIn(words).filter((path) => TABLE.test(path));
  return paths
    .slice(0, MOST_TABLES)
    .map((path) => ({ name: QUERY_TABLE, arguments: { path, sql: FIRST_ROWS } }));
}

/** The tool that is due, after a look at a table or after a query that failed or found nothing. */
export function dueTableTool({ toolbox, assignment }: TaskParts): string | undefined {
  const { calls, lastRound } = toolbox.progress;
  const failed = ({ name, outcome }: Done): boolean =>
    [QUERY_TABLE, DRAW_CHART].includes(name) && !succeeded(outcome);
  // Once, since the table may really have no such row.
  const [firstEmpty] = calls.filter(
    ({ name, outcome }) => name === QUERY_TABLE && foundNothing(plainResultText(outcome)),
  );
  const wantsQuery = (call: Done): boolean => isLook(call) || failed(call) || call === firstEmpty;
  if (!calls.some(isLook) || !lastRound.some(wantsQuery)) return undefined;
  const draws = toolbox.hasBuiltIn(DRAW_CHART) && ASKS_FOR_CHART.test(splitMessage(assignment.task).words);
  return draws && !calls.some(({ name, outcome }) => name === DRAW_CHART && succeeded(outcome))
    ? DRAW_CHART
    : QUERY_TABLE;
}

export function whichQuery(tool: string, request: string[]): string {
  return (
    `[The request: ${clipped(splitMessage(request.join(' ')).words, REQUEST_CHARS)}\nThe rows above are only a sample. ` +
    'Write the SQL that answers it from all rows, with FROM data and the columns above. ' +
    'A name can have many rows, so to compare names use SUM and GROUP BY. ' +
    `Reply as {"steps": [{"name": "${tool}", "arguments": {...}}]}.]`
  );
}

/** Until it has seen a table, it can only look at one. From then on, it can name only those. */
export function withSeenTables<Tool extends { name: string; parameters: Record<string, unknown> }>(
  tool: Tool,
  { toolbox }: TaskParts,
): Tool[] {
  const { name, parameters } = tool;
  if (
    ![QUERY_TABLE, DRAW_CHART].includes(name) ||
    !toolbox.hasBuiltIn(name) ||
    !toolbox.hasBuiltIn(QUERY_TABLE)
  )
    return [tool];
  const looks = toolbox.progress.calls.filter(isLook);
  if (name === DRAW_CHART && looks.length === 0) return [];
  const { sheet, ...others } = propertiesOf(parameters);
  const hasSheets = looks.some(({ outcome }) => resultText(outcome).includes('\n[Other sheets'));
  const paths = [...new Set(looks.map(({ arguments: given }) => Object(given).path))];
  const properties = {
    ...others,
    ...(looks.length === 0 ? { sql: { enum: [FIRST_ROWS] } } : { path: { enum: paths } }),
    ...((hasSheets || looks.some(({ arguments: given }) => Object(given).sheet)) && { sheet }),
  };
  return [{ ...tool, parameters: { ...parameters, properties }, once: true }];
}
