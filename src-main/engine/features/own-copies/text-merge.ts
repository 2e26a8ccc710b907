// Merges two changes to one text, line by line. It works on bytes, so encodings and line ends stay as they are.
import { diff3Merge } from 'node-diff3';
import { CONFLICT_MARKERS } from '../../../protocol/frames/own-copy';

/** Between the first line that differs and the last. The time can grow with its square. */
const MAX_LINES = 20_000;

const linesOf = (bytes: Buffer): string[] => bytes.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];

export const countOf = (marker: string, bytes: Buffer | undefined): number =>
  bytes?.includes(marker) ? linesOf(bytes).filter((line) => line.trim() === marker).length : 0;

/** Undefined for what is no such text. Where both changed the same lines, the result has both between markers. */
export function mergeText(
  own: Buffer,
  base: Buffer,
  other: Buffer,
): { bytes: Buffer; isClean: boolean } | undefined {
  if ([own, base, other].some((bytes) => bytes.includes(0))) return undefined;
  const all = [linesOf(own), linesOf(base), linesOf(other)] as const;
  const [lines] = all;
  const shortest = Math.min(...all.map(({ length }) => length));
  let [head, tail] = [0, 0];
  while (head < shortest && all.every((one) => one[head] === lines[head])) head++;
  while (head + tail < shortest && all.every((one) => one.at(-1 - tail) === lines.at(-1 - tail))) tail++;
  if (all.some(({ length }) => length - head - tail > MAX_LINES)) return undefined;
  const middle = (one: string[]): string[] => one.slice(head, one.length - tail);
  const regions = diff3Merge(middle(all[0]), middle(all[1]), middle(all[2]), { excludeFalseConflicts: true });
  const end = own.includes('\r\n') ? '\r\n' : '\n';
  const ended = (text: string): string => (text === '' || text.endsWith('\n') ? text : text + end);
  const merged = regions.map(({ ok, conflict }) =>
    conflict
      ? [
          CONFLICT_MARKERS.own,
          conflict.a.join(''),
          CONFLICT_MARKERS.between,
          conflict.b.join(''),
          CONFLICT_MARKERS.other,
        ]
          .map(ended)
          .join('')
      : ok.join(''),
  );
  const text = [...lines.slice(0, head), ...merged, ...lines.slice(lines.length - tail)].join('');
  return { bytes: Buffer.from(text, 'latin1'), isClean: regions.every(({ ok }) => ok) };
}
