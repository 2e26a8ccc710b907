import { distance } from 'fastest-levenshtein';
import { fail } from '../../domain/problem';
import { someOf } from '../../domain/words/figures';
import { looksOf } from '../paths';
import { endsOf, joinLines, keepLineEnds, usualEnd, withPlainEnds } from './line-ends';
import { type Replacement, looseMatches } from './loose-match';

const MAX_QUOTED_CHARS = 1500;
const MOST_PLACES = 6;
/** The nearest place is judged by this much of the old text, and must have this share of it. */
const COMPARED = { lines: 8, chars: 120, leastShare: 0.5 };

function refuse(message: string): never {
  return fail('skill_failed', message);
}

/** Where the text is exactly, or else where it is but for white space. There must be one such place. */
function replacementIn(text: string, oldText: string, newText: string, path: string): Replacement {
  const exact: number[] = [];
  for (let at = -1; exact.length < MOST_PLACES && (at = text.indexOf(oldText, at + 1)) >= 0;) exact.push(at);
  const loose = exact.length > 0 ? [] : looseMatches(text, oldText, MOST_PLACES);
  const starts = [...exact, ...loose.map(({ from }) => from)];
  const [from] = starts;
  if (from === undefined) refuse(`old_text is not in ${path}. ${nearest(text, oldText)}`);
  if (starts.length > 1) {
    const lines = [...new Set(starts.map((at) => String(text.slice(0, at).split('\n').length)))];
    refuse(
      `old_text is in ${path} more than once, first at line ${someOf(lines, MOST_PLACES)}. ` +
        'Add the lines around it, so that it matches once.',
    );
  }
  if (oldText === newText) refuse('old_text and new_text are the same, so nothing would change.');
  return loose[0]?.replacedBy(newText) ?? { from, to: from + oldText.length, text: newText };
}

/** Line ends match whatever their kind. The rest of the text stays exactly as it is. `path` is its name in errors. */
export function replaceOnce(text: string, oldText: string, newText: string, path: string): string {
  const plain = withPlainEnds(text);
  if (!oldText) refuse('old_text is empty. Give the text to replace, or use write_file.');
  const found = replacementIn(plain, withPlainEnds(oldText), withPlainEnds(newText), path);

  const ends = endsOf(text);
  const inText = (offset: number): number =>
    offset + ends.slice(0, endsOf(plain.slice(0, offset)).length).filter((end) => end === '\r\n').length;
  const [from, to] = [inText(found.from), inText(found.to)];
  const replacement = keepLineEnds(text.slice(from, to), found.text, usualEnd(text) ?? '\n');
  return joinLines([text.slice(0, from), replacement, text.slice(to)]);
}

/** The lines that are most like the old text, from which the model can mend its call. */
function nearest(text: string, oldText: string): string {
  const squeeze = (line: string): string => looksOf(line.slice(0, 2000)).replaceAll(' ', '');
  const written = oldText
    .replace(/^\s*\n/, '')
    .trimEnd()
    .split('\n');
  const hasNumbers = written.every((line) => /^ *\d+(\t|$)/.test(line));
  const wanted = written
    .slice(0, COMPARED.lines)
    .map((line) => squeeze(hasNumbers ? line.replace(/\d+/, '') : line).slice(0, COMPARED.chars));
  const lines = text.split('\n');
  const squeezed = lines.map(squeeze);
  const shared = (one: string, line = ''): number =>
    line.includes(one) ? one.length : Math.max(0, one.length - distance(one, line.slice(0, COMPARED.chars)));
  const scores = lines.map((_, at) => wanted.reduce((sum, one, n) => sum + shared(one, squeezed[at + n]), 0));
  const best = scores.reduce((most, score) => Math.max(most, score));
  if (best === 0 || best < wanted.join('').length * COMPARED.leastShare)
    return 'Read the file, and copy the text exactly.';
  const at = scores.indexOf(best);
  const quoted = lines.slice(at, at + written.length).join('\n');
  const advice = hasNumbers ? 'Copy it without the numbers of its lines.' : 'Copy it exactly.';
  return `${advice} From line ${at + 1}, the file has:\n${quoted.slice(0, MAX_QUOTED_CHARS)}`;
}
