import { expect, test } from 'vitest';
import { tableText } from '../../../documents/readers/table';
import { withNamedCells } from './tables';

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
