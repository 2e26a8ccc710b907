import { expect, test } from 'vitest';
import { termsOf } from './terms';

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
  const terms = termsOf(request, LOOK, [{ request: 'How many valves came to New York?' }]);
  expect(terms.conditions.map(({ sql }) => sql)).toEqual(conditions);
});

const CLAIMS = `| Filed | Paid | Employee | Kind | Status | Amount |
| --- | --- | --- | --- | --- | --- |
| 2025-02-07 | 2025-02-11 | Dana Witt | Travel | Approved | 2.5 |
[From t.csv, which has 90 rows.]
["Employee" is one of: 'Dana Witt', 'Raj Patel', 'Raj Rao']
["Kind" is one of: 'Travel', 'Meals']
["Status" is one of: 'Approved', 'Rejected', 'Pending']`;
const hintsFor = (request: string, ...earlier: [string, string][]) =>
  termsOf(
    request,
    CLAIMS,
    earlier.map(([request, answer]) => ({ request, answer })),
  ).hints.join(' ');

test.each([
  ['What is the total, leaving out the rejected ones?', "Use WHERE `Status` IS NOT 'Rejected'."],
  ['How many claims aren’t approved?', "Use WHERE `Status` IS NOT 'Approved'."],
  ['The total without rejected or pending ones', "IS NOT 'Rejected' AND `Status` IS NOT 'Pending'."],
  ['What did Dana claim?', "Use WHERE `Employee` = 'Dana Witt'."],
  ['What did Raj or Dana Cole claim?', /^$/],
  ['Who filed the most expense claims?', 'use COUNT(*)'],
  ['Who spent the most on meals?', 'use SUM.'],
  ['Who had the most expenses?', 'use SUM.'],
  ['How long does payment take, on average?', 'julianday(`Paid`) - julianday(`Filed`). For an average'],
  ['What share of the claims were rejected?', "SUM(`Status` = 'Rejected') / COUNT(*), 1) AS percent."],
  [
    'What percent of Dana’s spend was travel?',
    /^Use WHERE `Employee` = .*WHEN `Kind` = 'Travel' THEN `Amount`/,
  ],
  ['What share is travel and approved?', /^Select .*`Kind` = 'Travel' AND `Status` = 'Approved'/],
])('the hint for %j', (request, hint) => expect(hintsFor(request)).toMatch(hint));

test('a follow-up keeps the rows of the turns that it goes on from, and their measure if it has none', () => {
  const top: [string, string] = ['Which kind cost most, of approved claims?', 'Travel, with 90.'];
  const both = "Use WHERE `Status` = 'Approved' AND `Kind` = 'Travel'.";
  expect(hintsFor('Break that one down by employee', top)).toMatch(
    `${both} For an amount over many rows, use SUM. To compare`,
  );
  expect(hintsFor('And the least?', top)).toMatch(/^Use WHERE `Status` = 'Approved'\./);
  expect(hintsFor('And for Dana?', ['How many of those are there?', '7'], top)).toMatch(
    /'Dana Witt' AND `Status` = 'Approved' AND `Kind` = 'Travel'\. To count rows/,
  );
  const share: [string, string] = ['What share of the spend is travel?', '69%'];
  expect(hintsFor('And without the rejected ones?', share)).toMatch(
    /^Use WHERE `Status` IS NOT .*WHEN `Kind` = 'Travel'/,
  );
  expect(hintsFor('What about meals?', share)).toMatch(/^Select .*WHEN `Kind` = 'Meals' THEN/);
  expect(hintsFor('Is that more than Raj Rao?', ['How many claims has Dana for meals?', '3'])).toMatch(
    /^Use WHERE `Employee` = 'Raj Rao' AND `Kind` = 'Meals'\. To count rows/,
  );
});

