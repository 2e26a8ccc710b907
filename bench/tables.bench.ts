// An agent's sum over a table of 500,000 rows, from the call to its result.
import { expect, test } from 'vitest';
import { startTeam } from '../e2e/kit/engine-driver';
import { call, calling } from '../e2e/kit/scripted-model';

const ROWS = 500_000;

test('a sum over 500,000 rows', async () => {
  const cents = Array.from({ length: ROWS }, (_, at) => (at * 7919) % 1_000_000);
  const csv = (separator: string, mark: string) =>
    [
      ['id', 'day', 'region', 'product', 'amount'],
      ...cents.map((amount, at) => [
        at + 1,
        `${1 + (at % 28)}.${1 + (at % 12)}.2024`,
        `Region ${at % 7}`,
        `Product ${at % 311}`,
        (amount / 100).toFixed(2).replace('.', mark),
      ]),
    ]
      .map((row) => row.join(separator))
      .join('\n');
  const queries = [
    { path: 'points.csv', sql: 'SELECT sum(amount) FROM data' },
    { path: 'commas.csv', sql: 'SELECT sum(amount) FROM data' },
    { path: 'points.csv', sql: "SELECT region, strftime('%m', day), sum(amount) FROM data GROUP BY 1, 2" },
  ];
  const team = await startTeam(
    { agents: [{ id: 'lead', skills: ['query_table'] }] },
    calling(...queries.map((query) => [call('query_table', query)])),
    { files: { 'work/points.csv': csv(',', '.'), 'work/commas.csv': csv(';', ',') } },
  );
  const { state } = await team.run();
  const steps = [...state.root!.steps.values()].filter(({ input }) => input?.kind === 'tool');
  const total = cents.reduce((sum, one) => sum + one) / 100;
  for (const { outcome } of steps.slice(0, 2)) expect(Object(outcome).result).toContain(`| ${total} |`);
  console.log(
    steps
      .map(
        ({ startedAt, endedAt }, at) =>
          `${queries[at]!.path}, ${queries[at]!.sql}: ${endedAt! - startedAt} ms`,
      )
      .join('\n'),
  );
});
