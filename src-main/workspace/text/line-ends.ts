// Skills and models see only `\n`. A file keeps the line ends that it has, line by line.
import { diffArrays } from 'diff';

/** Past this, matching the lines takes too long, and they keep their ends by position. */
const MAX_EDITS = 2000;

export function withPlainEnds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

/** The end of each line that has one. */
export function endsOf(text: string): string[] {
  return text.match(/\r\n?|\n/g) ?? [];
}

/** The end that most lines have. */
export function usualEnd(text: string): string | undefined {
  const counts = new Map<string, number>();
  for (const end of endsOf(text)) counts.set(end, (counts.get(end) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/** For each new line, the number of the old line that it is or replaces. */
function originsOf(old: string[], fresh: string[]): (number | undefined)[] {
  const changes = diffArrays(old, fresh, { maxEditLength: MAX_EDITS });
  if (!changes) return fresh.map((_, at) => at);
  let next = 0;
  let replaced: number[] = [];
  return changes.flatMap(({ added, removed, value }) => {
    if (added) return value.map((_, at) => replaced[at]);
    const numbers = value.map(() => next++);
    replaced = removed ? numbers : [];
    return removed ? [] : numbers;
  });
}

/** `after`, in which each line that stays or is replaced has its end from `before`, and each other line has `usual`. */
export function keepLineEnds(before: string, after: string, usual: string): string {
  const ends = endsOf(before);
  const lines = withPlainEnds(after).split('\n');
  if (ends.every((end) => end === usual)) return lines.join(usual);
  const origins = originsOf(withPlainEnds(before).split('\n'), lines);
  return joinLines(
    lines.map((line, at) => (at === lines.length - 1 ? line : line + (ends[origins[at] ?? -1] ?? usual))),
  );
}

/** An empty line that ends in LF would vanish after a line that ends in CR: the two would be read as one end. */
export function joinLines(pieces: string[]): string {
  return pieces
    .filter(Boolean)
    .map((piece, at, all) => (piece.startsWith('\n') && all[at - 1]?.endsWith('\r') ? `\r${piece}` : piece))
    .join('');
}
