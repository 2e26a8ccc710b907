import { expect, test } from 'vitest';
import { termsOf } from './table-terms';

const LOOK = `| Day | Site | Part | Grade | Net weight |
| --- | --- | --- | --- | --- |
| 2025-02-07 | New York | Gas pump | A | 2.5 |
[From t.csv, which has 90 rows.]
["Site" is one of: 'New York', 'York Road', 'O''Hare']
["Part" is one of: 'Gas pump', 'Battery', 'Glass', 'Valve']
["Grade" is one of: 'A', 'B']`;

test.each([
  ['What did batteries and valves weigh?', ["`Part` IN ('Battery', 'Valve')"]],
  ["A question: glasses at O'Hare of grade B?", ["`Site` = 'O''Hare'", "`Part` = 'Glass'", "`Grade` = 'B'"]],
  [
    'Gas pumps in new york in May 2025',
    ["`Site` = 'New York'", "`Part` = 'Gas pump'", "strftime('%Y-%m', `Day`) = '2025-05'"],
  ],
  ['May I see what a pump weighed on 3 March?', []],
])('%s', (request, conditions) => {
  expect(termsOf(request, LOOK).conditions.map(({ sql }) => sql)).toEqual(conditions);
});

test.each([
  ['How many deliveries had valves?', /Use WHERE .*COUNT\(\*\)/],
  ['How many valves came?', /Use SUM of/],
  ['How many valves came, on average?', /'Valve'\. For an average, use AVG\.$/],
  ['Which site weighed least?', /use SUM\. To compare names/],
  ['What is the weight of all but valves, not those?', /^It speaks of `Part` = 'Valve'\. For an amount/],
])('the hint for %j', (request, hint) => expect(termsOf(request, LOOK).hints.join(' ')).toMatch(hint));

test.each([
  ['What was the weight?', ["`Site` = 'New York'", "`Part` = 'Valve'"]],
  ['What did glass weigh?', ["`Part` = 'Glass'", "`Site` = 'New York'"]],
  ['Which part weighed most?', ["`Site` = 'New York'"]],
  ['What was the weight overall?', []],
])('after a question on valves in New York, %j', (request, conditions) => {
  const terms = termsOf(request, LOOK, 'How many valves came to New York?');
  expect(terms.conditions.map(({ sql }) => sql)).toEqual(conditions);
});
