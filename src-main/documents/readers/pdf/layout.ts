// A page's pieces of text as lines, paragraphs and tables. They stay in the order in which the page draws them, which
// keeps columns of prose apart.
import { tableText } from '../table';

/** `x` runs along the text, and `y` up from it. */
export interface Piece {
  text: string;
  x: number;
  y: number;
  width: number;
  size: number;
  rtl?: boolean;
}

interface Span {
  text: string;
  from: number;
  to: number;
}

interface Line {
  y: number;
  size: number;
  pieces: Piece[];
}

/** Distances, in heights of the type. */
const GAP = { word: 0.12, cell: 0.9, sameLine: 0.6, raised: 0.2, paragraph: 1.7, table: 4 };
const LIST_MARK = /^([^\p{L}\p{N}#%]|\(?([\d.]{1,6}|[a-z]|[ivx]{2,4})[.)])$/iu;

function linesOf(pieces: Piece[]): Line[] {
  const lines: Line[] = [];
  for (const piece of pieces) {
    const isLevel = ({ y, size }: Line): boolean =>
      Math.abs(y - piece.y) < Math.max(size, piece.size) * GAP.sameLine;
    // After a cell of several lines, the next cell begins further up again.
    const earlier = lines
      .slice(-4)
      .find((one) => isLevel(one) && one.pieces.every(({ x, width }) => x + width < piece.x));
    const line = lines.slice(-1).find(isLevel) ?? earlier;
    if (!line) lines.push({ y: piece.y, size: piece.size, pieces: [piece] });
    else {
      line.pieces.push(piece);
      if (piece.size > line.size) Object.assign(line, { y: piece.y, size: piece.size });
    }
  }
  return lines;
}

/** Pieces stand from left to right. Each run of right-to-left text is read from its other end. */
function inReadingOrder(pieces: Pick<Piece, 'text' | 'rtl'>[]): string {
  const isRtl = pieces.reduce((sum, { rtl, text }) => sum + (rtl ? 1 : -1) * text.trim().length, 0) > 0;
  // A space or a sign has no direction of its own, and turns only between two pieces that do.
  const kinds = pieces.map(({ rtl, text }) =>
    !rtl && !/[\p{L}\p{N}]/u.test(text) ? '-' : Boolean(rtl) === isRtl ? 'w' : 'a',
  );
  const texts = pieces.map(({ text }) => text);
  for (const { 0: run, index } of kinds.join('').matchAll(/a(?:-*a)*/g))
    texts.splice(index, run.length, ...texts.slice(index, index + run.length).reverse());
  return (isRtl ? texts.reverse() : texts).join('').replace(/\s+/g, ' ').trim();
}

function spansOf({ pieces, y, size }: Line): Span[] {
  const spans: (Omit<Span, 'text'> & { parts: Pick<Piece, 'text' | 'rtl'>[] })[] = [];
  let previous: Piece | undefined;
  for (const piece of pieces.toSorted((a, b) => a.x - b.x)) {
    // Some programs make type bold by printing it twice.
    if (previous?.text === piece.text && piece.x - previous.x < piece.width * 0.2) continue;
    previous = piece;
    const isRaised = piece.size < size * 0.85 && piece.y - y > size * GAP.raised;
    const part = isRaised ? { text: `^(${piece.text.trim()})` } : piece;
    const last = spans.at(-1);
    const gap = last ? (piece.x - last.to) / size : Infinity;
    const followsMark =
      spans.length === 1 && gap < 2.5 && last?.parts.length === 1 && LIST_MARK.test(last.parts[0]!.text);
    if (last && (gap < GAP.cell || followsMark)) {
      last.parts.push(...(gap > GAP.word ? [{ text: ' ' }] : []), part);
      last.to = Math.max(last.to, piece.x + piece.width);
    } else spans.push({ parts: [part], from: piece.x, to: piece.x + piece.width });
  }
  return spans.map(({ parts, from, to }) => ({ text: inReadingOrder(parts), from, to }));
}

const overlap = (a: Omit<Span, 'text'>, b: Omit<Span, 'text'>): number =>
  Math.min(a.to, b.to) - Math.max(a.from, b.from);

/** The fullest rows say where the columns are, so that an empty cell moves no other. */
function gridOf(rows: Span[][]): string[][] {
  const columns: Omit<Span, 'text'>[] = [];
  for (const span of rows.toSorted((a, b) => b.length - a.length).flat()) {
    const [column, other] = columns.filter((one) => overlap(one, span) > 0);
    if (!column) columns.push({ ...span });
    else if (!other)
      Object.assign(column, { from: Math.min(column.from, span.from), to: Math.max(column.to, span.to) });
  }
  columns.sort((a, b) => a.from - b.from);
  // A heading at the left of its column does not overlap the numbers at the right.
  const width = Math.max(...rows.map((row) => row.length));
  const fullest = rows.filter((row) => row.length === width);
  const slots =
    columns.length > width && fullest.length > 1
      ? Array.from({ length: width }, (_, at) => ({
          from: Math.min(...fullest.map((row) => row[at]!.from)),
          to: Math.max(...fullest.map((row) => row[at]!.to)),
        }))
      : columns;
  return rows.map((row) => {
    const cells: string[] = [];
    for (const span of row) {
      const overlaps = slots.map((slot) => overlap(slot, span));
      const first = overlaps.findIndex((amount) => amount > 0);
      cells[Math.max(first < 0 ? overlaps.indexOf(Math.max(...overlaps)) : first, cells.length)] = span.text;
    }
    return cells;
  });
}

export function pageText(pieces: Piece[]): string {
  const lines = linesOf(pieces.filter(({ text }) => text.trim())).map((line) => ({
    ...line,
    spans: spansOf(line),
  }));
  const gapAbove = (at: number): number => Math.abs(lines[at - 1]!.y - lines[at]!.y) / lines[at]!.size;
  const isRow = (at: number): boolean => (lines[at]?.spans.length ?? 0) > 1 && gapAbove(at) < GAP.table;
  let text = '';
  for (let at = 0, end = 1; at < lines.length; at = end++) {
    const { spans } = lines[at]!;
    // One short line between two rows is the rest of a cell.
    const isRest = (): boolean =>
      isRow(end + 1) &&
      gapAbove(end) < GAP.paragraph &&
      spans.filter((span) => overlap(span, lines[end]!.spans[0]!) > 0).length < 2;
    while (spans.length > 1 && (isRow(end) || isRest())) end += 1;
    if (end - at > 1) text += `\n\n${tableText(gridOf(lines.slice(at, end).map((line) => line.spans)))}\n`;
    else
      text += `${at > 0 && gapAbove(at) > GAP.paragraph ? '\n\n' : '\n'}${spans.map((span) => span.text).join('   ')}`;
  }
  return text.replace(/\n{3,}/g, '\n\n').trim();
}
