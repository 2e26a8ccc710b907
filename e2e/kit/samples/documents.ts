// Documents for tests, made from their parts.
import JSZip from 'jszip';

const OFFICE = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

/** Each relationship has its type as its id, unless it gives another. */
export const relationships = (...targets: [type: string, target: string, id?: string][]): string =>
  `<Relationships>${targets.map(([type, target, id = type]) => `<Relationship Id="${id}" Type="${OFFICE}/${type}" Target="${target}"/>`).join('')}</Relationships>`;

export function officeFile(main: string, parts: Record<string, string | Buffer>): Promise<Buffer> {
  const zip = new JSZip().file('_rels/.rels', relationships(['officeDocument', main]));
  for (const [name, content] of Object.entries(parts)) zip.file(name, Buffer.from(content));
  return zip.generateAsync({ type: 'nodebuffer', compression: 'DEFLATE' });
}

/** `more` are further parts, by their type. */
export const docxOf = (body: string, more: Record<string, string> = {}): Promise<Buffer> =>
  officeFile('word/document.xml', {
    'word/document.xml': `<w:document><w:body>${body}</w:body></w:document>`,
    'word/_rels/document.xml.rels': relationships(
      ...Object.keys(more).map((type): [string, string] => [type, `${type}.xml`]),
    ),
    ...Object.fromEntries(
      Object.entries(more).map(([type, xml]) => [`word/${type}.xml`, `<w:part>${xml}</w:part>`]),
    ),
  });

/** A page is what it draws, with the fonts `/L` and, for Japanese, `/J`. `/Scan` is the JPEG. */
export function pdfOf(
  pages: string[],
  { annotations = '', jpeg = Buffer.alloc(0), trailer = '' } = {},
): Buffer {
  const stream = (keys: string, data: string): string =>
    `<<${keys}/Length ${data.length}>>\nstream\n${data}\nendstream`;
  const japanese = `<</Type/Font/Subtype/Type0/BaseFont/J/Encoding/UniJIS-UCS2-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/J
    /CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>/FontDescriptor<</FontName/J/Flags 6>>>>]>>`;
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, at) => `${4 + at * 2} 0 R`).join(' ')}]/MediaBox[0 0 600 800]
      /Resources<</XObject<</Scan 3 0 R>>/Font<</L<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>/J${japanese}>>>>>>`,
    jpeg.length > 0
      ? stream(
          '/Subtype/Image/Width 600/Height 100/ColorSpace/DeviceRGB/BitsPerComponent 8/Filter/DCTDecode',
          jpeg.toString('latin1'),
        )
      : 'null',
    ...pages.flatMap((drawn, at) => [
      `<</Type/Page/Parent 2 0 R/Contents ${5 + at * 2} 0 R/Annots[${at === 0 ? annotations : ''}]>>`,
      stream('', drawn),
    ]),
  ];
  const body = objects.map((text, at) => `${at + 1} 0 obj\n${text}\nendobj\n`).join('');
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<</Root 1 0 R${trailer}>>\n`, 'latin1');
}

export const drawText = (text: string, x = 50, y = 700): string =>
  `BT /L 12 Tf ${x} ${y} Td (${text}) Tj ET\n`;

/** 600 by 100 pixels, or `scale` times that. */
export async function pictureOf(
  text: string,
  type: 'image/png' | 'image/jpeg' = 'image/png',
  scale = 1,
): Promise<Buffer> {
  const [{ Jimp, loadFont }, { SANS_32_BLACK }] = await Promise.all([import('jimp'), import('jimp/fonts')]);
  const picture = new Jimp({ width: 600 * scale, height: 100 * scale, color: 0xffffffff });
  picture.print({ font: await loadFont(SANS_32_BLACK), x: 20, y: 30, text });
  return picture.getBuffer(type as 'image/png');
}

/** Each part is given without its root element. `more` are those other than sheets, by their type. */
export function xlsxOf(
  sheets: Record<string, string>,
  more: Record<string, string> = {},
  settings = '',
): Promise<Buffer> {
  const names = Object.keys(sheets);
  const list = names.map((name, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="${name}"/>`);
  return officeFile('xl/workbook.xml', {
    'xl/workbook.xml': `<workbook>${settings}<sheets>${list.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relationships(
      ...names.map((name): [string, string, string] => ['worksheet', `${name}.xml`, name]),
      ...Object.keys(more).map((type): [string, string] => [type, `${type}.xml`]),
    ),
    ...Object.fromEntries(
      Object.entries({ ...sheets, ...more }).map(([name, xml]) => [`xl/${name}.xml`, `<part>${xml}</part>`]),
    ),
  });
}
