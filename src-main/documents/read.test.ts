import { read, utils, write } from '@e965/xlsx';
import fc from 'fast-check';
import { imageSize } from 'image-size';
import { Jimp } from 'jimp';
import { expect, test } from 'vitest';
import {
  docxOf,
  drawText,
  officeFile,
  pdfOf,
  pictureOf,
  relationships,
} from '../../e2e/kit/samples/documents';
import { joinSections } from './as-text';
import { pictureForModel } from './picture-for-model';
import { readDocument } from './read';
import { pageText } from './readers/pdf/layout';
import { documentFrom } from './write';

const textOf = async (bytes, name) => joinSections((await readDocument(Buffer.from(bytes), name)).sections);
const run = (text, look = '') => `<w:r><w:rPr>${look}</w:rPr><w:t>${text}</w:t></w:r>`;
const paragraph = (text, look = '') => `<w:p><w:pPr>${look}</w:pPr>${run(text)}</w:p>`;
const cell = (text, look = '') => `<w:tc><w:tcPr>${look}</w:tcPr>${paragraph(text)}</w:tc>`;

test('a Word file reads as it looks', async () => {
  const clause = (level) => `<w:numPr><w:ilvl w:val="${level}"/><w:numId w:val="1"/></w:numPr>`;
  const bytes = await docxOf(
    `${paragraph('Terms', '<w:pStyle w:val="Heading1"/>')}${paragraph('Pay', clause(0))}${paragraph('Soon', clause(1))}${paragraph('Deliver', clause(0))}
    <w:p>${run('4', '<w:strike/>')}${run('0', '<w:strike/>')}${run(' m')}${run('2', '<w:vertAlign w:val="superscript"/>')}${run('secret', '<w:vanish/>')}
      <w:r><w:footnoteReference w:id="7"/></w:r><m:oMath><m:f><m:num><m:t>a</m:t></m:num><m:den><m:t>2</m:t></m:den></m:f></m:oMath><w:r><w:object/></w:r></w:p>
    <w:tbl><w:tr>${cell('Where')}${cell('Price', '<w:gridSpan w:val="2"/>')}</w:tr><w:tr>${cell('東京', '<w:vMerge w:val="restart"/>')}${cell('')}${cell('a|b')}</w:tr>
      <w:tr>${cell('', '<w:vMerge/>')}${cell('7')}${cell('9')}</w:tr></w:tbl>`,
    {
      header: paragraph('Draft'),
      footnotes: `<w:footnote w:id="7">${paragraph('Net')}</w:footnote>`,
      numbering: `<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:lvlText w:val="%1."/></w:lvl>
        <w:lvl w:ilvl="1"><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="%1(%2)"/></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>`,
    },
  );
  const { sections, unread } = await readDocument(bytes, 'a.docx');
  expect(sections.map(({ place }) => place.headings)).toEqual([['Page header'], ['Terms'], ['Footnotes']]);
  expect(joinSections(sections).split(/\n+/)).toEqual([
    '[Page header]',
    'Draft',
    '# Terms',
    '1. Pay',
    '  1(a) Soon',
    '2. Deliver',
    '~~40~~ m^(2)[footnote 1](a)/(2)[embedded object]',
    '| Where | Price | Price (merged) |',
    '| --- | --- | --- |',
    '| 東京 |  | a\\|b |',
    '| 東京 (merged) | 7 | 9 |',
    '[Footnotes]',
    '[footnote 1] Net',
  ]);
  expect(unread).toEqual(['1 hidden passage', '1 embedded object']);
});

