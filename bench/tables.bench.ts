// An agent's sum over a table of 500,000 rows, from the call to its result. Each is the first call of a new agent.
// XLS, XLSB and ODS files have not been timed.
import { expect, test } from 'vitest';
import { startTeam } from '../e2e/kit/engine-driver';
import { xlsxOf } from '../e2e/kit/samples/documents';
import { call, calling } from '../e2e/kit/scripted-model';

const ROWS = 500_000;
const NAMES = ['id', 'day', 'region', 'product', 'amount'];
const CENTS = Array.from({ length: ROWS }, (_, at) => (at * 7919) % 1_000_000);
const numbered = (noun: string, length: number) => Array.from({ length }, (_, at) => `${noun} ${at}`);
const [REGIONS, PRODUCTS] = [numbered('Region', 7), numbered('Product', 311)];

const csv = (separator: string, mark: string): string =>
  [
    NAMES,
    ...CENTS.map((amount, at) => [
      at + 1,
      `${1 + (at % 28)}.${1 + (at % 12)}.2024`,
      REGIONS[at % 7],
      PRODUCTS[at % 311],
      (amount / 100).toFixed(2).replace('.', mark),
    ]),
  ]
    .map((row) => row.join(separator))
    .join('\n');

/** With the tags and attributes that Excel writes. */
function workbook(): Promise<Buffer> {
  const texts = [...NAMES, ...REGIONS, ...PRODUCTS];
  const rowOf = (r: number, marks: string[], values: number[]): string => {
    const cells = values.map((value, at) => `<c r="${'ABCDE'[at]}${r}"${marks[at]}><v>${value}</v></c>`);
    return `<row r="${r}" spans="1:5" x14ac:dyDescent="0.25">${cells.join('')}</row>`;
  };
  const marks = ['', ' s="1"', ' t="s"', ' t="s"', ' s="2"'];
  const rows = CENTS.map((amount, at) =>
    rowOf(at + 2, marks, [at + 1, 45_292 + (at % 366), 5 + (at % 7), 12 + (at % 311), amount / 100]),
  );
  const header = rowOf(1, Array(5).fill(' t="s"'), [0, 1, 2, 3, 4]);
  return xlsxOf(
    { Sales: `<sheetData>${header}${rows.join('')}</sheetData>` },
    {
      styles: '<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="4"/></cellXfs>',
      sharedStrings: texts.map((text) => `<si><t>${text}</t></si>`).join(''),
    },
  );
}

test.for([
  ['points.csv', () => csv(',', '.')],
  ['commas.csv', () => csv(';', ',')],
  ['sales.xlsx', workbook],
] as const)('a sum over 500,000 rows of %s', async ([path, contentOf]) => {
  const queries = [
    'SELECT sum(amount) FROM data',
    "SELECT region, strftime('%m', day), sum(amount) FROM data GROUP BY 1, 2",
  ];
  const team = await startTeam(
    { agents: [{ id: 'lead', skills: ['query_table'] }] },
    calling(...queries.map((sql) => [call('query_table', { path, sql })])),
    { files: { [`work/${path}`]: await contentOf() } },
  );
  const { state } = await team.run();
  const steps = [...state.root!.steps.values()].filter(({ input }) => input?.kind === 'tool');
  expect(Object(steps[0]!.outcome).result).toContain(`| ${CENTS.reduce((sum, one) => sum + one) / 100} |`);
  for (const [at, { startedAt, endedAt }] of steps.entries())
    process.stdout.write(`${path}, ${queries[at]}: ${endedAt! - startedAt} ms\n`);
});
