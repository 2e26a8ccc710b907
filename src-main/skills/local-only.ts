// How a skill call meets the team's local-only files.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fail } from '../domain/problem';
import type { Bounds } from '../workspace/bounds';
import type { LocalOnly } from '../workspace/guards/local-only';
import { foldersAbove } from '../workspace/paths';
import { localFiles, markRunAsLocal } from '../workspace/versions/local-files';
import type { Entry } from '../workspace/versions/scan';
import type { SkillCall } from './runner';

/** Undefined where the team has none, or the user tries the skill by itself. */
export async function localOnlyFor(
  bounds: Bounds,
  { setup, step, willRead }: SkillCall,
): Promise<LocalOnly | undefined> {
  if (!setup.local_only || !step || !willRead) return undefined;
  const { LocalOnly } = await import('../workspace/guards/local-only');
  return LocalOnly.of(bounds, setup.local_only, await localFiles(bounds, step.run_id), async (path) => {
    const refusal = await willRead(path, true);
    if (!refusal) await markRunAsLocal(bounds.dataFolder, step.run_id);
    return refusal;
  });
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
  if (!localOnly) return [];
  const covered = entries.filter(({ path }) => localOnly.covers(join(root, path)));
  // Git's history holds their text too, even where they are gone.
  const histories = [
    ...entries.filter(({ path }) => /(^|\/)\.git$/.test(path)).map(({ path }) => join(root, path)),
    ...foldersAbove(root)
      .map((folder) => join(folder, '.git'))
      .filter((path) => existsSync(path)),
  ];
  if (covered.length + histories.length === 0) return [];
  const first = covered[0]?.path ?? "git's history";
  const reason = network ? 'the command can use the network' : await localOnly.whyNot(first);
  if (!reason) return [];
  if (!isSandboxed)
    fail(
      'withheld',
      `This machine has no sandbox to hide ${first} from the command. It is local only, and ${reason}.`,
    );
  const paths = new Set(covered.filter(({ kind }) => kind !== 'link').map(({ path }) => join(root, path)));
  return [...paths, ...histories].filter(
    (path) => !foldersAbove(path).some((folder) => folder !== root && paths.has(folder)),
  );
}