test("symbols, a chart's dates, a currency's format and a stamped scan read as they are seen", async () => {
  const symbols = `<w:p>${run('5')}${run('m', '<w:rFonts w:ascii="Symbol"/>')}${run('g')}<w:r><w:sym w:font="Symbol" w:char="F0B3"/><w:sym w:font="Wingdings" w:char="F0FE"/><w:sym w:font="Webdings" w:char="F061"/></w:r></w:p>`;
  expect(await textOf(await docxOf(symbols), 'a.docx')).toBe('5μg≥☑[symbol]');

  const cache = (code, value) =>
    `<c:numCache><c:formatCode>${code}</c:formatCode><c:pt idx="0"><c:v>${value}</c:v></c:pt></c:numCache>`;
  const chart = `<c:ser><c:cat>${cache('m/d/yy', 46_023)}</c:cat><c:val>${cache('0%', 0.25)}</c:val></c:ser>`;
  const drawn = await docxOf('<w:p><a:graphicData><c:chart r:id="chart"/></a:graphicData></w:p>', { chart });
  expect(await textOf(drawn, 'a.docx')).toContain('| 2026-01-01 | 25% |');

  const sheet = utils.aoa_to_sheet([[{ t: 'n', v: 1234, z: '#,##0 [$€-407]' }, 1.5]]);
  expect(await textOf(write(utils.book_new(sheet, 'S'), { type: 'buffer' }), 'a.xlsx')).toContain(
    '| 1,234 € | 1.5 |',
  );

  const stamp = drawText(
    'Signed and archived by the records office on 2 January 2026, under the number 1234-5678',
    5,
    20,
  );
  const jpeg = await pictureOf('Harbour Supplies', 'image/jpeg');
  expect(await textOf(pdfOf([`${stamp}q 600 0 0 100 0 400 cm /Scan Do Q`], { jpeg }), 'a.pdf')).toContain(
    'Harbour Supplies',
  );
});

test('a PDF has its pages, tables, fields and scans', async () => {
  const table = [
    ['Item', 'Net', 'Gross'],
    ['Tea', '', '12'],
  ].flatMap((row, r) => row.map((text, c) => drawText(text, 50 + c * 90, 700 - r * 16)));
  const japanese = `BT /J 12 Tf 50 700 Td <${Buffer.from('東京から', 'utf16le').swap16().toString('hex')}> Tj ET`;
  const bytes = pdfOf([table.join(''), japanese, '600 0 0 100 0 600 cm /Scan Do'], {
    annotations: '<</Subtype/Widget/FT/Tx/T(Name)/V(Ann)/Rect[0 0 90 20]>>',
    jpeg: await pictureOf('Harbour Supplies', 'image/jpeg'),
  });
  const { sections, notes } = await readDocument(bytes, 'named wrongly.txt');
  expect(sections).toEqual([
    {
      place: { page: 1 },
      text: '| Item | Net | Gross |\n| --- | --- | --- |\n| Tea |  | 12 |\n\n[Field] Name: Ann',
    },
    { place: { page: 2 }, text: '東京から' },
    { place: { page: 3 }, text: 'Harbour Supplies' },
  ]);
  expect(notes).toEqual([expect.stringMatching(/^OCR.*page 3\.$/)]);
  expect((await readDocument(bytes, 'a.pdf', { ocr: false })).unread).toContain('page 3 (scanned)');
  const glyphs = [...'Hi םולש'].map((text, at) => ({
    text,
    x: at * 5,
    y: 0,
    width: 5,
    size: 10,
    rtl: at > 2,
  }));
  expect(pageText([{ ...glyphs[0], text: 'Well, ', x: -5 }, ...glyphs])).toBe('Well, Hi שלום');
});

