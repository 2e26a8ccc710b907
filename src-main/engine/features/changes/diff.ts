import { sizeInWords } from '../../../domain/words/storage';
import type { ParsedInput } from '../../../protocol/api';
import type { FileDiff, FileVersion } from '../../../protocol/views/changes';
import { hasSecretContent, hasSecretName } from '../../../workspace/guards/secret-files';
import { diffOf } from '../../../workspace/text/diff';
import { decodeText, isText } from '../../../workspace/text/encoding';
import { readContent } from '../../../workspace/versions/contents';
import type { VersionStore } from '../../../workspace/versions/store';

const MAX_BYTES = 2 * 2 ** 20;

const sizeOf = ({ size }: FileVersion): string => (size < 1000 ? `${size} B` : sizeInWords(size));
const modeOf = ({ mode }: FileVersion): string => mode.toString(8);

/** The text to compare, or why there is none. */
function textOf(store: VersionStore, path: string, version: FileVersion | null): string | { why: string } {
  if (!version || version.kind === 'folder') return '';
  if (version.kind === 'link') return `A link to ${version.target}\n`;
  if (version.kind === 'skipped') return { why: 'A folder whose files are not kept' };
  if (version.size > MAX_BYTES) return { why: 'Too large to show' };
  const bytes = readContent(store, version.hash);
  if (!bytes) return { why: 'This version is not kept' };
  if (hasSecretName(path) || hasSecretContent(path, bytes))
    return { why: 'A secret file, whose text is not shown' };
  const decoded = decodeText(bytes);
  return isText(decoded) ? decoded.text : { why: 'Not a text file' };
}

export function diffVersions(
  store: VersionStore,
  { path, before, after }: ParsedInput<'changes.diff'>,
): FileDiff {
  const [old, next] = [textOf(store, path, before), textOf(store, path, after)];
  const notes: string[] = [];
  if (before?.kind === 'file' && after?.kind === 'file' && before.mode !== after.mode)
    notes.push(`The mode changes from ${modeOf(before)} to ${modeOf(after)}.`);
  const noted = (...more: string[]): FileDiff =>
    notes.length + more.length > 0 ? { note: [...more, ...notes].join(' ') } : {};
  if (before?.hash && before.hash === after?.hash) return noted();
  if (typeof old !== 'string' || typeof next !== 'string') {
    const sizes = [before, after].flatMap((version) => (version?.kind === 'file' ? sizeOf(version) : []));
    const why = [old, next].flatMap((text) => (typeof text === 'string' ? [] : text.why))[0];
    return noted(`${why}${sizes.length > 0 ? `: ${sizes.join(' → ')}` : ''}.`);
  }
  if (old === next)
    return noted(old === '' ? 'The file is empty.' : 'The text is the same, in another encoding.');
  return { text: diffOf(path, before ? old : undefined, after ? next : undefined), ...noted() };
}
