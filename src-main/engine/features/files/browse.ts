// Lists a workspace's folders and reads its files, for the user's own eyes. No link leads out of the workspace.
import { type Dirent, type Stats, existsSync } from 'node:fs';
import { readFile, readdir, stat } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import mime from 'mime';
import { fail, toProblem } from '../../../domain/problem';
import type { ParsedInput } from '../../../protocol/api';
import type { FileContent, FolderListing } from '../../../protocol/commands/files';
import { hasSecretContent, hasSecretName } from '../../../workspace/guards/secret-files';
import { isOwnWorkspace, refuseMistyped } from '../../../workspace/missing';
import { isWithin, realPath, shownPath } from '../../../workspace/paths';
import { decodeText, isText } from '../../../workspace/text/encoding';

const MOST_ENTRIES = 100_000;
const MOST_MIB = 2;
/** Some disks keep times in steps this long, so a newer time does not show that nothing has changed since. */
const TICK_MS = 2000;
const IMAGE = /^image\/(png|jpeg|gif|webp|avif)$/;
const { compare } = new Intl.Collator('en', { numeric: true });

function stampOf({ ino, size, ctimeMs }: Stats): string {
  return `${ino} ${size} ${ctimeMs}${Date.now() - ctimeMs < TICK_MS ? ` ${Date.now()}` : ''}`;
}

async function rootOf(home: string, given: string): Promise<string> {
  if (!isAbsolute(given)) fail('bad_input', `${given} is not a whole path.`);
  const root = await realPath(given);
  if (isWithin(root, home) && !isOwnWorkspace(root, home))
    fail('not_permitted', 'Muster’s data folder cannot be browsed.');
  refuseMistyped(root, home);
  return root;
}

async function locate(home: string, root: string, path: string): Promise<string> {
  const real = await realPath(join(root, path));
  if (!isWithin(real, root)) fail('not_permitted', 'It leads out of the workspace.');
  if (isWithin(home, root) && isWithin(real, home)) fail('not_permitted', 'It is in Muster’s data folder.');
  return real;
}

function explain(error: unknown): string {
  const { code } = error as NodeJS.ErrnoException;
  if (code === 'ENOENT' || code === 'ENOTDIR') return 'It is no longer there.';
  return code === 'EACCES' || code === 'EPERM' ? 'You may not read it.' : toProblem(error).message;
}

async function isFolder(parent: string, entry: Dirent): Promise<boolean> {
  const target = entry.isSymbolicLink() ? await stat(join(parent, entry.name)).catch(() => undefined) : entry;
  return target?.isDirectory() ?? false;
}

async function list(real: string, path: string, known?: string): Promise<FolderListing[]> {
  const stamp = stampOf(await stat(real));
  if (stamp === known) return [];
  const entries = (await readdir(real, { withFileTypes: true })).filter(({ name }) => name !== '.git');
  const listing: FolderListing = { path, stamp, folders: [], files: [] };
  for (const entry of entries.slice(0, MOST_ENTRIES))
    listing[(await isFolder(real, entry)) ? 'folders' : 'files'].push(entry.name);
  listing.folders.sort(compare);
  listing.files.sort(compare);
  if (entries.length > MOST_ENTRIES)
    listing.note = `Only ${MOST_ENTRIES.toLocaleString('en')} entries are shown.`;
  return [listing];
}

export async function listFolders(home: string, input: ParsedInput<'files.list'>): Promise<FolderListing[]> {
  const root = await rootOf(home, input.root);
  const listings = input.folders.map(async ({ path, stamp }): Promise<FolderListing[]> => {
    const without = (note?: string): FolderListing[] =>
      stamp === String(note) ? [] : [{ path, stamp: String(note), folders: [], files: [], note }];
    // The first run makes it.
    if (!existsSync(root)) return without();
    try {
      return await list(await locate(home, root, path), path, stamp);
    } catch (error) {
      return path === ''
        ? fail('bad_input', `${root} cannot be listed. ${explain(error)}`)
        : without(explain(error));
    }
  });
  return (await Promise.all(listings)).flat();
}

async function contentOf(real: string, names: string[], stats: Stats): Promise<Partial<FileContent>> {
  if (!stats.isFile()) return { note: 'It is not a regular file.' };
  if (stats.size > MOST_MIB * 2 ** 20) return { note: `Only files of up to ${MOST_MIB} MiB are shown.` };
  const bytes = await readFile(real);
  if (names.some((name) => hasSecretName(name) || hasSecretContent(name, bytes)))
    return { note: 'It is a secret file, whose text is not shown.' };
  const type = mime.getType(real) ?? '';
  if (IMAGE.test(type)) return { image: `data:${type};base64,${bytes.toString('base64')}` };
  const decoded = decodeText(bytes);
  return isText(decoded) ? { text: decoded.text } : { note: 'It is not a text file.' };
}

export async function readContent(
  home: string,
  input: ParsedInput<'files.read'>,
): Promise<FileContent | null> {
  const root = await rootOf(home, input.root);
  try {
    const real = await locate(home, root, input.path);
    const stats = await stat(real);
    const stamp = stampOf(stats);
    if (stamp === input.stamp) return null;
    return {
      stamp,
      size: stats.size,
      ...(await contentOf(real, [input.path, shownPath(real, root)], stats)),
    };
  } catch (error) {
    return { stamp: '', size: 0, note: explain(error) };
  }
}