test('sheets, slides and e-mails read as they are shown', async () => {
  const sheet = utils.aoa_to_sheet([
    ['Costs'],
    ['When', 'Sum', 'Code'],
    [{ t: 'n', v: 46085, z: 'dd.mm.yyyy' }, { t: 'n', v: 1234.5, z: '#,##0.00 "€"' }, 4006381333931],
    [{ t: 'n', v: 46085, z: 'm/d/yy' }, { t: 'n', v: 0.125, z: '0.0%' }, true],
  ]);
  const workbook = write(utils.book_new(sheet, 'Q1'), { type: 'buffer' });
  const shown =
    '--- sheet Q1 ---\nCosts\n\n| When | Sum | Code |\n| --- | --- | --- |\n| 04.03.2026 | 1,234.50 € | 4006381333931 |\n| 2026-03-04 | 12.5% | TRUE |';
  expect(await textOf(workbook, 'a.xlsx')).toBe(shown);

  const shape = (role, text) =>
    `<p:sp><p:nvSpPr><p:nvPr><p:ph type="${role}"/></p:nvPr></p:nvSpPr><p:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:txBody></p:sp>`;
  const slides = await officeFile('ppt/presentation.xml', {
    'ppt/presentation.xml':
      '<p:presentation><p:sldIdLst><p:sldId r:id="b" id="1"/><p:sldId id="2" r:id="a"/></p:sldIdLst></p:presentation>',
    'ppt/_rels/presentation.xml.rels': relationships(['slide', 'a.xml', 'a'], ['slide', '/ppt/b.xml', 'b']),
    'ppt/a.xml': '<p:sld><p:pic/></p:sld>',
    'ppt/b.xml': `<p:sld>${shape('body', 'Grow')}${shape('title', 'Plan')}</p:sld>`,
    'ppt/_rels/b.xml.rels': relationships(['notesSlide', 'notes.xml']),
    'ppt/notes.xml': `<p:notes>${shape('body', 'Smile')}</p:notes>`,
  });
  expect(await textOf(slides, 'a.pptx')).toBe(
    '--- slide 1 ---\n# Plan\n\nGrow\n\n[Speaker notes]\nSmile\n\n--- slide 2 ---\n[picture]',
  );

  const attachment = (name, bytes) =>
    `Content-Type: application/octet-stream; name="${name}"\nContent-Transfer-Encoding: base64\n\n${bytes.toString('base64')}`;
  const parts = [
    'Content-Type: text/plain; charset=iso-8859-1\nContent-Transfer-Encoding: quoted-printable\n\nCaf=E9',
    attachment('q1.xlsx', workbook),
    attachment('old.doc', Buffer.alloc(9)),
  ];
  const source = `Subject: =?utf-8?B?${Buffer.from('Grüße').toString('base64')}?=\nContent-Type: multipart/mixed; boundary=b\n\n--b\n${parts.join('\n--b\n')}\n--b--\n`;
  const email = await readDocument(Buffer.from(source), 'a.eml');
  expect(joinSections(email.sections)).toBe(`Subject: Grüße\n\nCafé\n\n# Attachment: q1.xlsx\n\n${shown}`);
  expect(email.unread).toEqual([expect.stringMatching(/old\.doc.*Save it as DOCX/)]);
});

test('HTML, CSV and Markdown keep their tables and headings', async () => {
  const html =
    '<dl><dt>Weight<dd>5</dl><p>10<sup>3</sup> <input value=Bo><table><tr><th rowspan=2>a<td>1<tr><td>2</table><p hidden>no';
  expect(await textOf(html, 'a.html')).toBe(
    'Weight\n5\n\n10^(3) [Bo]\n\n| a | 1 |\n| --- | --- |\n| a (merged) | 2 |',
  );
  expect(await textOf('Sales, net\r\nItem;Sum\r\nTea;1,5\r\n;\r\nRice;2,5', 'a.csv')).toBe(
    'Sales, net\n\n| Item | Sum |\n| --- | --- |\n| Tea | 1,5 |\n| Rice | 2,5 |',
  );
  const { sections } = await readDocument(Buffer.from('Top\n===\n```\n# code\n```\n## Inner\ntext'), 'a.md');
  expect(sections.map(({ place }) => place)).toEqual([
    { headings: ['Top'], line: 1 },
    { headings: ['Top', 'Inner'], line: 6 },
  ]);
});

