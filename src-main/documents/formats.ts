import { extname } from 'node:path';
import type { Format } from './document';

const ENDINGS: Record<Exclude<Format, 'text'>, string> = {
  pdf: 'pdf',
  docx: 'docx docm dotx',
  xlsx: 'xlsx xlsm xlsb xltx xls ods',
  pptx: 'pptx pptm ppsx',
  html: 'html htm xhtml xhtm shtml xht',
  csv: 'csv tsv',
  markdown: 'md markdown mdx',
  email: 'eml',
  picture: 'png jpg jpeg gif webp bmp tif tiff',
};

const BY_ENDING = new Map<string, Format>(
  Object.entries(ENDINGS).flatMap(([format, endings]) =>
    endings.split(' ').map((ending) => [`.${ending}`, format as Format] as const),
  ),
);

/** Documents that have no reader, and the form in which their own program can save them. */
const SAVE_AS = new Map(
  Object.entries({
    '.doc': 'DOCX',
    '.odt': 'DOCX',
    '.pages': 'DOCX',
    '.ppt': 'PPTX',
    '.odp': 'PPTX',
    '.numbers': 'XLSX',
    '.msg': 'EML or PDF',
    '.heic': 'JPEG',
  }),
);

/** By the name's ending. Any other file is read as text, if it is text. */
export const formatOf = (name: string): Format => BY_ENDING.get(extname(name).toLowerCase()) ?? 'text';

/** Set for a document that has no reader. */
export const formatToSaveAs = (name: string): string | undefined => SAVE_AS.get(extname(name).toLowerCase());

/** Whether a file's bytes mean nothing to a person until a reader has converted them. */
export const needsReader = (format: Format): boolean => !['text', 'markdown', 'csv', 'html'].includes(format);

export const isZip = (bytes: Buffer): boolean => bytes.toString('latin1', 0, 4) === 'PK\x03\x04';

/** What the content shows beyond doubt, whatever the file is called. */
export function formatShownBy(bytes: Buffer): Format | undefined {
  if (/^%PDF-\d/.test(bytes.toString('latin1', 0, 8))) return 'pdf';
  if (!isZip(bytes)) return undefined;
  const parts = { docx: 'word/document', pptx: 'ppt/presentation', xlsx: 'xl/workbook' } as const;
  // The archive's own list of names comes last, after any file that is embedded in it.
  const [last] = Object.entries(parts)
    .map(([format, part]) => ({ format: format as Format, at: bytes.lastIndexOf(part) }))
    .sort((a, b) => b.at - a.at);
  return last && last.at >= 0 ? last.format : undefined;
}

export function formatOfType(contentType: string): Format {
  const [type = ''] = contentType.toLowerCase().split(/[;\s]/);
  if (type.includes('html')) return 'html';
  if (type === 'application/pdf') return 'pdf';
  return type === 'message/rfc822' ? 'email' : 'text';
}
