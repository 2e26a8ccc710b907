// Keeps the data folder from the machine's other users. Only paths are used: closing a file that SQLite has open in this
// process would drop its locks.
import { chmodSync, lstatSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { attempt } from '../domain/attempt';

export const OWNER_ONLY = { file: 0o600, folder: 0o700 };
const OTHERS = 0o077;
const STICKY = 0o1000;

/** All that holds prompts, results, files or keys. */
const OWN_FOLDERS = [
  'attachments',
  'backups',
  'cache',
  'chromium',
  'code-changes',
  'copies',
  'file-versions',
  'hosts',
  'locks',
  'network',
  'outlines',
  'sign-ins',
  'skills',
  'task-copies',
  'teams',
  'trash',
  'versions',
  'workspaces',
];
const OWN_FILE = /^(?:journal\.|secrets\.json|mcp\.token)/;

/** Whether others than its owner may use it. Windows has no such bits: there, a folder has the rights of its parent. */
export function isOpenToOthers(path: string): boolean {
  return (
    process.platform !== 'win32' && ((statSync(path, { throwIfNoEntry: false })?.mode ?? 0) & OTHERS) !== 0
  );
}

/** A link is left, since it leads to a place that the user chose. So is what cannot be changed, which `doctor` reports. */
function close(path: string, stats = lstatSync(path, { throwIfNoEntry: false })): void {
  if (!stats || stats.isSymbolicLink() || !(stats.mode & OTHERS)) return;
  // This fails for another's folder, and on a file system without permissions.
  attempt(() => chmodSync(path, stats.mode & 0o7700));
}

/** Makes the data folder, or closes one that was made beforehand, with what an earlier Muster left open in it. */
export function keepPrivate(home: string): void {
  mkdirSync(home, { recursive: true, mode: OWNER_ONLY.folder });
  if (process.platform === 'win32') return;
  const stats = statSync(home);
  // Others depend on the rights of a folder such as /tmp or a home.
  const isOurs = !(stats.mode & STICKY) && stats.uid === process.getuid?.() && home !== homedir();
  if (isOurs) close(home, stats);
  const staysOpen = isOpenToOthers(home);
  for (const name of OWN_FOLDERS) {
    if (staysOpen) mkdirSync(join(home, name), { recursive: true, mode: OWNER_ONLY.folder });
    close(join(home, name));
  }
  for (const name of readdirSync(home)) if (OWN_FILE.test(name)) close(join(home, name));
  const backups = join(home, 'backups');
  if (!statSync(backups, { throwIfNoEntry: false })?.isDirectory()) return;
  for (const name of readdirSync(backups, { recursive: true, encoding: 'utf8' })) close(join(backups, name));
}

/** SQLite gives a new file the usual rights, and its log and index those of the file. So the file is made first. */
export function makePrivateFile(path: string): void {
  // If this fails, the file is there already, or SQLite will name the cause.
  attempt(() => writeFileSync(path, '', { flag: 'wx', mode: OWNER_ONLY.file }));
}