test('a locked, oversized or damaged file is refused with its name and the cause', async () => {
  const key = `<${'ab'.repeat(32)}>`;
  const lockedPdf = pdfOf([''], {
    trailer: `/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O${key}/U${key}>>`,
  });
  await expect(readDocument(lockedPdf, 'a.pdf')).rejects.toThrow('a.pdf is locked');
  await expect(readDocument(Buffer.from('EncryptedPackage', 'utf16le'), 'a.xlsx')).rejects.toThrow(
    'a.xlsx is locked',
  );
  const good = await docxOf(paragraph('Some words'));
  const stating = (size) => {
    const bytes = Buffer.from(good);
    bytes.writeUInt32LE(size, bytes.lastIndexOf('PK\x01\x02') + 24);
    return bytes;
  };
  await expect(readDocument(stating(2 ** 30), 'a.docx')).rejects.toThrow('unpacks to more than 200 MiB');
  await expect(readDocument(stating(1), 'a.docx')).rejects.toThrow('too many bytes');
  await fc.assert(
    fc.asyncProperty(fc.nat(good.length - 1), async (length) => {
      await expect(readDocument(good.subarray(0, length), 'a.docx')).rejects.toThrow(
        /^a\.docx cannot be read as DOCX/,
      );
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('a written file reads back as its text, has the same bytes each time, and has no formula', async () => {
  const picture = await pictureOf('A');
  const made = async (name, text) => (await documentFrom(name, text, async () => picture))!.bytes;
  const markdown =
    '# R & <D>\n\nSee [this](https://example.com/"a)\0 ~~not~~[^n] ![Sales](a.png)\n\n3. c\n4. d\n   - e\n\n| A | B |\n| --- | --- |\n| 1 |\n\n[^n]: Net';
  const word = await made('a.docx', markdown);
  expect((await textOf(word, 'a.docx')).split(/\n+/)).toEqual([
    '# R & <D>',
    'See this ~~not~~[footnote 1] [picture: Sales]',
    '3. c',
    '4. d',
    '  - e',
    '| A | B |',
    '| --- | --- |',
    '| 1 |  |',
    '[Footnotes]',
    '[footnote 1] Net',
  ]);
  expect(await made('a.docx', markdown)).toEqual(word);
  const emoji = `${'😀'.repeat(9000)}a${'😀'.repeat(9000)}`;
  expect((await textOf(await made('a.docx', emoji), 'a.docx')) === emoji).toBe(true);

  const cellsOf = async (csv) =>
    read(await made('a.xlsx', csv), { dense: true }).Sheets.Sheet1['!data'].flat();
  const values = async (csv) => (await cellsOf(csv)).map(({ v }) => v);
  expect(await values('=1+1,007,"1,200.50",12.5%,2026-03-04,2026-02-30,12345678901234567')).toEqual([
    '=1+1',
    '007',
    1200.5,
    0.125,
    46085,
    '2026-02-30',
    '12345678901234567',
  ]);
  expect(await values('a;b\n1.200,5;3')).toEqual(['a', 'b', 1200.5, 3]);
  expect(await values('| a | b |\n|---|--:|\n| x, y | 3 |')).toEqual(['a', 'b', 'x, y', 3]);
  await expect(made('a.xlsx', 'a,b\nx,1\ny,1,200')).rejects.toThrow('Row 3 has more cells');
  await expect(made('a.pdf', 'Text')).rejects.toThrow('cannot be made');
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom('=', '+', '@', '-'),
      fc.stringMatching(/^[A-Z][A-Z\d()!+]{0,9}$/),
      async (sign, rest) => {
        const [{ t, v, f }] = await cellsOf(sign + rest);
        expect([t, v, f]).toEqual(['s', sign + rest, undefined]);
      },
    ),
    { seed: 1, numRuns: 10 },
  );
});

test('a large picture is scaled for a model', async () => {
  const { data } = await pictureForModel(await pictureOf('Large', 'image/png', 3.5));
  expect(imageSize(Buffer.from(data, 'base64'))).toMatchObject({ width: 2000, type: 'jpg' });
});

test('a WebP picture goes to a model as a PNG', async () => {
  const redAndClear = 'UklGRiQAAABXRUJQVlA4TBgAAAAvH8ADEA8Q8x/zHwyBQJK/9AALRPQ/ihc=';
  const { media_type, data } = await pictureForModel(Buffer.from(redAndClear, 'base64'));
  const picture = await Jimp.fromBuffer(Buffer.from(data, 'base64'));
  expect([media_type, picture.getPixelColor(4, 4), picture.getPixelColor(28, 4)]).toEqual([
    'image/png',
    0xff0000ff,
    0,
  ]);
});
