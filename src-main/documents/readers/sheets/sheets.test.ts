import { utils, write } from '@e965/xlsx';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { xlsxOf } from '../../../../e2e/kit/samples/documents';
import { joinSections } from '../../as-text';
import { readDocument } from '../../read';
import { sheetGrid } from '../../tables/sheet';
import { openWorkbook } from './open';
import { otherWorkbook } from './other-formats';

const textOf = async (bytes) => joinSections((await readDocument(bytes, 'a.xlsx')).sections);
const cellsOf = ({ sheets }) =>
  sheets.map(({ name, isHidden, read }) => {
    const { rows, ...rest } = read((cell) => cell);
    return { name, isHidden, ...rest, rows: rows.map((row) => ({ ...row })) };
  });

test('an XLSX file has the cells that SheetJS finds in it', async () => {
  const text = fc.string({ unit: 'grapheme', minLength: 1 }).filter((one) => one.trim() === one);
  const number = fc.record({
    t: fc.constant('n'),
    v: fc.double({ min: -1e9, max: 1e9, noNaN: true }).map((value) => value || 0),
    z: fc.constantFrom('General', '0.00', '0%', 'dd.mm.yyyy', '#,##0.0 "€ & <"', 'h:mm'),
  });
  const special = fc.constantFrom(
    { t: 'e', v: 0x2a },
    { t: 'n', v: 3, f: 'IF(A1<2,1,3)' },
    'a & <b>\nc',
    null,
  );
  const rows = fc.array(fc.array(fc.oneof(text, number, fc.boolean(), special), { maxLength: 30 }));
  await fc.assert(
    fc.asyncProperty(rows, fc.boolean(), async (given, bookSST) => {
      const sheet = utils.aoa_to_sheet([['top'], ...structuredClone(given)]);
      sheet['!merges'] = [utils.decode_range('A1:AB2')];
      sheet.A1.c = [{ a: 'Ann', t: 'Is it?', T: bookSST }];
      const book = utils.book_new(sheet, 'R & D');
      utils.book_append_sheet(book, utils.aoa_to_sheet([[1]]), 'Old');
      utils.book_set_sheet_visibility(book, 1, 1);
      const bytes = write(book, { type: 'buffer', bookSST });
      expect(cellsOf(await openWorkbook(bytes))).toEqual(cellsOf(otherWorkbook(bytes)));
    }),
    { seed: 1, numRuns: 15 },
  );
});

test('the other formats read alike', async () => {
  const rows = [
    ['When', 'Sum'],
    [{ t: 'n', v: 46085, z: 'm/d/yy' }, 2.5],
  ];
  for (const bookType of ['xlsb', 'xls', 'ods'] as const) {
    const bytes = write(utils.book_new(utils.aoa_to_sheet(rows), 'Q1'), { type: 'buffer', bookType });
    expect((await sheetGrid(bytes)).rows[1], bookType).toEqual(['2026-03-04', 2.5]);
  }
});

test('a sheet is read in each of the ways in which programs write it', async () => {
  const bytes = await xlsxOf(
    {
      Empty: '<sheetData><row r="1"><c r="A1" s="1"/></row></sheetData>',
      Data: `<x:sheetData>
        <x:row r="2"><x:c t="s"><x:v>0</x:v></x:c><x:c t="inlineStr"><x:is><x:t><![CDATA[a&b]]></x:t></x:is></x:c></x:row>
        <!-- <c r="A1"><v>9</v></c> --><row><c r="A4" s="1"><v>0</v></c><c r="B4" t="d"><v>2026-03-04T12:00:00</v></c></row>
        <row><c r="A5"><f t="shared" si="0">1+1</f><v/></c><c r="B5"><f t="shared" si="0"/></c></row>
        <row><c r="A6" t="str"><f>""</f><v></v></c><c r="B6" t="s"><v>1</v></c></row></x:sheetData>`,
    },
    {
      styles: '<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs>',
      sharedStrings:
        '<si><r><t>東</t></r><r><t>京</t></r><rPh><t>トウキョウ</t></rPh></si><si><t>&#128512;_x000D_\n_x005F_x0041_</t></si>',
    },
    '<workbookPr date1904="1"/>',
  );
  const { rows, sheet, notes } = await sheetGrid(bytes);
  expect({ sheet, notes }).toEqual({ sheet: 'Data', notes: [expect.stringContaining('2 formulas')] });
  expect(rows).toEqual([
    [],
    ['東京', 'a&b'],
    [],
    ['1904-01-01', '2026-03-04 12:00:00'],
    [undefined, undefined],
    ['', '😀\n_x0041_'],
  ]);
  expect(await textOf(bytes)).toContain('| =1+1 | =(filled from A5) |');
});

test('a damaged sheet is named, and no part of it is added up', async () => {
  const row = '<row><c><v>1</v></c></row>';
  const faults = [
    '<row><c><v>2',
    '<row><c r="A9999999"><v>2</v></c></row>',
    '<row><c t="s"><v>0</v></c></row>',
  ];
  for (const fault of faults) {
    const bytes = await xlsxOf({ Bad: `<sheetData>${row}${fault}</sheetData>`, Good: row });
    expect((await readDocument(bytes, 'a.xlsx')).unread, fault).toEqual(['the sheet Bad (damaged)']);
    await expect(sheetGrid(bytes), fault).rejects.toThrow();
  }
});

test('a large sheet is read whole, and only as far as its stated size', async () => {
  const rows = Array.from({ length: 12_000 }, (_, at) => ['é東😀', at]);
  const xml = rows.map(
    ([text], at) =>
      `<row r="${at + 1}"><c r="A${at + 1}" t="str"><v>${text}</v></c><c r="B${at + 1}">${at % 3 ? '' : '<f>1</f>'}<v>${at}</v></c></row>`,
  );
  const bytes = await xlsxOf({ Long: xml.join('') });
  expect((await sheetGrid(bytes)).rows.join('\n') === rows.join('\n')).toBe(true);
  bytes.writeUInt32LE(2 ** 20, bytes.lastIndexOf('PK\x01\x02') + 24);
  await expect(sheetGrid(bytes)).rejects.toThrow('larger than');
});
