import { expect, test } from 'vitest';
import { DATA } from '../../src-main/domain/team/data';
import { startTeam } from '../kit/engine-driver';
import { call, stepsIn } from '../kit/scripted-model';

test('a constrained model is shown a table’s columns before it may write SQL', async () => {
  const query = (sql: string) => [call('query_table', { path: 'sales.csv', sql })];
  const team = await startTeam(
    { agents: DATA.agents, model: { tool_mode: 'constrained' } },
    ({ results, body }) =>
      (body.format &&
        [
          query('SELECT * FROM data LIMIT 3'),
          query('SELECT sum(amont) FROM data'),
          query('SELECT sum(amount) FROM data'),
        ][results.length]) ||
      results.at(-1),
    { files: { 'work/sales.csv': 'region,amount\nNorth,1.100\nSouth,2.200' } },
  );
  const { answer, state } = await team.run('What is the total in sales.csv?');
  expect(answer).toContain('| 3.3 |');
  expect(state.finished!.warnings).toMatchObject([{ message: expect.stringContaining('could be 1100') }]);
  const [first, second] = team.model.requests;
  expect(first!.results).toEqual([expect.stringContaining('| region | amount |')]);
  expect([first, second].map((one) => stepsIn(one!.body.format))).toMatchObject([
    { tools: ['query_table'], mayEnd: false },
    { tools: ['query_table'], mayEnd: false },
  ]);

  const before = team.model.calls.length;
  expect((await team.run('What did we sell in all?')).answer).toContain('| 3.3 |');
  expect(JSON.stringify(team.model.calls[before]!.body.format)).toContain(
    '"sql":{"enum":["SELECT * FROM data LIMIT 3"]}',
  );
});

test('a small model is given the table and the words that the question names, and its query is drawn', async () => {
  const queries = [
    "SELECT 1 FROM data WHERE part = 'Pump'",
    "SELECT site, sum(n) FROM data WHERE part = 'Valve' GROUP BY 1",
  ];
  const team = await startTeam(
    { agents: DATA.agents },
    ({ body, prompt }) => {
      if (body.format?.properties.name) return '{"name": "2025/sold.csv"}';
      return body.format
        ? JSON.stringify({ sql: queries.shift() })
        : prompt.slice(prompt.lastIndexOf('gave:'));
    },
    {
      parameters: 3e9,
      files: {
        'work/2025/sold.csv': 'Site,Part,N\nOslo,Pump,1\nOslo,Valve,2\nRome,Valve,4\nRome,Valve,8\n',
        'work/staff.csv': 'Name\nAda\n',
      },
    },
  );
  const { answer } = await team.run('Draw a pie chart of the valves at each site.');
  expect(answer).toMatch(/\| Oslo \| 2 \|\n\| Rome \| 12 \|[^]*The user sees a chart/);
  expect(team.model.requests[1].prompt).toContain("Use WHERE `Part` = 'Valve'.");
});

const SALES = { 'work/sales.csv': 'Site,N\nOslo,150\nOslo,200\nRome,560\n' };
function sumAt(prompt: string) {
  const site = /Question: .*(Oslo|Rome)/.exec(prompt)?.[1];
  return JSON.stringify({ sql: `SELECT sum(n) FROM data${site ? ` WHERE site = '${site}'` : ''}` });
}
const resultIn = (prompt: string) => /gave:[^]*?\| (\d+) \|/.exec(prompt)?.[1];

test.each([
  ['one of its own', () => 'It was 420.', /^The query gave:[^]*\| 350 \|/],
  [
    'that of the turn before',
    (prompt: string) => `It was ${prompt.includes('560') ? 560 : 350}.`,
    /^It was 350\.$/,
  ],
  ['both turns’', () => 'It was 350, less than 560.', /^It was 350, less than 560\.$/],
])('a figure beside the query’s result: %s', async (_, say, wanted) => {
  const team = await startTeam(
    { agents: DATA.agents },
    ({ body, prompt }) => {
      if (body.format) return sumAt(prompt);
      return resultIn(prompt) === '560' ? 'It was 560.' : say(prompt);
    },
    { parameters: 3e9, files: SALES },
  );
  const { chat_id } = await team.run('What is the total for Rome?');
  expect((await team.run('And is that of Oslo less?', { chat_id })).answer).toMatch(wanted);
});

test('each of two questions has a query of its own', async () => {
  const team = await startTeam(
    { agents: DATA.agents },
    ({ body, prompt }) => (body.format ? sumAt(prompt) : `It is ${resultIn(prompt)}.`),
    { parameters: 3e9, files: SALES },
  );
  const { answer } = await team.run('What is the total for Rome, and what is the overall total?');
  expect(answer).toBe('It is 560.\n\nIt is 910.');
});

test('the same question of something else is answered without the turn before', async () => {
  const team = await startTeam(
    { agents: DATA.agents },
    ({ body, prompt }) => (body.format ? sumAt(prompt) : `It is ${resultIn(prompt)}.`),
    { parameters: 3e9, files: SALES },
  );
  const { chat_id } = await team.run('What is the total for Rome?');
  expect((await team.run('And for Oslo?', { chat_id })).answer).toBe('It is 350.');
  expect(team.model.calls.slice(-2).map(({ prompt }) => prompt.includes('Asked earlier'))).toEqual([
    true,
    false,
  ]);
});

