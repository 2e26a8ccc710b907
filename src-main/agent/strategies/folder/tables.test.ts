import { expect, test } from 'vitest';
import { skillDriver } from '../../../../e2e/kit/skill-driver';
import { tableText } from '../../../documents/readers/table';
import { FIRST_ROWS } from '../constrained/tables';
import { withNamedCells, wordsIn, wordsQuery } from './tables';

test('each cell of a wide table stands beside its column’s name', () => {
  const wide = tableText([
    ['City', 'Hotel', 'Meals'],
    ['Oslo', '190', '65'],
    ['A | B', '', '38'],
  ]);
  const narrow = tableText([
    ['Name', 'Ada'],
    ['Age', '36'],
  ]);
  expect(withNamedCells(`Rates\n${wide}\n\n${narrow}\nEnd`)).toBe(
    `Rates\n- City: Oslo; Hotel: 190; Meals: 65\n- City: A | B; Meals: 38\n\n${narrow}\nEnd`,
  );
});

test('the words of a column are listed where it has few, also those past the first rows', async () => {
  const skills = skillDriver();
  const rows = Array.from({ length: 40 }, (_, at) => `order ${at},${at < 39 ? 'Pump' : "O'Valve"},${at}`);
  skills.write('work/t.csv', ['Name,"The ""kind""",Amount', ...rows].join('\n'));
  const run = (sql) => skills.run('query_table', { path: 't.csv', sql });
  expect(wordsIn(await run(wordsQuery(await run(FIRST_ROWS))))).toEqual([
    `The "kind" is one of: 'Pump', 'O''Valve'`,
  ]);
});
