import { existsSync } from 'node:fs';
import { utils, write } from '@e965/xlsx';
import { expect, test } from 'vitest';
import { skillDriver } from '../../e2e/kit/skill-driver';

function tables() {
  const skills = skillDriver();
  const ask = (content: string | Uint8Array, sql: string, more = {}, skill = 'query_table') => {
    const path = typeof content === 'string' ? 't.csv' : 't.xlsx';
    skills.write(`work/${path}`, content);
    return skills.run(skill, { path, sql, ...more });
  };
  return { ask, skills };
}

test('files are taken as people save them, and what is in doubt is said', async () => {
  const { ask } = tables();
  const german =
    'Umsatz 2024\n\nDatum;PLZ;Betrag €\n03.02.2024;01067;1.234,50 €\n;;\n14.01.2024;80331;(34,40)\n1.3.2024;10115;n/a\nSumme;;1.200,10\n\nQuelle: Kasse';
  const read = await ask(german, 'SELECT min(Datum), min(PLZ), sum(betrag €), count(*) FROM data');
  expect(read).toContain('| 2024-01-14 | 01067 | 1200.1 | 3 |');
  expect(read).toMatch(
    /above the table: row 1.*below the table: row 10.*total of the rows above: row 8.*NULL in row 7/s,
  );
  expect(read).not.toContain('mbiguous');

  const unclear = 'day,n,m\n01/02/2024,"1,234",1\n03/04/2024,"2,000",2';
  expect(await ask(unclear, 'SELECT day, n FROM data')).toMatch(
    /"01\/02\/2024" in row 2 was read as 2024-01-02, and could be 2024-02-01.*read as 1234, and could be 1\.234/s,
  );
  expect(await ask(unclear, 'SELECT sum(m) / count(*) FROM data')).toMatch(/\| 1\.5 \|\n\n\[From [^\n]*$/);
  expect(await ask(`${unclear}\n13/04/2024,2.5,3`, 'SELECT min(day), sum(n) FROM data')).toContain(
    '| 2024-02-01 | 3236.5 |',
  );
  expect(await ask('item,mass\n,kg\nnails,２\nbolts,4', 'SELECT count(*), sum(mass) FROM data')).toContain(
    '| 2 | 6 |',
  );
  expect(await ask('Report\nOrder\n1,5\n2,25', 'SELECT sum(Order) FROM data ORDER BY 1')).toContain(
    '| 3.75 |',
  );
  expect(await ask('Ada,3\nBo,4', 'SELECT sum(column2) FROM data')).toContain('| 7 |');
  expect(await ask('firm,2023,2024\nShell,1,2\nTotal,5,9', 'SELECT sum("2024") FROM data')).toMatch(
    /\| 11 \|.*counted as data/s,
  );

  const sheet = utils.aoa_to_sheet([
    ['Sales'],
    ['Region', 'Day', 'Q1', null],
    [null, null, 'Units', 'Price'],
    ['North', { t: 'n', v: 45_323, z: 'd/m/yy' }, 2, { t: 'n', v: 1.234, z: '0.0' }],
    [null, { t: 'n', v: 45_324, z: 'd/m/yy' }, 3, 2],
    ['Total', null, { t: 'n', v: 5, f: 'SUM(C4:C5)' }],
  ]);
  sheet['!merges'] = ['A1:D1', 'A2:A3', 'B2:B3', 'C2:D2', 'A4:A5'].map(utils.decode_range);
  const book = utils.book_new(sheet, 'Sales');
  utils.book_append_sheet(book, utils.aoa_to_sheet([['x'], [7]]), 'More');
  const bytes = write(book, { type: 'buffer' });
  expect(
    await ask(bytes, 'SELECT Region, min(Day), sum("Q1 Units" * "Q1 Price") FROM data GROUP BY 1'),
  ).toMatch(/--- \|\n\| North \| 2024-02-01 \| 8\.468 \|\n\n\[.*Other sheets.*"More"/s);
  expect(await ask(bytes, 'SELECT x FROM data', { sheet: 'more' })).toContain('| 7 |');
  await expect(ask(bytes, 'SELECT x FROM data')).rejects.toThrow(/no such column: x.*Other sheets.*"More"/);
  await expect(ask(bytes, 'SELECT 1', { sheet: 'Less' })).rejects.toThrow('It has: "Sales", "More"');
});

test("a sheet's errors are no numbers, and its codes keep their zeros", async () => {
  const zip = (v: number) => ({ t: 'n', v, z: '00000' });
  const rows = [
    ['zip', 'n'],
    [zip(1234), 5],
    [zip(501), { t: 'e', v: 0x2a }],
    [zip(99_999), 7],
  ];
  const bytes = write(utils.book_new(utils.aoa_to_sheet(rows), 'S'), { type: 'buffer' });
  expect(await tables().ask(bytes, 'SELECT min(zip), sum(n) FROM data')).toMatch(
    /\| 00501 \| 12 \|[^]*row 3.*#N\/A/,
  );
});

test('a query only reads, ends, and never takes text for 0', async () => {
  const { ask, skills } = tables();
  const csv = 'item,weight\nnails,2 kg\nbolts,3';
  const endless = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)';
  const refusals = {
    'DELETE FROM data': 'only SELECT',
    [`VACUUM INTO '${skills.at('copy.db')}'`]: 'only SELECT',
    [`ATTACH '${skills.at('copy.db')}' AS other`]: 'only SELECT',
    'SELECT 1; DROP TABLE data': 'one statement',
    'SELECT sum("wieght") FROM data': 'with the columns "item", "weight"',
    'SELECT sum(weight) FROM data': 'row 2 has "2 kg"',
    "SELECT sum('weight') FROM data": 'is a text',
    [`${endless} SELECT printf('%.*c', 1000000, 'x') || i FROM n ORDER BY -i`]: 'stopped at its limit',
  };
  for (const [sql, said] of Object.entries(refusals)) await expect(ask(csv, sql), sql).rejects.toThrow(said);
  expect(existsSync(skills.at('copy.db'))).toBe(false);
  expect(await ask(csv, `${endless} SELECT i FROM n; -- all`)).toContain('Only the first 200 rows');
  await expect(ask(csv, 'SELECT 1, item FROM data', { kind: 'bar' }, 'draw_chart')).rejects.toThrow(
    'must hold numbers',
  );
});

test('a look lists the words of a column that has few, and a word that no row has is named', async () => {
  const { ask } = tables();
  const rows = Array.from({ length: 40 }, (_, at) => `order ${at},${at < 39 ? 'Pump' : "O'Valve"},${at}`);
  const csv = ['Name,"The ""kind""",Amount', ...rows].join('\n');
  const kind = '"The ""kind"""';
  const notes = async (sql: string) =>
    (await ask(csv, sql)).split('\n').filter((line) => /^\[(?!From)/.test(line));
  expect(await notes('SELECT * FROM data LIMIT 3')).toEqual([`[${kind} is one of: 'Pump', 'O''Valve']`]);
  expect(
    await notes(`SELECT count(*) FROM data WHERE ${kind} IN ('O''Valve', 'Pumps') OR name = 'Order 3'`),
  ).toEqual([
    `[No row has 'Pumps' in ${kind}. It has: 'Pump', 'O''Valve']`,
    `[No row has 'Order 3' in "Name". It has: 'order 3']`,
  ]);
  expect(await notes("SELECT 1 FROM data WHERE name = 'Order 3' COLLATE NOCASE AND amount = '3'")).toEqual(
    [],
  );
});

test('rows that a query for the most or the least leaves out, though they have as much, are named', async () => {
  const { ask } = tables();
  const csv = 'site,part,n\nOslo,Pump,5\nRome,Pump,2\nRome,Valve,3\nBath,Pump,5\nYork,Pump,1\nHull,Pump,';
  const sums = 'SELECT site, sum(n) AS total FROM data GROUP BY site';
  const wanted = {
    [`${sums} ORDER BY total DESC LIMIT 1;`]: ['Bath | 5', 'Oslo | 5', 'Rome | 5'],
    [`${sums}\norder by round(sum(n)) desc\nlimit 2`]: ['Bath | 5', 'Oslo | 5', 'Rome | 5'],
    'SELECT site FROM data ORDER BY n DESC LIMIT 1': ['Bath', 'Oslo'],
    "SELECT site, MAX(n) AS most FROM data WHERE part = 'Pump'": ['Bath | 5', 'Oslo | 5'],
    [`${sums} ORDER BY total DESC LIMIT 3`]: undefined,
    [`${sums} ORDER BY total DESC, site LIMIT 1`]: undefined,
    'SELECT part FROM data ORDER BY n DESC LIMIT 1': undefined,
    'SELECT site, min(n) FROM data': undefined,
    "SELECT site, max(n) / 1000.0 AS k FROM data WHERE part = 'Valve'": undefined,
    'SELECT site FROM data ORDER BY random() LIMIT 1': undefined,
    'SELECT site, rank() OVER (ORDER BY n) FROM data LIMIT 1': undefined,
  };
  for (const [sql, all] of Object.entries(wanted)) {
    const result = await ask(csv, sql);
    const given = [...result.matchAll(/^\| (.*) \|$/gm)].slice(2).map(([, row]) => row);
    const tied = /^\[Tied .*?: (.*)\]$/m.exec(result)?.[1].split('; ');
    expect(tied && [...given, ...tied].sort(), sql).toEqual(all);
  }
  const many = `n,m\n${Array.from({ length: 50 }, (_, at) => `${at},1`).join('\n')}`;
  expect(await ask(many, 'SELECT n FROM data ORDER BY m LIMIT 1')).toMatch(/; 20; and more\]$/);
});

test('dates are not subtracted as if they were years, and a part of a name leads to the whole', async () => {
  const { ask } = tables();
  const csv = 'who,opened,closed on,n\nAda Byron,2025-01-30,2025-02-02,5';
  await expect(ask(csv, 'SELECT avg("closed on" - opened) FROM data')).rejects.toThrow(
    'write julianday("closed on") - julianday(opened)',
  );
  await expect(ask(csv, 'SELECT max(opened)-min(opened) FROM data')).rejects.toThrow(
    'julianday(max(opened))',
  );
  expect(
    await ask(csv, `SELECT julianday("closed on") - julianday(opened), n - n, 'opened - opened' FROM data`),
  ).toContain('| 3 | 0 | opened - opened |');
  await expect(ask(csv, 'SELECT d.opened - d.opened FROM data d')).rejects.toThrow('- julianday(d.opened)');
  const days = 'WITH d AS (SELECT julianday(opened) AS opened FROM data) SELECT opened - opened FROM d';
  expect(await ask(csv, days)).toContain('| 0 |');
  expect(await ask(csv, 'SELECT n AS "opened-n" /* opened-n */ FROM data -- opened-n')).toContain('| 5 |');
  const people = ['who', ...Array.from({ length: 30 }, (_, at) => `Person ${at}`), 'Ada Byron'].join('\n');
  expect(await ask(people, "SELECT count(*) FROM data WHERE who = 'ada'")).toContain("It has: 'Ada Byron']");
});

test('rows that a test of unlikeness leaves out for being empty are told of', async () => {
  const { ask } = tables();
  const count = (test: string) =>
    ask('n,note\n1,\n2,late\n3,torn', `SELECT count(*) FROM data WHERE ${test}`);
  for (const test of ["note != 'late'", "note NOT LIKE '%la%'", "note not in ('late', 'torn')"])
    expect(await count(test)).toContain(`To keep them: (note IS NULL OR ${test})]`);
  for (const test of [
    "note != ''",
    "(note IS NULL OR note != 'late')",
    "note = 'late'",
    "note != 'late' COLLATE NOCASE",
  ])
    expect(await count(test)).not.toContain('being empty');
  expect(await count("note NOT IN ('lost')")).toContain("No row has 'lost'");
});

test('a sum is not multiplied by the value of any one row', async () => {
  const value = (sql: string) => tables().ask('item,n,price\na,2,5\nb,3,10', sql);
  for (const sql of ['SELECT sum(n) * price FROM data', 'SELECT "price" * SUM(n) FROM data'])
    await expect(value(sql)).rejects.toThrow('"price" would be taken from one row alone');
  expect(await value('SELECT sum(n * price) / sum(n) * 2 FROM data')).toContain('| 16 |');
  expect(await value('SELECT sum(n) * price FROM data GROUP BY item')).toContain('| 10 |\n| 30 |');
  expect(await value('SELECT n / sum(n) OVER () FROM data')).toContain('| 0.4 |');
});
