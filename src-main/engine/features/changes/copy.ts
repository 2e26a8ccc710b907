// Makes the copy of a workspace that a fork or a check works in.
import {
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { byPath } from '../../../domain/files/versions';
import { fail } from '../../../domain/problem';
import { sizeInWords } from '../../../domain/words/storage';
import { freeBytes } from '../../../journal/faults';
import type { FileVersion } from '../../../protocol/views/changes';
import { inCopy, isWithin } from '../../../workspace/paths';
import { foldersAbove } from '../../../workspace/versions/capture';
import { hasContent, readContent, targetOf } from '../../../workspace/versions/contents';
import { copyAround, markOfWholeCopy } from '../../../workspace/versions/layout';
import { type Entry, isScanned, scan } from '../../../workspace/versions/scan';
import type { VersionStore } from '../../../workspace/versions/store';
import { type Point, momentOf } from './moment';
import type { Folder } from './record';

const MIB = 2 ** 20;
/** A team that only reads loses little without a copy, so it is spared a large one. */
const MOST = { writing: { files: 1_000_000, bytes: 8192 * MIB }, reading: { files: 5000, bytes: 256 * MIB } };
const SPARE_BYTES = 256 * MIB;
const FILES_BETWEEN_PAUSES = 200;

export interface CopyPlan extends Folder {
  from: string;
  /** Each after its folder. A file without a hash is taken from `from`. */
  files: (FileVersion & { path: string })[];
  isRecorded: boolean;
  /** Files whose version of then was not kept, and which have changed or gone. */
  inexact: string[];
}

/** A `.git` file names a repository elsewhere, which git would then change from inside the copy. */
function leadsToOtherRepository(root: string, { path, kind }: Entry): boolean {
  if (!/(^|\/)\.git$/i.test(path) || kind === 'folder') return false;
  const real = join(root, path);
  const target =
    kind === 'link'
      ? (targetOf(real) ?? '')
      : readFileSync(real, 'utf8')
          .replace(/^gitdir:/, '')
          .trim();
  return isAbsolute(target) || !isWithin(resolve(dirname(real), target), root);
}

function isWhole(home: string, { folder }: Folder): boolean {
  const owner = copyAround(home, folder);
  return existsSync(folder) && (!owner || existsSync(markOfWholeCopy(home, owner)));
}

/** Fails with `too_large`. Skipped folders such as `node_modules` are taken as they are now, so that commands work. */
export async function planCopy(
  store: VersionStore,
  source: Folder,
  point: Point | undefined,
  mayWrite: boolean,
): Promise<CopyPlan> {
  // A check's copy may have been deleted. What was not kept of it is in the real folder.
  const root = isWhole(store.dataFolder, source) ? source.folder : source.real;
  const most = mayWrite ? MOST.writing : MOST.reading;
  const present = await scan({ root, dataFolder: store.dataFolder }, most.files, { whole: true });
  const now = new Map(
    present.filter((entry) => !leadsToOtherRepository(root, entry)).map((entry) => [entry.path, entry]),
  );
  const { files: then, isRecorded } = await momentOf(store, source.folder, point, root);
  const files = new Map<string, FileVersion>();
  const inexact: string[] = [];
  for (const [path, entry] of now) {
    const isSkipped = then.get(path)?.kind === 'skipped';
    if (
      isSkipped ||
      (!isScanned(path) && foldersAbove(path).some((above) => then.get(above)?.kind === 'skipped'))
    )
      files.set(path, entry);
  }
  for (const [path, version] of then) {
    if (version.kind === 'skipped') continue;
    const entry = now.get(path);
    const isKept =
      version.kind === 'file'
        ? version.hash && hasContent(store, version.hash)
        : version.kind === 'folder' || version.target;
    if (isKept) files.set(path, version);
    else if (entry?.kind === version.kind) files.set(path, entry);
    if (!isKept && (entry?.size !== version.size || entry.mtime !== version.mtime)) inexact.push(path);
  }
  const listed = [...files].map(([path, version]) => ({ ...version, path })).sort(byPath);
  const bytes = listed.reduce((sum, { size }) => sum + size, 0);
  const room = Math.min(most.bytes, Math.max(MIB, freeBytes(store.dataFolder) - SPARE_BYTES));
  if (bytes > room)
    fail(
      'too_large',
      `A copy of ${source.real} would take ${sizeInWords(bytes)}, and may take ${sizeInWords(room)}.`,
      {
        hint: room < most.bytes ? 'Free some disk space.' : 'Give the team a smaller workspace.',
      },
    );
  return { ...source, from: root, files: listed, isRecorded, inexact: inexact.sort() };
}

/** A link into the workspace leads into the copy, and one out of it leads where it did. */
function targetInCopy({ folder, real, from }: CopyPlan, path: string, target: string, copy: string): string {
  const whole = resolve(from, dirname(path), target);
  return isWithin(whole, from) && !isAbsolute(target)
    ? target
    : inCopy(inCopy(whole, folder, copy), real, copy);
}

export async function writeCopy(store: VersionStore, plan: CopyPlan, copy: string): Promise<void> {
  mkdirSync(copy, { recursive: true, mode: 0o700 });
  const notFolders = new Set<string>();
  for (const [at, { path, kind, mode, mtime, hash, target }] of plan.files.entries()) {
    if (at % FILES_BETWEEN_PAUSES === 0) await breathe();
    if (foldersAbove(path).some((above) => notFolders.has(above))) continue;
    if (kind !== 'folder') notFolders.add(path);
    const [from, to] = [join(plan.from, path), join(copy, path)];
    // Its owner must be able to fill a folder, and to delete it.
    mkdirSync(kind === 'folder' ? to : dirname(to), {
      recursive: true,
      mode: kind === 'folder' ? mode | 0o700 : undefined,
    });
    try {
      if (kind === 'link') symlinkSync(targetInCopy(plan, path, target ?? targetOf(from) ?? '', copy), to);
      if (kind !== 'file') continue;
      const bytes = hash && readContent(store, hash);
      if (bytes) writeFileSync(to, bytes);
      else copyFileSync(from, to, constants.COPYFILE_FICLONE);
      chmodSync(to, mode);
      utimesSync(to, mtime / 1000, mtime / 1000);
    } catch (error) {
      // What has gone since the scan, or is closed to the user, is as closed to the run.
      if (!['ENOENT', 'EACCES', 'EPERM'].includes(Object(error).code)) throw error;
    }
  }
}
