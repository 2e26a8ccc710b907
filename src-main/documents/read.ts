// The one way from a file's bytes to its text. Each reader, with its libraries, is loaded at its first use.
//
// It runs in the skill host, so a slow document blocks no agent and can be ended. Word files and slides are read from
// their own XML, since converters drop headers, equations and the numbers of clauses.
import {
  type Content,
  type Document,
  type Format,
  type ReadOptions,
  Unreadable,
  readingError,
} from './document';
import { formatOf, formatOfType, formatShownBy, formatToSaveAs } from './formats';

const MAX_NESTED_EMAILS = 3;

async function contentOf(
  format: Format,
  bytes: Buffer,
  options: ReadOptions,
  depth: number,
): Promise<Content> {
  switch (format) {
    case 'pdf':
      return (await import('./readers/pdf/pdf')).readPdf(bytes, options);
    case 'docx':
      return (await import('./readers/office/docx')).readDocx(bytes);
    case 'pptx':
      return (await import('./readers/office/pptx')).readPptx(bytes);
    case 'xlsx':
      return (await import('./readers/sheets/text')).readXlsx(bytes);
    case 'picture':
      return (await import('./readers/picture')).readPicture(bytes, options);
    case 'email':
      if (depth >= MAX_NESTED_EMAILS) throw new Unreadable('is nested too deep in other e-mails.');
      return (await import('./readers/email')).readEmail(bytes, (inner, name) =>
        read(inner, name, { ...options, contentType: undefined }, depth + 1),
      );
    default:
      return (await import('./readers/text')).readText(format, bytes, options.contentType);
  }
}

async function read(bytes: Buffer, name: string, options: ReadOptions, depth: number): Promise<Document> {
  const { contentType, signal } = options;
  const format =
    formatShownBy(bytes) ?? (contentType === undefined ? formatOf(name) : formatOfType(contentType));
  try {
    const { sections, unread, notes = [] } = await contentOf(format, bytes, options, depth);
    return { format, sections: sections.filter(({ text }) => text.trim()), unread, notes };
  } catch (cause) {
    signal?.throwIfAborted();
    const saveAs = format === 'text' && formatToSaveAs(name);
    if (saveAs)
      throw new Error(`${name} is in a format that cannot be read. Save it as ${saveAs}.`, { cause });
    throw readingError(name, format.toUpperCase(), cause);
  }
}

/** Throws, with the name and the cause, where a file is locked, damaged, too large or of no known format. */
export const readDocument = (bytes: Uint8Array, name: string, options: ReadOptions = {}): Promise<Document> =>
  read(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength), name, options, 0);
