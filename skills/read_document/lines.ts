import type { Shown } from 'muster/skill';
import { paginate } from '../shared/text';

/** The lines `first` to `last` with their numbers, as far as they fit in `size` characters. */
export function numberedLines(
  text: string,
  first: number,
  last: number,
  size: number,
): { text: string; part: Shown } {
  const lines = text.replace(/\n$/, '').split('\n');
  if (first > lines.length) throw new Error(`There is no line ${first}. The last is ${lines.length}.`);
  if (last < first) throw new Error(`to_line is ${last}, which is before from_line, ${first}.`);
  const wanted = lines.slice(first - 1, last);
  let room = size;
  const fitting = wanted.findIndex((line, at) => (room -= `${first + at}\t\n`.length + line.length) < 0);
  // One line may be longer than a page, as in a minified file.
  const [shown, isCut] =
    fitting === 0
      ? [paginate(wanted[0] ?? '', size).slice(0, 1), true]
      : [wanted.slice(0, fitting < 0 ? undefined : fitting), false];
  const end = first + shown.length - 1;
  const body = shown.map((line, at) => `${first + at}\t${line}`).join('\n');
  const lost = isCut ? (wanted[0]?.length ?? 0) - (shown[0]?.length ?? 0) : 0;
  const cut = lost > 0 ? `\n[${lost} characters left out] Read such a line by pages.` : '';
  const next = shown.length < wanted.length ? ` For more, call again with from_line ${end + 1}.` : '';
  const lengthOf = (some: string[]): number => some.reduce((sum, line) => sum + line.length + 1, 0);
  const from = lengthOf(lines.slice(0, first - 1));
  return {
    text: `${body}${cut}\n[Lines ${first}-${end} of ${lines.length}.${next}]`,
    part:
      lost > 0 ? 'part' : { from, to: Math.min(text.length, from + lengthOf(shown)), length: text.length },
  };
}
