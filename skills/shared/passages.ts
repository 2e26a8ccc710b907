// A document as passages: the smallest pieces that can be quoted alone.
import { extname } from 'node:path';
import type { Workspace } from 'muster/skill';
import { readText } from './read';

/** The first and last line, counted from 1. */
export type Lines = [first: number, last: number];

export interface Passage {
  kind: 'text' | 'item' | 'row' | 'code';
  lines: Lines;
  text: string;
  /** The headings above it, outermost first. */
  headings: string[];
  /** The line of the nearest heading, or 0. Passages of one section share it. */
  section: number;
  /** For a table's row: the lines that name the columns. */
  header?: Lines;
}

export interface Document {
  /** `extracted`: the lines are those of the text that was taken out of a PDF, DOCX or HTML file. */
  format: 'markdown' | 'plain' | 'extracted';
  lines: string[];
  passages: Passage[];
}

const MAX_MIB = 10;
/** Longer runs of text are split at the end of a line. */
const PASSAGE_CHARS = 900;
const MARKDOWN = ['.md', '.markdown', '.mdx'];
const PLAIN = ['.txt', '.text', '.rst', '.adoc', '.org', '.tex', '.csv', '.tsv'];
const EXTRACTED = ['.pdf', '.docx', '.xlsx', '.pptx', '.eml', '.html', '.htm'];

const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/;
const HEADING = /^ {0,3}(#{1,6})\s+(\S.*)$/;
const UNDERLINE = /^(={3,}|-{3,})\s*$/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/;
const ITEM = /^ {0,1}([-*+]|\d{1,9}[.)])\s/;

export function formatOf(path: string): Document['format'] | undefined {
  const ending = extname(path).toLowerCase();
  if (MARKDOWN.includes(ending)) return 'markdown';
  if (PLAIN.includes(ending)) return 'plain';
  return EXTRACTED.includes(ending) ? 'extracted' : undefined;
}

/** The number of lines that Markdown's front matter takes. */
function frontMatter(lines: string[]): number {
  return lines[0] === '---' ? lines.indexOf('---', 1) + 1 : 0;
}

/** Plain text has paragraphs, lists and underlined headings. Markdown also has `#` headings, tables and code. */
export function passagesOf(lines: string[], markdown: boolean): Passage[] {
  const passages: Passage[] = [];
  const headingPath: string[] = [];
  let section = 0;
  let open: Passage | undefined;
  let fence: string | undefined;
  let header: Lines | undefined;

  function begin(kind: Passage['kind'], at: number, text: string): Passage {
    passages.push({ kind, lines: [at, at], text, headings: headingPath.filter(Boolean), section, header });
    return passages.at(-1) as Passage;
  }
  function extend(passage: Passage, at: number, text: string): void {
    passage.lines[1] = at;
    passage.text += `\n${text}`;
  }
  function enter(level: number, title: string, at: number): void {
    headingPath.length = level - 1;
    headingPath.push(title.replace(/\s#+\s*$/, '').trim());
    [section, open, header] = [at, undefined, undefined];
  }

  for (let index = markdown ? frontMatter(lines) : 0; index < lines.length; index++) {
    const [line = '', next = ''] = [lines[index], lines[index + 1]];
    const at = index + 1;
    const mark = markdown ? FENCE.exec(line)?.[1] : undefined;
    const heading = markdown ? HEADING.exec(line) : null;
    if (open && fence) {
      extend(open, at, line);
      if (mark?.startsWith(fence) && line.trim() === mark) open = fence = undefined;
    } else if (mark) {
      header = undefined;
      [open, fence] = [begin('code', at, line), mark];
    } else if (line.trim() === '') open = header = undefined;
    else if (heading) enter(heading[1]?.length ?? 1, heading[2] ?? '', at);
    else if (header) begin('row', at, line);
    else if (markdown && line.includes('|') && TABLE_RULE.test(next)) {
      [open, header] = [undefined, [at, at + 1]];
      index++;
    } else if (!open && UNDERLINE.test(next) && !ITEM.test(line)) {
      enter(next.startsWith('=') ? 1 : 2, line, at);
      index++;
    } else if (ITEM.test(line)) open = begin('item', at, line);
    else if (open && open.text.length + line.length < PASSAGE_CHARS) extend(open, at, line);
    else open = begin('text', at, line);
  }
  return passages;
}

export async function readDocument(
  workspace: Workspace,
  given: string,
): Promise<Document & { path: string }> {
  const { path, text, converted, remarks } = await readText(workspace, given, MAX_MIB);
  if (!text && remarks.length > 0) throw new Error(`${path} has no text. ${remarks.join(' ')}`);
  const format = converted ? 'extracted' : (formatOf(path) ?? 'plain');
  const lines = text.split('\n');
  return { path, format, lines, passages: passagesOf(lines, format === 'markdown') };
}
