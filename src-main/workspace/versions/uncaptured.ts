import { counted, someOf } from '../../domain/words/figures';
import { latestEntries } from './history';
import { type Entry, type Place, scan } from './scan';
import { LIMITS, VersionStore } from './store';

/**
 * Says, for an approval, what an undo could not take back. It names files as they were last seen, to spare a scan.
 * `keepsAll` is whether no file is left out for its size.
 */
export async function describeUncaptured(place: Place): Promise<{ note: string; keepsAll: boolean }> {
  const seen = await VersionStore.use(place.dataFolder, (store) => [
    ...latestEntries(store, place.root).values(),
  ]);
  const entries: Entry[] = seen.length > 0 ? seen : await scan(place);
  const large: string[] = [];
  const sizes: number[] = [];
  for (const { kind, size, path } of entries) {
    if (kind === 'file' && size > LIMITS.fileBytes) large.push(path);
    else sizes.push(size);
  }
  let total = sizes.reduce((sum, size) => sum + size, 0);
  let beyond = 0;
  if (total > LIMITS.workspaceBytes) sizes.sort((a, b) => b - a);
  while (total > LIMITS.workspaceBytes) total -= sizes[beyond++] ?? total;
  const note = [
    'Undo does not cover .git, node_modules, Python environments',
    ` or files over ${LIMITS.fileBytes / 2 ** 20} MiB`,
    large.length > 0 ? ` (${someOf(large)})` : '',
    beyond > 0
      ? `, nor the ${counted(beyond, 'next largest file')}, as it keeps at most ${LIMITS.workspaceBytes / 2 ** 20} MiB of a workspace`
      : '',
    '.',
  ].join('');
  return { note, keepsAll: large.length === 0 && beyond === 0 };
}