test.each([
  [
    'What percentage of meals were not approved?',
    /^Use WHERE `Kind` = 'Meals'\. Select .*SUM\(`Status` IS NOT/,
  ],
  ['Which employee has the highest share of rejected claims?', /^Select .*'Rejected'.*GROUP BY/],
  ['What percentage of claims were rejected for travel?', /^It speaks of [^.]*\. .*<the test for the part>/],
  ['What percentage of travel claims are over 100?', /^It speaks of [^.]*\. .*<the test for the part>/],
  ['What is 10 percent of the travel total?', /^It speaks of [^.]*\. For an amount/],
  ['Can you share the total for travel?', /^It speaks of [^.]*\. For an amount/],
  ['Excluding rejected claims, how much is pending?', /^It speaks of `Status` IN/],
  ['What is the total with and without travel?', /^It speaks of/],
  ['Who spent the most this year?', /^For an amount/],
  ['Who sold the most items?', /^For an amount/],
  ['How long has Dana been here?', /'Dana Witt'\. For an amount/],
])('no order goes beyond what %j says', (request, hint) => expect(hintsFor(request)).toMatch(hint));

test.each([
  'And who spent the most?',
  'What about Lena?',
  'And in Q2?',
  'What about the others?',
  'And including those?',
  'Just tell me how many rows there are.',
])('%j keeps no condition of the turn before', (request) => {
  expect(hintsFor(request, ['What did Dana spend on travel?', '90'])).not.toContain('WHERE');
});

test('a follow-up with a measure of its own keeps none, and one that picks from the answer keeps it', () => {
  expect(hintsFor('And the number of claims?', ['What is the average?', '9'])).toContain('COUNT(*)');
  expect(hintsFor('Which of those is lowest?', ['What is the average per kind?', '9'])).toContain('AVG');
});

test.each([
  ["SELECT 1 FROM data WHERE Kind = 'Travel' AND Amount > 100 ORDER BY 1", ' AND Amount > 100.'],
  [
    "select 1 from data where `Amount` between 1 and 9 and Status = 'a AND b';",
    " AND `Amount` between 1 and 9 AND Status = 'a AND b'.",
  ],
  ['SELECT 1 FROM data WHERE (Amount > 9 OR Amount < 1) LIMIT 1', ' AND (Amount > 9 OR Amount < 1).'],
  ['SELECT 1 FROM data WHERE Amount > 9 OR Amount < 1', '.'],
  ['SELECT 1 FROM data WHERE Amount > (SELECT avg(Amount) FROM data)', '.'],
])('a follow-up keeps the other conditions of %s', (sql, kept) => {
  const [rows] = termsOf('Same for meals', CLAIMS, [{ request: 'List them', answer: 'Two.', sql }]).hints;
  expect(rows).toBe(`Use WHERE \`Kind\` = 'Meals'${kept}`);
});

const CROPS = `| Day | Donated | Status | Kg | Rating |
| --- | --- | --- | --- | --- |
| 2025-02-07 | no | Planned | 2.5 | 4 |
["Donated" is one of: 'no', 'yes']
["Status" is one of: 'Planned', 'Finished']`;

test.each([
  ['How much was donated?', "Use WHERE `Donated` = 'yes'."],
  ['How much was not donated?', "Use WHERE `Donated` IS NOT 'yes'."],
  ['How many did we finish?', "Use WHERE `Status` = 'Finished'."],
  ['Which is best?', 'For `Rating`, use AVG.'],
  ['On average, what did we pick per month?', /^For the average of a month[^.]*\.$/],
  ['Did we pick more in June or in August?', 'GROUP BY month'],
])('the hint for %j', (request, hint) => expect(termsOf(request, CROPS).hints.join(' ')).toMatch(hint));

test.each(['How many are missing a donated mark?', 'What is the total by donated?'])(
  '%j orders no yes',
  (request) => {
    expect(termsOf(request, CROPS).conditions).toEqual([]);
  },
);

test.each([
  ['and for raj?', "Kind = 'Travel' AND Amount > 100"],
  ['And the average?', "Employee = 'Dana Witt' AND Kind = 'Travel' AND Amount > 100"],
  ['What is their total amount?', "Employee = 'Dana Witt' AND Kind = 'Travel' AND Amount > 100"],
  ['How many of those have an amount under 5?', "Employee = 'Dana Witt' AND Kind = 'Travel'"],
])('%j keeps %s', (request, kept) => {
  const sql =
    "SELECT count(*) FILTER (WHERE Amount > 9) FROM data WHERE Employee = 'Dana Witt' AND Kind = 'Travel' AND Amount > 100 AND (Kind = 'Meals' OR Status = 'Pending')";
  expect(termsOf(request, CLAIMS, [{ request: 'How many?', answer: '2', sql }]).hints[0]).toBe(
    `Use WHERE ${kept}.`,
  );
});

test('another month is of the same year, and is not the one before', () => {
  const earlier = [{ request: 'What came in March 2025?', answer: '9' }];
  expect(termsOf('And in April?', CROPS, earlier).hints[0]).toContain("= '2025-04'");
  expect(termsOf('What about May?', CROPS, earlier).conditions).toEqual([]);
});

test.each([
  ['What share of the total is travel?', "WHEN `Kind` = 'Travel' THEN `Amount`"],
  ['What percentage did Dana spend on travel?', 'WHEN <the test for the part> THEN `Amount`'],
])('the formula for %j', (request, hint) => expect(hintsFor(request)).toContain(hint));

test('a mean by the month counts rows, or adds up what a column is named for', () => {
  expect(termsOf('On average, how many picks are there per month?', CROPS).hints[0]).toContain(
    'divide COUNT(*)',
  );
  expect(termsOf('On average, how many kg are there per month?', CROPS).hints[0]).toContain('divide the SUM');
});

test.each([
  ['How many came before July 2025?', /`Day`\) < '2025-07'/],
  ['How many came since July 2025?', /`Day`\) >= '2025-07'/],
  ['How many came before July?', /^To count/],
  ['List those who are finished.', /'Finished'\.$/],
  ['Which day had the most kg or money?', /^[^`]*$/],
])('the hint for %j', (request, hint) => expect(termsOf(request, CROPS).hints.join(' ')).toMatch(hint));

test('the other end of a ranking is ordered the other way', () => {
  expect(hintsFor('And the least?', ['Which kind cost most?', 'Travel'])).toMatch(/ASC\.$/);
});