const answering = (sql: string, said: string) =>
  startTeam({ agents: DATA.agents }, ({ body }) => (body.format ? JSON.stringify({ sql }) : said), {
    parameters: 3e9,
    files: { 'work/sales.csv': 'Site,N\nOslo,150\nOslo,200\nRome,350\nBath,10\n' },
  });
const RANKED = 'SELECT site, sum(n) FROM data GROUP BY 1 ORDER BY 2 DESC';

test.each([
  [
    `${RANKED} LIMIT 1`,
    'One site sold 350.',
    /^One site sold 350\.\n\nThere is a tie with (Oslo|Rome) \(350\)\.$/,
  ],
  [RANKED, 'Rome sold most.', /^Rome sold most\.\n\nThere is a tie with Oslo \(350\)\.$/],
  ['SELECT site, count(*) FROM data GROUP BY 1 ORDER BY -sum(n), 2', 'Rome sold most.', /^Rome sold most\.$/],
  [RANKED, 'Rome and Oslo sold most.', /^Rome and Oslo sold most\.$/],
])('a tie is told after %s, where the model says %j', async (sql, said, wanted) => {
  expect((await (await answering(sql, said)).run('Which site sold most?')).answer).toMatch(wanted);
});

test('a name that the table lacks is said to be lacking, with those that it has', async () => {
  const team = await answering("SELECT sum(n) FROM data WHERE site = 'Paris'", 'The file has no sales.');
  expect((await team.run('What did Paris sell?')).answer).toBe(
    `No row has 'Paris' in "Site". It has: 'Oslo', 'Rome', 'Bath'`,
  );
});

test('where the table has one of two names, the figure of that one is kept', async () => {
  const team = await answering("SELECT sum(n) FROM data WHERE site IN ('Oslo', 'Paris')", 'Nothing.');
  expect((await team.run('What did Oslo and Paris sell?')).answer).toMatch(
    /^No row has 'Paris'.*\| 350 \|$/s,
  );
});

test('a follow-up is about the rows that the last answer named, and a new question is not', async () => {
  const team = await answering(`${RANKED} LIMIT 3`, 'Bath sold least.');
  const { chat_id } = await team.run('Which site sold least?');
  const hintsFor = async (request: string) => {
    const before = team.model.calls.length;
    await team.run(request, { chat_id });
    return team.model.calls[before]!.prompt;
  };
  expect(await hintsFor('What is their average?')).toContain("Use WHERE `Site` = 'Bath'.");
  expect(await hintsFor('What is the average of the sales?')).not.toContain('WHERE');
});

const BOOKS = [
  'Author,Pages,Note',
  'Ada Byron,400,',
  'Ada Byron,500,torn',
  ...Array.from({ length: 25 }, (_, at) => `Writer ${at},10,`),
].join('\n');
const reading = (sqlFor: (prompt: string) => string) =>
  startTeam(
    { agents: DATA.agents },
    ({ body, prompt }) =>
      body.format
        ? JSON.stringify({ sql: sqlFor(prompt) })
        : `The text above states that it is ${resultIn(prompt)}.`,
    { parameters: 3e9, files: { 'work/books.csv': BOOKS } },
  );

test('a surname is found in a column of many names, and a follow-up keeps the conditions of a long query', async () => {
  const team = await reading((prompt) => {
    const rows = /Use WHERE (.*?)\. [A-Z]/.exec(prompt)?.[1];
    return `SELECT sum(Pages) AS the_pages_of_all_these_books FROM data WHERE ${rows}${prompt.includes('Asked earlier') ? '' : ' AND Pages > 450'}`;
  });
  const { chat_id, answer } = await team.run('What is the length of the long books by Byron?');
  expect(answer).toBe('It is 500.');
  await team.run('How much of that is torn?', { chat_id });
  expect(team.model.calls.at(-2)!.prompt).toContain(
    "Use WHERE `Note` = 'torn' AND `Author` = 'Ada Byron' AND Pages > 450.",
  );
});

test.each([
  [
    'a row with an empty cell is kept',
    "SELECT sum(Pages) FROM data WHERE Note != 'torn'",
    'What is the rest?',
    /^It is 650\.$/,
  ],
  [
    'an empty cell among figures is a result',
    'SELECT nullif(Pages, 500) FROM data WHERE Pages > 99',
    'List them',
    /^It is 400\.$/,
  ],
  [
    'a result of nothing is not told as one',
    'SELECT sum(Pages), count(*) FROM data WHERE 0',
    'Compare them',
    /^No query on books\.csv/,
  ],
  [
    'a share over 100 is none',
    'SELECT sum(Pages) FROM data',
    'What share of the books is long?',
    /^No query on books\.csv/,
  ],
])('%s', async (_, sql, request, wanted) => {
  expect((await (await reading(() => sql)).run(request)).answer).toMatch(wanted);
});

test('a list that the model cuts short is made whole', async () => {
  const team = await answering('SELECT site FROM data', 'They are Oslo and Rome.');
  expect((await team.run('List the sites.')).answer).toBe(
    'They are Oslo and Rome.\n\nThe query also gave Bath.',
  );
});
