import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { read, utils, write } from '@e965/xlsx';
import { expect, test } from 'vitest';
import { writerIn } from '../../../../e2e/kit/paths';
import { tempFolder } from '../../../../e2e/kit/temporary';
import type { StoredRow } from '../../../journal/features/batches';
import type { ResultFormat } from '../../../protocol/views/batch';
import { detailsOf } from '../../runs/result';
import { jobs } from './jobs';
import { writeResults } from './results-file';
import { readSource } from './source';

async function rowsOf(name: string, text: string, wanted: string[] = []) {
  const folder = tempFolder();
  writerIn(folder)(name, text);
  return (await readSource({ source: join(folder, name) }, wanted)).rows;
}

test.each<[string, string, object[]]>([
  [
    'a.csv',
    '\uFEFFid;text\r\n007;"two\r\nlines"\r\n\r\n8;\r\n',
    [
      { id: '007', text: 'two\nlines' },
      { id: '8', text: '' },
    ],
  ],
  [
    'a.csv',
    'text\nHello, it broke\n"One; two"\nA, B\n',
    [{ text: 'Hello, it broke' }, { text: 'One; two' }, { text: 'A, B' }],
  ],
  [
    'a.jsonl',
    '{"id":12345678901234567890,"a":{"b":0.12345678901234567}}\n\n',
    [{ id: '12345678901234567890', a: { b: 0.12345678901234566 } }],
  ],
  ['a.json', '[{"a": 1},\n{"b": 2}]', [{ a: 1 }, { b: 2 }]],
])('%s with %j', async (name, text, rows) => expect(await rowsOf(name, text, ['text'])).toEqual(rows));

test.each([
  ['a.csv', 'id,text\n1,"open\n2,b\n', /row 2 is not closed/],
  ['a.csv', 'id,text\n', /no rows of data/],
  ['a.jsonl', '{"a":1}\n{"a":\n', /Line 2 of a.jsonl is no JSON object/],
  ['a.pdf', '%PDF-1.4', /Give a CSV, XLSX or JSONL file/],
])('%s with %j is refused', (name, text, error) => expect(rowsOf(name, text)).rejects.toThrow(error));

test('where the first sheet lacks a column, the others are named', async () => {
  const book = utils.book_new(utils.aoa_to_sheet([['Export'], ['Today']]), 'Cover');
  utils.book_append_sheet(book, utils.aoa_to_sheet([['text'], ['Hello']]), 'Tickets');
  const source = join(tempFolder(), 'a.xlsx');
  writeFileSync(source, write(book, { type: 'buffer' }));
  const plan = { team_path: '', source, out: '', prompt: '{text}' };
  await expect(jobs({} as never).load({ plan, own: [] })).rejects.toThrow(/nothing for \{text\}.*"Tickets"/);
});

test('a folder gives its files in natural order, without hidden ones and secrets', async () => {
  const source = tempFolder();
  for (const name of ['10.txt', '2.txt', 'sub/a.md', '.git/config', 'id_rsa']) writerIn(source)(name, 'x');
  const { rows, notes } = await readSource({ source });
  expect(rows.map(({ path }) => path)).toEqual(['2.txt', '10.txt', 'sub/a.md']);
  expect(notes.join()).toContain('id_rsa');
});

test('results have a column for each field, and no cell is a formula', async () => {
  const output = { label: '=cmd()', n: -2, tags: ['é'] };
  const outputs = { first: { label: 'old', ok: true }, last: output };
  const result = {
    ...detailsOf(),
    run_id: 'r',
    status: 'completed',
    answer: '',
    error: null,
    output,
    outputs,
  } as const;
  const rows: StoredRow[] = [
    {
      key: 'a',
      position: 1,
      state: 'completed',
      attempt: 0,
      input: { label: ' @x\n=y', '=h': '-5' },
      result,
    },
    { key: 'b', position: 2, state: 'waiting', attempt: 0, input: { label: 'a;=1', '=h': '007' } },
  ];
  const written = async (format: ResultFormat) => {
    const path = join(tempFolder(), 'out');
    await writeResults(path, format, () => rows, { columns: ['label', '=h'], fields: ['label'], paused: {} });
    return readFileSync(path);
  };
  expect((await written('csv')).toString().split('\r\n')).toEqual([
    `\uFEFFlabel,"'=h",output_label,first.label,ok,n,tags,answered_by,status,error,warnings,cost,run_id`,
    `"' @x\n=y",-5,"'=cmd()",old,true,-2,"[""é""]",,completed,,,,r`,
    '"a;=1",007,,,,,,,waiting,,,,',
    '',
  ]);
  const sheet = read(await written('xlsx')).Sheets.Sheet1!;
  expect([sheet.C2, sheet.E2, sheet.F2, sheet.B3]).toMatchObject([
    { t: 's', v: '=cmd()' },
    { v: true },
    { v: -2 },
    { v: '007' },
  ]);
  expect(Object.values(sheet).filter((cell) => cell.f)).toEqual([]);
  expect((await written('jsonl')).toString().trim().split('\n')).toHaveLength(1);
});
