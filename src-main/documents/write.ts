// The files that are made from a text: Word from Markdown, and a sheet from CSV.
import { extname } from 'node:path';
import { fail } from '../domain/problem';
import { formatOf } from './formats';

/** Gives the bytes of a picture that the text names. */
export type LoadPicture = (path: string) => Promise<Buffer>;

/** XML cannot hold these, and Word would refuse the file. */
const UNWRITABLE = /[^\P{Cc}\t\n\r]|[\p{Cs}\uFFFE\uFFFF]/gu;
const EPOCH = new Date(Date.UTC(2000, 0));

const TIMES = /<dcterms:(created|modified)\b.*?<\/dcterms:\1>/g;
const RANDOM_ID = /(?<=\b[iI]d=")rId[\w-]{21}(?=")/g;

/** Without times and random ids, one text always gives the same bytes, so a write that is made again changes nothing. */
async function repeatable(bytes: Buffer): Promise<Buffer> {
  const zip = await (await import('jszip')).default.loadAsync(bytes);
  const ids = new Map<string, string>();
  const numbered = (id: string): string => ids.set(id, ids.get(id) ?? `rIdLink${ids.size}`).get(id)!;
  for (const file of zip.file(/\.(xml|rels)$/)) {
    const xml = String(await file.async('nodebuffer'))
      .replace(TIMES, '')
      .replace(RANDOM_ID, numbered);
    // Given a string, the library encodes it in pieces, and garbles an emoji that lies across two.
    zip.file(file.name, Buffer.from(xml), { createFolders: false });
  }
  zip.forEach((_, file) => void (file.date = EPOCH));
  return zip.generateAsync({ type: 'nodebuffer', compression: 'DEFLATE' });
}

/** Undefined for a file that holds its text as it is. `kind` says what is made, as in "a Word file". */
export async function documentFrom(
  path: string,
  given: string,
  load: LoadPicture,
): Promise<{ kind: string; bytes: Buffer } | undefined> {
  const ending = extname(path).toLowerCase();
  if (!/^\.(doc|odt|ppt|odp)$/.test(ending) && !['pdf', 'docx', 'xlsx', 'pptx'].includes(formatOf(path)))
    return undefined;
  const text = given
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replace(UNWRITABLE, '');
  if (ending === '.docx')
    return {
      kind: 'a Word file',
      bytes: await repeatable(await (await import('./writers/docx')).docxFrom(text, load)),
    };
  if (ending === '.xlsx')
    return {
      kind: 'an Excel sheet',
      bytes: await repeatable((await import('./writers/xlsx')).xlsxFrom(text)),
    };
  return fail(
    'bad_input',
    `${path} was not written, since a ${ending} file cannot be made. Write Markdown to a .docx file, or CSV to an .xlsx file.`,
  );
}
