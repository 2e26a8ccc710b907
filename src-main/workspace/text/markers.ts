// What Muster puts in the place of text that a model was not shown. Written to a file, it would stand for that text.
import { fail } from '../../domain/problem';

const LEFT_OUT = 'It stands for text that you were not shown.';
const MARKERS: [pattern: RegExp, advice: string][] = [
  [
    /^\[(Page |Part |Lines \d+-)\d+ of \d+\.( For more, call again with (page|from_line) \d+\.)?\]$/gm,
    "It is Muster's note, and no part of the file.",
  ],
  [/\[… \d+ characters left out to fit the context\./g, LEFT_OUT],
  [/^\[\d+ characters (left out\]|follow\. To read on)/gm, LEFT_OUT],
  [/\uFFFD/g, 'It stands for a character that could not be read. Write the right one, or an escape.'],
];
const HIDDEN_SECRET: [RegExp, string] = [/\[secret\]/g, 'It stands for a value that is hidden from you.'];

/** A file that holds such text already may keep it. `before` is undefined for a new file. */
export function refuseMarkers(path: string, before: string | undefined, after: string): void {
  for (const [pattern, advice] of before ? [...MARKERS, HIDDEN_SECRET] : MARKERS) {
    const found = after.match(pattern) ?? [];
    if (found.length > (before?.match(pattern)?.length ?? 0))
      fail(
        'conflict',
        `Nothing was written to ${path}, because the new text holds "${found.at(-1)}". ${advice}`,
      );
  }
}
