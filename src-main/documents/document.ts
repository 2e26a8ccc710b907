// What every reader gives.
import { toProblem } from '../domain/problem';

export type Format =
  | 'pdf'
  | 'docx'
  | 'xlsx'
  | 'pptx'
  | 'html'
  | 'csv'
  | 'markdown'
  | 'email'
  | 'picture'
  | 'text';

/** Where a section is, as a person would look for it. Numbers count from 1. */
export interface Place {
  page?: number;
  sheet?: string;
  slide?: number;
  /** The headings above the text, outermost first. For a slide, its title. */
  headings?: string[];
  /** Where the text is the file's own: the line on which it begins. */
  line?: number;
}

export interface Section {
  /** Headings, lists and tables are written as in Markdown. */
  text: string;
  place: Place;
}

export interface Content {
  sections: Section[];
  /** What the file holds and the sections do not, each as a phrase such as "2 pictures". */
  unread: string[];
  /** Sentences on how it was read, such as by OCR. */
  notes?: string[];
}

export interface Document extends Required<Content> {
  format: Format;
}

export interface ReadOptions {
  /** A download's Content-Type. It stands in for the name's ending, and its charset counts. */
  contentType?: string;
  /** With false, scans and pictures are named as unread. OCR takes seconds for each page. */
  ocr?: boolean;
  signal?: AbortSignal;
}

/** The message says all, and follows the file's name. Any other error of a reader means a damaged file. */
export class Unreadable extends Error {}

/** What a reader threw, as an error that names the file. `kind` is what it was read as, such as "PDF". */
export function readingError(name: string, kind: string, cause: unknown): Error {
  const lead = cause instanceof Unreadable ? '' : `cannot be read as ${kind}, and may be damaged: `;
  return new Error(`${name} ${lead}${toProblem(cause).message}`, { cause });
}

export const LOCKED = 'is locked with a password. Save a copy without one.';

export const counted = (count: number, noun: string): string[] =>
  count > 0 ? [`${count} ${noun}${count > 1 ? 's' : ''}`] : [];

/** Such as "pages 1-3, 7". The numbers are in order. */
export function pagesInWords(pages: number[]): string {
  const runs: number[][] = [];
  for (const page of pages)
    if (runs.at(-1)?.at(-1) === page - 1) runs.at(-1)?.splice(1, 1, page);
    else runs.push([page]);
  return `page${pages.length > 1 ? 's' : ''} ${runs.map((run) => run.join('-')).join(', ')}`;
}
