import { fail } from '../../domain/problem';
import { looksOf } from '../paths';
import { endsOf, joinLines, keepLineEnds, usualEnd, withPlainEnds } from './line-ends';

const MAX_QUOTED_CHARS = 1500;

function refuse(message: string): never {
  return fail('skill_failed', message);
}

/** Line ends match whatever their kind. The rest of the text stays exactly as it is. `path` is its name in errors. */
export function replaceOnce(text: string, oldText: string, newText: string, path: string): string {
  const [plain, wanted] = [withPlainEnds(text), withPlainEnds(oldText)];
  if (!wanted) refuse('old_text is empty. Give the text to replace, or use write_file.');
  const at = plain.indexOf(wanted);
  if (at < 0) refuse(`old_text is not in ${path}. ${nearest(plain, wanted)}`);
  if (plain.includes(wanted, at + 1))
    refuse(`old_text is in ${path} more than once. Add the lines around it, so that it matches once.`);
  if (wanted === withPlainEnds(newText))
    refuse('old_text and new_text are the same, so nothing would change.');

  const ends = endsOf(text);
  const inText = (offset: number): number =>
    offset + ends.slice(0, endsOf(plain.slice(0, offset)).length).filter((end) => end === '\r\n').length;
  const [from, to] = [inText(at), inText(at + wanted.length)];
  const replacement = keepLineEnds(text.slice(from, to), newText, usualEnd(text) ?? '\n');
  return joinLines([text.slice(0, from), replacement, text.slice(to)]);
}

/** Most misses get the spacing, a quote or a later line wrong, and the file's real lines let the model mend that. */
function nearest(text: string, oldText: string): string {
  const squeeze = (line: string): string => looksOf(line).replaceAll(' ', '');
  const wanted = oldText.trim().split('\n');
  const first = squeeze(wanted[0] ?? '');
  const lines = text.split('\n');
  const at = first ? lines.findIndex((line) => squeeze(line).includes(first)) : -1;
  if (at < 0) return 'Read the file, and copy the text exactly.';
  const quoted = lines.slice(at, at + wanted.length).join('\n');
  return `Copy it exactly. From line ${at + 1}, the file has:\n${quoted.slice(0, MAX_QUOTED_CHARS)}`;
}
