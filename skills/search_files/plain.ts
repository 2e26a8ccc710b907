// A search for plain text, in every format and encoding that can be read.
import { posix } from 'node:path';
import type { Found, Workspace } from 'muster/skill';
import { placeMarkedBy } from '../../src-main/documents/as-text';
import { formatOf, formatToSaveAs } from '../../src-main/documents/formats';
import { isDocument, isWithheld, readText } from '../shared/read';

export const MAX_MIB = 10;
const MARGIN_CHARS = 100;
const FILES_AT_ONCE = 16;
/** From this many files on, ripgrep takes those that are plain text. It knows only Unicode's encodings and forms. */
const MANY_FILES = 500;

function matchesIn(path: string, text: string, wanted: string, most: number): Found['matches'] {
  const matches: Found['matches'] = [];
  let place = '';
  for (const [index, line] of text.normalize().split('\n').entries()) {
    if (isDocument(path) && placeMarkedBy(line)) place = `(${placeMarkedBy(line)}) `;
    const at = line.toLowerCase().indexOf(wanted);
    if (at < 0) continue;
    const excerpt = line.slice(Math.max(0, at - MARGIN_CHARS), at + wanted.length + MARGIN_CHARS);
    if (matches.push({ path, line: index + 1, text: place + excerpt.replace(/\p{Cs}/gu, '').trim() }) > most)
      break;
  }
  return matches;
}

/** `unread` counts the files that are no text, or are too large. `missed` are the documents that were not read whole. */
export async function searchPlain(
  workspace: Workspace,
  query: string,
  path: string,
  most: number,
): Promise<Found & { unread: number; missed: string[] }> {
  const wanted = query.normalize().toLowerCase();
  const { files: all, withheld } = await workspace.list(path);
  const pattern = `(?i)${query.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&')}`;
  const isAscii = /^[ -~]+$/.test(query);
  const quick =
    all.length >= MANY_FILES && isAscii
      ? await workspace.search(pattern, { path, most, ignored: true })
      : undefined;
  const texts = all.filter((file) => formatOf(file) !== 'picture');
  // A build's output must not crowd out its sources.
  const hasRules = !quick && isAscii && all.some((file) => posix.basename(file) === '.gitignore');
  const sources = hasRules ? (await workspace.search(pattern, { path, most })).matches : [];
  const files = quick
    ? texts.filter(isDocument)
    : [...new Set([...sources.map((match) => match.path), ...texts])];
  const found: Found['matches'] = [];
  let unread = all.length - texts.length;
  const missed: string[] = [];
  const search = (file: string): Promise<typeof found> =>
    readText(workspace, file, MAX_MIB, { keepsTags: true }).then(
      ({ text, remarks }) => {
        if (remarks.length > 0) missed.push(text ? `${file} (${remarks.join(' ')})` : file);
        return matchesIn(file, text, wanted, most);
      },
      (error: unknown) => {
        if (isWithheld(error)) withheld.push(file);
        else if (isDocument(file) || formatToSaveAs(file)) missed.push(file);
        else unread += 1;
        return [];
      },
    );
  for (let at = 0; at < files.length && found.length <= most; at += FILES_AT_ONCE)
    found.push(...(await Promise.all(files.slice(at, at + FILES_AT_ONCE).map(search))).flat());
  found.unshift(...(quick?.matches.filter((match) => !isDocument(match.path)) ?? []));
  return {
    matches: found.slice(0, most),
    more: found.length > most || quick?.more === true,
    withheld: [...new Set([...withheld, ...(quick?.withheld ?? [])])],
    unread,
    missed,
  };
}
