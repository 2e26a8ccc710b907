// How a skill call meets the team's local-only files.
import { join } from 'node:path';
import { fail } from '../protocol/problem';
import type { Bounds } from '../workspace/bounds';
import type { LocalOnly } from '../workspace/local-only';
import { foldersAbove } from '../workspace/paths';
import type { Entry } from '../workspace/versions/scan';
import type { SkillCall } from './runner';

/** Undefined where the team has none, or the user tries the skill by itself. */
export async function localOnlyFor(
  bounds: Bounds,
  { setup, willRead }: SkillCall,
): Promise<LocalOnly | undefined> {
  if (!setup.local_only || !willRead) return undefined;
  const { LocalOnly } = await import('../workspace/local-only');
  return LocalOnly.of(bounds, setup.local_only, (path) => willRead(path, true));
}

interface Command {
  isSandboxed: boolean;
  network: boolean;
}

/** What a command must not see. One that is shown local-only files counts as having read them. */
export async function hiddenAsLocal(
  localOnly: LocalOnly | undefined,
  { root }: Bounds,
  entries: Entry[],
  { isSandboxed, network }: Command,
): Promise<string[]> {
  const covered = entries.filter(({ path }) => localOnly?.covers(join(root, path)));
  const [first] = covered;
  if (!first) return [];
  const reason = network ? 'it can use the network' : await localOnly?.whyNot(first.path);
  if (!reason) return [];
  if (!isSandboxed)
    fail(
      'withheld',
      `This machine has no sandbox to hide ${first.path} from the command. It is local only, and ${reason}.`,
    );
  const paths = new Set(covered.filter(({ kind }) => kind !== 'link').map(({ path }) => join(root, path)));
  // Git's history holds their text too.
  const histories = [
    ...entries.filter(({ path }) => /(^|\/)\.git$/.test(path)).map(({ path }) => join(root, path)),
    ...foldersAbove(root).map((folder) => join(folder, '.git')),
  ];
  return [...paths, ...histories].filter(
    (path) => !foldersAbove(path).some((folder) => folder !== root && paths.has(folder)),
  );
}
