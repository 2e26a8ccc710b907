import { readFile, stat } from 'node:fs/promises';
import { basename, delimiter, dirname, join, relative } from 'node:path';
import { foldersAbove, isWithin, realPath } from '../../workspace/paths';
import type { Policy, Wrapper } from './policy';
import { entering } from './shared-network';

/** Replaced by empty folders: this is where the host's services listen. */
const SCRATCH = ['/tmp', '/var/tmp', '/run', '/var/run'];

export async function bubblewrap(policy: Policy): Promise<Wrapper> {
  const { root, original, readOnly, network, env } = policy;
  // A copy is mounted over its original too, so that whatever names that folder, such as a virtual environment, works.
  const [alias] = original && !isWithin(root, original) ? await existing([original]) : [];
  const hidden = original && !alias ? [...policy.hidden, original] : policy.hidden;
  const [scratch, shown] = await Promise.all([existing(SCRATCH), existing(policy.shown ?? [])]);
  const isScratch = (path: string): boolean => scratch.some((folder) => isWithin(path, folder));
  const path = await Promise.all(
    (env.PATH ?? '')
      .split(delimiter)
      .map((entry) => (entry.startsWith('/') && isScratch(entry) ? realPath(entry) : entry)),
  );
  const toolchains = path.filter((entry) => entry.startsWith('/') && isScratch(entry)).map(toolchainOf);
  const restored = (await existing([...toolchains, ...(network ? ['/etc/resolv.conf'] : [])])).filter(
    (entry) => isScratch(entry) && !scratch.includes(entry),
  );
  const isVisible = (entry: string): boolean =>
    !isScratch(entry) || [root, ...restored].some((folder) => isWithin(entry, folder));
  const sockets = (await hostSockets()).filter((entry) => !hidden.some((folder) => isWithin(entry, folder)));
  const masked = (await existing([...hidden, ...sockets])).filter(isVisible);
  const inside = (entry: string): boolean => isWithin(entry, root);
  const locked = readOnly.filter(inside);
  const rootIsLocked = readOnly.some((entry) => isWithin(root, entry));
  const above = rootIsLocked ? [] : foldersBetween([...locked, ...masked.filter(inside)], root);
  const mountAt = async (place: string): Promise<string[]> => {
    const moved = (entry: string): string => join(place, relative(root, entry));
    return [
      [rootIsLocked ? '--ro-bind' : '--bind', root, place],
      above.flatMap((folder) => ['--bind', folder, moved(folder)]),
      locked.flatMap((entry) => ['--ro-bind-try', entry, moved(entry)]),
      (rootIsLocked ? [] : (policy.caches ?? [])).flatMap((entry) => ['--bind', entry, moved(entry)]),
      await masks(masked.filter(inside), true, moved, shown),
    ].flat();
  };

  const shared = network ? undefined : policy.sharesLoopbackOf;
  // Later mounts cover earlier ones. Without --cap-drop, root could undo them.
  const args = [
    ['--unshare-all', '--die-with-parent', '--cap-drop', 'ALL'],
    network || shared ? ['--share-net'] : [],
    ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'],
    scratch.flatMap((folder) => ['--tmpfs', folder]),
    restored.flatMap((entry) => ['--ro-bind', entry, entry]),
    await masks(masked.filter((entry) => !inside(entry))),
    await mountAt(root),
    alias ? await mountAt(alias) : [],
    shown.flatMap((folder) => ['--ro-bind', folder, folder]),
    ['--chdir', alias ?? root, '--'],
  ].flat();
  const caches = { TMPDIR: '/tmp', XDG_CACHE_HOME: '/tmp/.cache', npm_config_cache: '/tmp/.npm' };
  const [program = '', ...rest] = [...(shared ? entering(shared) : []), 'bwrap', ...args];
  return { program, args: rest, env: { ...env, ...caches, PATH: path.join(delimiter) } };
}

/** A `bin` folder needs the `lib` beside it, but nothing more of /run may be shown than was asked for. */
function toolchainOf(entry: string): string {
  const alone = basename(entry) !== 'bin' || isWithin(entry, '/run') || SCRATCH.includes(dirname(entry));
  return alone ? entry : dirname(entry);
}

async function existing(paths: string[]): Promise<string[]> {
  const found = await Promise.all(
    paths.map((path) =>
      stat(path).then(
        () => realPath(path),
        () => [],
      ),
    ),
  );
  return [...new Set(found.flat())];
}

/** A read-only mount does not stop a connection to a socket, so each one that is bound now gets covered. */
async function hostSockets(): Promise<string[]> {
  const table = await readFile('/proc/net/unix', 'utf8').catch(() => '');
  return (table.match(/(?<= )\/.*$/gm) ?? []).filter((path) => !isWithin(path, '/dev'));
}

async function masks(
  paths: string[],
  readOnly = false,
  moved = (path: string) => path,
  shown: string[] = [],
): Promise<string[]> {
  const args: string[] = [];
  for (const path of paths) {
    if (paths.some((other) => other !== path && isWithin(path, other))) continue;
    const stats = await stat(path).catch(() => undefined);
    const mountPoints = shown.filter((one) => isWithin(one, path)).flatMap((one) => ['--dir', moved(one)]);
    if (stats?.isDirectory())
      args.push('--tmpfs', moved(path), ...mountPoints, ...(readOnly ? ['--remount-ro', moved(path)] : []));
    else if (stats) args.push('--ro-bind', '/dev/null', moved(path));
  }
  return args;
}

/** A mount point cannot be renamed, so mounting these keeps a guarded path from being moved away and replaced. */
function foldersBetween(paths: string[], root: string): string[] {
  return [...new Set(paths.flatMap(foldersAbove))].filter((up) => up !== root && isWithin(up, root)).sort();
}
