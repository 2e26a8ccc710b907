// What a folder trigger finds on the disk. It runs on a thread.
import { open, readFile, readdir, readlink, stat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { convertPathToPattern, glob } from 'tinyglobby';
import { fail } from '../../../domain/problem';
import { TRIGGER_MAX } from '../../../protocol/team/trigger';

/** What editors, browsers and copying programs write on the way to a file. */
const TEMPORARY =
  /^(\.|~|#.*#$|(thumbs\.db|desktop\.ini|4913)$)|(~|\.(te?mp|part|partial|filepart|crdownload|crswap|opdownload|download|sw[n-px]|lock|aria2|!ut|!qb|kate-swp)|___jb_\w+___)$/i;
const STATS_AT_ONCE = 200;

export interface FoundFile {
  size: number;
  mtime: number;
  ctime: number;
}

/** Safari downloads into a folder whose name ends in `.download`. */
const isTemporary = (path: string): boolean =>
  TEMPORARY.test(posix.basename(path)) || path.includes('.download/');

async function globOf(root: string, pattern: string): Promise<string> {
  const given = (process.platform === 'win32' ? pattern.replaceAll('\\', '/') : pattern).replace(
    /^\.(\/|$)/,
    '',
  );
  if (given === '') return '**';
  const isFolder = (await stat(join(root, given)).catch(() => undefined))?.isDirectory();
  return isFolder ? posix.join(convertPathToPattern(given), '**') : given;
}

/** By their paths in `root`. A plain folder stands for all that is below it. Links are left out. */
export async function findFiles(root: string, pattern: string): Promise<Map<string, FoundFile>> {
  await stat(root).catch(() => fail('workspace_missing', `The workspace ${root} cannot be found.`));
  const matched = await glob(await globOf(root, pattern), {
    cwd: root,
    followSymbolicLinks: false,
    caseSensitiveMatch: false,
    expandDirectories: false,
    ignore: '**/node_modules/**',
  });
  const paths = matched.filter((path) => !isTemporary(path) && !path.startsWith('../'));
  if (paths.length > TRIGGER_MAX.files)
    fail('too_large', `${pattern} matches more than ${TRIGGER_MAX.files} files.`, {
      hint: 'Narrow the glob, or move old files away.',
    });
  const found = new Map<string, FoundFile>();
  for (let at = 0; at < paths.length; at += STATS_AT_ONCE) {
    const some = paths.slice(at, at + STATS_AT_ONCE);
    const stats = await Promise.all(some.map((path) => stat(join(root, path)).catch(() => undefined)));
    for (const [index, one] of stats.entries())
      if (one?.isFile()) found.set(some[index]!, { size: one.size, mtime: one.mtimeMs, ctime: one.ctimeMs });
  }
  return found;
}

async function openedOnLinux(files: string[]): Promise<string[]> {
  const [wanted, opened] = [new Set(files), new Set<string>()];
  const pids = (await readdir('/proc').catch(() => [])).filter((name) => /^\d+$/.test(name));
  for (const pid of pids) {
    const look = async (fd: string): Promise<void> => {
      const file = await readlink(`/proc/${pid}/fd/${fd}`);
      if (!wanted.has(file)) return;
      const flags = /^flags:\s*(\d+)/m.exec(await readFile(`/proc/${pid}/fdinfo/${fd}`, 'utf8'))?.[1];
      if ((Number.parseInt(flags ?? '0', 8) & 3) !== 0) opened.add(file);
    };
    await Promise.allSettled((await readdir(`/proc/${pid}/fd`).catch(() => [])).map(look));
  }
  return [...opened];
}

/** Those of these real paths that a program has open for writing, as far as the system tells. */
export async function stillOpen(files: string[]): Promise<string[]> {
  if (process.platform === 'linux') return openedOnLinux(files);
  if (process.platform !== 'win32') return [];
  const locked: string[] = [];
  for (const file of files)
    await open(file, 'r+').then(
      (handle) => handle.close(),
      ({ code }: NodeJS.ErrnoException) => code === 'EBUSY' && locked.push(file),
    );
  return locked;
}
