import { extname } from 'node:path';
import type { Workspace } from 'muster/skill';
import { DOCX, PDF, htmlToText, textOf } from './documents';

const DOCUMENTS: Record<string, string> = { '.pdf': PDF, '.docx': DOCX };
const HTML = /\.(x?html?|shtml|xht)$/i;

export const isDocument = (path: string): boolean => extname(path).toLowerCase() in DOCUMENTS;

export interface Readable {
  /** As the workspace spells it. */
  path: string;
  text: string;
  /** The text was taken out of a PDF, DOCX or HTML file. */
  converted: boolean;
  /** A line to end a result with, where the file's encoding is in doubt. */
  note?: string;
}

/** The text of any file that has one. With `keepsTags`, HTML is read as it is written. */
export async function readText(
  workspace: Workspace,
  given: string,
  maxMib: number,
  keepsTags = false,
): Promise<Readable> {
  const type = DOCUMENTS[extname(given).toLowerCase()];
  if (type) {
    const { path, bytes } = await workspace.readBytes(given, { maxMib });
    return { path, text: await textOf(Buffer.from(bytes), type, given), converted: true };
  }
  const { path, text, encoding, other_encoding } = await workspace.read(given, { maxMib });
  const converted = !keepsTags && HTML.test(path);
  const note =
    other_encoding &&
    `\n[Read as ${encoding}. The file may be ${other_encoding}, with other accented letters. Saving it as UTF-8 settles that.]`;
  return { path, text: converted ? await htmlToText(text) : text, converted, note };
}

export const isWithheld = (error: unknown): boolean => Object(error).code === 'withheld';

const MAX_NAMED = 10;

/** A line to end a result with, or nothing. */
export function leftOutNote(paths: string[]): string {
  if (paths.length === 0) return '';
  const more = paths.length > MAX_NAMED ? `, and ${paths.length - MAX_NAMED} more` : '';
  return `\n[Left out, because the user keeps them private: ${paths.toSorted().slice(0, MAX_NAMED).join(', ')}${more}.]`;
}
