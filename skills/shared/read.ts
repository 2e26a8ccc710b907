import type { Context, Workspace } from 'muster/skill';
import { joinSections, remarksOn } from '../../src-main/documents/as-text';
import type { Document } from '../../src-main/documents/document';
import { formatOf, formatToSaveAs, needsReader } from '../../src-main/documents/formats';
import { readDocument } from '../../src-main/documents/read';
import { listed } from './text';

export function isDocument(path: string): boolean {
  const format = formatOf(path);
  return needsReader(format) && format !== 'picture';
}

export interface Readable {
  /** As the workspace spells it. */
  path: string;
  text: string;
  /** The text was taken out of a document, and is not the file's own. */
  converted: boolean;
  /** What was not read, and what OCR read. */
  remarks: string[];
  /** About its encoding. */
  doubt?: string;
}

interface Options {
  /** HTML is read as it is written. */
  keepsTags?: boolean;
  ocr?: boolean;
  signal?: AbortSignal;
}

/** A long document is asked for page by page, and OCR takes seconds. */
let last: { key: string; document: Document } | undefined;

async function readConverted(
  workspace: Workspace,
  given: string,
  maxMib: number,
  { ocr = false, signal }: Options,
): Promise<Readable> {
  const { path, version, bytes } = await workspace.readBytes(given, { maxMib });
  const key = JSON.stringify([path, version, ocr]);
  const document = last?.key === key ? last.document : await readDocument(bytes, path, { ocr, signal });
  last = { key, document };
  return { path, text: joinSections(document.sections), converted: true, remarks: remarksOn(document) };
}

/** The text of any file that has one. Markdown and CSV stay as they are, so that they can be written back. */
export async function readText(
  workspace: Workspace,
  given: string,
  maxMib: number,
  options: Options = {},
): Promise<Readable> {
  const format = formatOf(given);
  if (needsReader(format) || (format === 'html' && !options.keepsTags))
    return readConverted(workspace, given, maxMib, options);
  try {
    const { path, text, doubt } = await workspace.read(given, { maxMib });
    return { path, text, converted: false, remarks: [], doubt };
  } catch (error) {
    // It may be a newer format under an old name. If not, the reader says what to save it as.
    if (formatToSaveAs(given)) return readConverted(workspace, given, maxMib, options);
    throw error;
  }
}

/** Tells the user, and gives the lines that tell the model. They stand first, where no cut takes them. */
export async function remarked(context: Context, name: string, remarks: string[]): Promise<string> {
  if (remarks.length === 0) return '';
  await context.warn(`${name}: ${remarks.join(' ')}`);
  return `[${remarks.join(' ')}]\n`;
}

export const isWithheld = (error: unknown): boolean => Object(error).code === 'withheld';

const MAX_NAMED = 10;

export const someOf = (names: string[]): string => listed(names.toSorted(), MAX_NAMED);

/** A line to end a result with, or nothing. */
export function leftOutNote(paths: string[]): string {
  return paths.length > 0 ? `\n[Left out, because the user keeps them private: ${someOf(paths)}.]` : '';
}
