// Keeps one sandboxed command from the workspace's secret files, and from those that other programs run commands from.
import { chmod, lstat, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Bounds } from '../../workspace/bounds';
import { isWithin, shownPath } from '../../workspace/paths';
import type { Entry } from '../../workspace/versions/scan';
import { secretHistories } from './git-history';
import { commandPaths, isFreshFromGit, secretsBeside, withheldFiles } from './guarded-files';
import { renameForbidden } from './protected-paths';

const MAX_NAMED = 10;
const OWNER = 0o700;
const LISTABLE = 0o500;

const isClosed = ({ kind, mode }: Pick<Entry, 'kind' | 'mode'>): boolean =>
  (kind === 'folder' || kind === 'skipped') && (mode & LISTABLE) !== LISTABLE;

async function openToOwner(folder: string): Promise<void> {
  const stats = await lstat(folder).catch(() => undefined);
  if (stats?.isDirectory() && (stats.mode & OWNER) !== OWNER)
    await chmod(folder, stats.mode | OWNER).catch(() => {});
}

export class CommandGuard {
  private constructor(
    private readonly bounds: Bounds,
    private readonly before: Map<string, string>,
    readonly hidden: string[],
    private readonly hidesGit: boolean,
    /** The folders that could not be listed before the command, or have been opened since. */
    private readonly settled: Set<string>,
  ) {}

  /** `entries` are a scan of the workspace before the command. `local` are further paths to hide, and `approved` secret files to show. */
  static async over(
    bounds: Bounds,
    entries: Entry[],
    local: string[],
    approved: string[] = [],
  ): Promise<CommandGuard> {
    const [before, secret, beside] = await Promise.all([
      commandPaths(bounds, entries),
      withheldFiles(bounds, entries, approved),
      secretsBeside(bounds),
    ]);
    const histories = (await secretHistories(bounds, secret, approved)).map(({ folder }) => folder);
    const rest = [...secret, ...beside, ...histories].filter(
      (path) => !local.some((one) => isWithin(path, one)),
    );
    return new CommandGuard(
      bounds,
      before,
      [...local, ...rest],
      histories.length > 0,
      new Set(entries.filter(isClosed).map(({ path }) => path)),
    );
  }

  get readOnly(): string[] {
    const paths = new Set(this.before.values());
    return [...paths].filter(
      (path) => isWithin(path, this.bounds.root) && !this.hidden.some((one) => isWithin(path, one)),
    );
  }

  /** For the end of the command's output. */
  get notes(): string[] {
    const { root } = this.bounds;
    const names = this.hidden
      .filter((path) => isWithin(path, root))
      .map((path) => shownPath(path, root))
      .sort();
    const git = this.hidesGit
      ? ['[The repository holds a secret, so it is hidden. A command with git in it asks the user for it.]']
      : [];
    if (names.length === 0) return git;
    const more = names.length > MAX_NAMED ? `, and ${names.length - MAX_NAMED} more` : '';
    return [
      `[Hidden from commands: ${names.slice(0, MAX_NAMED).join(', ')}${more}. The user can allow a secret file with allow_secret_files in the team.]`,
      ...git,
    ];
  }

  /** What lies in a folder that cannot be listed would go unseen. Says whether it opened one that the command had closed. */
  async reopen(entries: Entry[]): Promise<boolean> {
    const { root } = this.bounds;
    const top = { path: '', kind: 'folder', mode: (await stat(root)).mode } as const;
    const closed = [top, ...entries].filter((entry) => isClosed(entry) && !this.settled.has(entry.path));
    for (const { path } of closed) {
      this.settled.add(path);
      await openToOwner(join(root, path));
    }
    return closed.length > 0;
  }

  /** No mount can keep a file from being made, so those that have appeared are renamed. Says which. */
  async renamePlanted(entries: Entry[]): Promise<string[]> {
    const planted = new Map<string, string>();
    for (const [path, target] of await commandPaths(this.bounds, entries, this.before)) {
      if (this.before.get(path) === target || (await isFreshFromGit(path))) continue;
      await openToOwner(dirname(path));
      planted.set(path, target);
    }
    return renameForbidden(new Map(), planted, this.bounds);
  }
}
