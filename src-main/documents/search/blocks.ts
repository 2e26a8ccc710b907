// A document as blocks: the smallest pieces that can be quoted alone.
import { extname } from 'node:path';
import { withPlainEnds } from '../../workspace/text/line-ends';
import { joinSections, placeMarkedBy } from '../as-text';
import { formatOf } from '../formats';
import { readDocument } from '../read';
import { frontMatter } from '../readers/markdown';

/** The first and last line, counted from 1. */
export type Lines = [first: number, last: number];

export interface Block {
  kind: 'text' | 'item' | 'row' | 'code';
  lines: Lines;
  text: string;
  /** The headings above it, outermost first. */
  headings: string[];
  /** The line of the nearest heading, or 0. Blocks of one section share it. */
  section: number;
  /** Its page, slide or sheet, in words. */
  mark?: string;
  /** For a table's row: the lines that name the columns. */
  header?: Lines;
}

export interface BlockText {
  /** `extracted`: the lines are those of the text that was taken out of a PDF, an Office file or the like. */
  format: 'markdown' | 'plain' | 'extracted';
  lines: string[];
  blocks: Block[];
  /** What the file holds and the lines do not. */
  unread: string[];
}

/** Longer runs of text are split at the end of a line. */
const BLOCK_CHARS = 900;
const PLAIN = ['.txt', '.text', '.rst', '.adoc', '.org', '.tex'];

const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/;
const HEADING = /^ {0,3}(#{1,6})\s+(\S.*)$/;
const UNDERLINE = /^(={3,}|-{3,})\s*$/;
export const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/;
const ITEM = /^ {0,1}([-*+]|\d{1,9}[.)])\s/;

/** Whether it is a document, as opposed to code, data or a picture. */
export const isSearched = (path: string): boolean =>
  !['text', 'picture'].includes(formatOf(path)) || PLAIN.includes(extname(path).toLowerCase());

/** Plain text has paragraphs, lists and underlined headings. Markdown also has `#` headings, tables and code. */
export function blocksOf(lines: string[], format: BlockText['format']): Block[] {
  const markdown = format !== 'plain';
  const blocks: Block[] = [];
  const headingPath: string[] = [];
  let section = 0;
  let open: Block | undefined;
  let fence: string | undefined;
  let header: Lines | undefined;
  let place: string | undefined;

  function begin(kind: Block['kind'], at: number, text: string): Block {
    blocks.push({
      kind,
      lines: [at, at],
      text,
      headings: headingPath.filter(Boolean),
      section,
      header,
      mark: place,
    });
    return blocks.at(-1) as Block;
  }
  function extend(block: Block, at: number, text: string): void {
    block.lines[1] = at;
    block.text += `\n${text}`;
  }
  function enter(level: number, title: string, at: number): void {
    headingPath.length = level - 1;
    headingPath.push(title.replace(/\s#+\s*$/, '').trim());
    [section, open, header] = [at, undefined, undefined];
  }

  for (let index = format === 'markdown' ? frontMatter(lines) : 0; index < lines.length; index++) {
    const [line = '', next = ''] = [lines[index], lines[index + 1]];
    const at = index + 1;
    const mark = markdown ? FENCE.exec(line)?.[1] : undefined;
    const heading = markdown ? HEADING.exec(line) : null;
    const newPlace = format === 'extracted' ? placeMarkedBy(line) : undefined;
    if (newPlace) {
      [place, section, headingPath.length] = [newPlace, at, 0];
      open = header = fence = undefined;
    } else if (open && fence) {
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
    } else if (format !== 'extracted' && !open && UNDERLINE.test(next) && !ITEM.test(line)) {
      enter(next.startsWith('=') ? 1 : 2, line, at);
      index++;
    } else if (ITEM.test(line)) open = begin('item', at, line);
    else if (open && open.text.length + line.length < BLOCK_CHARS) extend(open, at, line);
    else open = begin('text', at, line);
  }
  return blocks;
}

/** Each line of a CSV file is a row, under the first line that has several cells. */
function rowsOf(lines: string[]): Block[] {
  const first = lines.findIndex((line) => line.split(/[,;\t|]/).filter(Boolean).length > 1) + 1;
  const header: Lines = [first, first];
  return lines.flatMap((text, index): Block[] => {
    const at = index + 1;
    if (at === first || text.trim() === '') return [];
    const row = first > 0 && at > first && ({ kind: 'row', header } as const);
    return [{ kind: 'text', lines: [at, at], text, headings: [], section: 0, ...row }];
  });
}

/** The lines are those that `read_document` numbers. Throws as `readDocument` does. */
export async function readBlocks(bytes: Uint8Array, path: string, signal?: AbortSignal): Promise<BlockText> {
  const { format, sections, unread } = await readDocument(bytes, path, { ocr: false, signal });
  if (format === 'text' || format === 'markdown' || format === 'csv') {
    // Its tables are large, and a question on an unchanged folder reads no file.
    const { decodeText } = await import('../../workspace/text/encoding');
    const lines = withPlainEnds(decodeText(Buffer.from(bytes)).text).split('\n');
    const own = format === 'markdown' ? format : 'plain';
    return { format: own, lines, blocks: format === 'csv' ? rowsOf(lines) : blocksOf(lines, own), unread };
  }
  const lines = joinSections(sections).split('\n');
  const blocks = blocksOf(lines, 'extracted');
  if (sections[0]?.place.page === 1) for (const block of blocks) block.mark ??= 'page 1';
  return { format: 'extracted', lines, blocks, unread };
}
