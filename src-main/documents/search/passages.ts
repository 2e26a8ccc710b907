// A document as passages: runs of blocks in one section, of a size that one vector can stand for.
import type { Block, BlockText } from './blocks';

export interface Passage {
  /** Where a person would look: its page, slide or sheet, or else its heading, or else its line. It may be empty. */
  place: string;
  headings: string[];
  /** The line on which `text` begins. Its further lines are the document's next ones. */
  line: number;
  /** For rows that continue a table: the lines that name the columns. */
  columns: string;
  text: string;
}

const PASSAGE_CHARS = 600;
const MOST_COLUMN_CHARS = 600;

/** Tables are padded to line up in an editor. */
export function unpadded(text: string): string {
  return text.replace(/^ *\|.*$/gm, (row) => row.replace(/ {2,}/g, ' ').replace(/-{4,}/g, '---'));
}

export const wholeText = ({ columns, text }: Pick<Passage, 'columns' | 'text'>): string =>
  columns ? `${columns}\n${text}` : text;

/** Cuts after a sentence or a line if one ends in the second half of a piece, and else after a word. */
function piecesOf(text: string): string[] {
  const pieces: string[] = [];
  let from = 0;
  while (text.length - from > PASSAGE_CHARS * 1.5) {
    const half = text.slice(from + PASSAGE_CHARS / 2, from + PASSAGE_CHARS);
    const head = /^[^]*(?:[.!?]\s|[。！？])/.exec(half) ?? /^[^]*\n/.exec(half) ?? /^[^]*\s/.exec(half);
    const to = from + PASSAGE_CHARS / 2 + (head?.[0] ?? half.replace(/[\uD800-\uDBFF]$/, '')).length;
    pieces.push(text.slice(from, to));
    from = to;
  }
  return [...pieces, text.slice(from)];
}

function* groupsOf(blocks: Block[]): Generator<[first: Block, last: Block]> {
  let group: [Block, Block] | undefined;
  let chars = 0;
  for (const block of blocks) {
    const size = unpadded(block.text).length;
    if (group && group[0].section === block.section && chars + size <= PASSAGE_CHARS) {
      group[1] = block;
      chars += size;
      continue;
    }
    if (group) yield group;
    [group, chars] = [[block, block], size];
  }
  if (group) yield group;
}

export function* passagesOf({ format, lines, blocks }: BlockText): Generator<Passage> {
  const textAt = (first: number, last: number): string => unpadded(lines.slice(first - 1, last).join('\n'));
  for (const [{ lines: range, headings, header, mark }, last] of groupsOf(blocks)) {
    const columns = header ? textAt(...header).slice(0, MOST_COLUMN_CHARS) : '';
    let [line] = range;
    for (const piece of piecesOf(textAt(line, last.lines[1]))) {
      const place = mark ?? headings.at(-1) ?? (format === 'extracted' ? '' : `line ${line}`);
      if (piece.trim()) yield { place, headings, line, columns, text: piece.trimEnd() };
      line += piece.split('\n').length - 1;
    }
  }
}
