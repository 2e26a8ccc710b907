// Finds an edit's old text where it differs from the file only in white space, and indents the new text as the file is.
import { diffArrays } from 'diff';
import { indentOf } from '../../domain/files/indent';

const WORD = /[\p{L}\p{M}\p{N}_$]/u;
/** Past this, the lines are not matched up, and each is only indented. */
const MAX_EDITS = 500;

export interface Replacement {
  from: number;
  to: number;
  text: string;
}

/** A line of the old text, and how the file has it. */
interface Pair {
  written: string;
  /** From its first sign to its last. */
  actual: string;
  /** Absent where the file has it in the middle of a line. */
  indent?: string;
}

const isWord = (sign = ''): boolean => WORD.test(sign);

/** The text without white space, but for one space between two words, and where each of its signs was. */
function squeezed(text: string): { signs: string; offsets: number[] } {
  const [pieces, offsets]: [string[], number[]] = [[], []];
  for (const { 0: piece, index } of text.matchAll(/\S+/g)) {
    if (isWord(piece[0]) && isWord(pieces.at(-1)?.at(-1))) {
      pieces.push(' ');
      offsets.push(index - 1);
    }
    pieces.push(piece);
    for (let at = 0; at < piece.length; at++) offsets.push(index + at);
  }
  return { signs: pieces.join(''), offsets };
}

/** The white space before `offset`, if nothing else is on its line before it. */
function indentAt(text: string, offset: number): string | undefined {
  const before = text.slice(text.lastIndexOf('\n', offset) + 1, offset);
  return before === indentOf(before) ? before : undefined;
}

/** The indentation that the file would give a new line. `near` is the old line that it replaces or follows. */
function indentFor(line: string, pairs: Pair[], near: Pair | undefined, step: Step): string {
  const own = indentOf(line);
  const off = (pair: Pair): number => Math.abs(own.length - indentOf(pair.written).length);
  // The first line is often copied without its indentation, so it is asked last.
  const [model] = [...(near ? [near] : []), ...pairs.toReversed()]
    .filter(({ indent }) => indent !== undefined)
    .toSorted((a, b) => off(a) - off(b));
  if (model?.indent === undefined) return own;
  const deeper = Math.round(
    ((own.length - indentOf(model.written).length) * step.actual.length) / step.written,
  );
  return deeper >= 0 ? model.indent + step.actual.charAt(0).repeat(deeper) : model.indent.slice(0, deeper);
}

/** One level of indentation: how many signs it is in the edit, and what it is in the file. */
interface Step {
  written: number;
  actual: string;
}

/** The commonest rise from one line's indentation to the next one's. */
function usualRise(texts: string[]): string | undefined {
  const counts = new Map<string, number>();
  for (const text of texts) {
    const indents = text
      .split('\n')
      .filter((line) => /^\s*[^\s*]/.test(line))
      .map(indentOf);
    for (const [at, indent] of indents.entries()) {
      const rise = indent.slice((indents[at - 1] ?? indent).length);
      if (rise) counts.set(rise, (counts.get(rise) ?? 0) + 1);
    }
  }
  return [...counts].sort(([a, some], [b, more]) => more - some || a.length - b.length)[0]?.[0];
}

/** Where two later lines lie as far apart in the edit as in the file, the edit has the file's own steps. */
function stepOf(text: string, pairs: Pair[], oldText: string, newText: string): Step {
  const known = pairs
    .slice(indentOf(pairs[0]?.written ?? '') ? 0 : 1)
    .filter(({ indent }) => indent !== undefined);
  const isAsInFile = known.length > 0 && known.every(({ written, indent }) => indentOf(written) === indent);
  const actual = usualRise([text]) ?? usualRise([oldText, newText]) ?? ' ';
  return { actual, written: (isAsInFile ? actual : (usualRise([oldText, newText]) ?? actual)).length };
}

/** Lines that the edit leaves as they are stay as the file has them. */
function indented(newText: string, pairs: Pair[], step: Step): string {
  const lines = newText.replace(/^\s*\n|\s+$/g, '').split('\n');
  const old = pairs.map(({ written }) => written);
  const changes = diffArrays(old, lines, { maxEditLength: MAX_EDITS }) ?? [
    { added: true, removed: false, value: lines },
  ];
  let next = 0;
  let replaced: Pair[] = [];
  const placed = changes.flatMap(({ added, removed, value }) => {
    if (added) {
      return value.map((line, at) => {
        const near = replaced[at] ?? pairs[Math.max(0, next - 1)];
        return line.trim() && indentFor(line, pairs, near, step) + line.trimStart();
      });
    }
    const own = pairs.slice(next, (next += value.length));
    replaced = removed ? own : [];
    return removed ? [] : own.map(({ written, actual, indent }) => (indent ?? indentOf(written)) + actual);
  });
  return placed.join('\n');
}

/** The places that fit, at most `most`. Each comes with the function that works out its replacement. */
export function looseMatches(
  text: string,
  oldText: string,
  most: number,
): { from: number; replacedBy(newText: string): Replacement }[] {
  const { signs, offsets } = squeezed(text);
  const wanted = squeezed(oldText).signs;
  const starts: number[] = [];
  for (let at = -1; wanted && starts.length < most && (at = signs.indexOf(wanted, at + 1)) >= 0;) {
    const splitsWord = [at, at + wanted.length].some(
      (edge) => isWord(signs[edge - 1]) && isWord(signs[edge]),
    );
    if (!splitsWord) starts.push(at);
  }

  function replace(start: number, newText: string): Replacement {
    let at = start;
    const pairs = oldText
      .split('\n')
      .filter((line) => line.trim())
      .map((written): Pair => {
        if (signs[at] === ' ') at += 1;
        const first = offsets[at] ?? 0;
        at += squeezed(written).signs.length;
        return {
          written,
          actual: text.slice(first, (offsets[at - 1] ?? 0) + 1),
          indent: indentAt(text, first),
        };
      });
    const lead = pairs[0]?.indent;
    const [from, to] = [(offsets[start] ?? 0) - (lead?.length ?? 0), (offsets[at - 1] ?? 0) + 1];
    const placed = indented(newText, pairs, stepOf(text, pairs, oldText, newText));
    // Whole lines that are taken out leave no empty one.
    const rest = placed === '' && lead !== undefined ? /^[ \t]*\n/.exec(text.slice(to))?.[0] : undefined;
    return { from, to: to + (rest?.length ?? 0), text: lead === undefined ? placed.trimStart() : placed };
  }

  return starts.map((start) => ({
    from: offsets[start] ?? 0,
    replacedBy: (newText) => replace(start, newText),
  }));
}
