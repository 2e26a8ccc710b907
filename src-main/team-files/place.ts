import { mkdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { placeWhole } from '../disk/write-whole';
import { fail } from '../domain/problem';
import type { Team } from '../protocol/team/team';
import { checksPlace } from './check-files';
import type { Imported } from './import';
import type { Files } from './tree';

/** All the files of an import whose team file is to be `fileName`. That one is last, so it is never there alone. */
export function filesOfImport({ text, skills, checks, inner }: Imported, fileName: string): Files {
  if ([...inner.keys()].some((path) => path.toLowerCase() === fileName.toLowerCase()))
    fail('bad_input', `One of its inner teams is called ${fileName}. Choose another name.`);
  const files = new Map(inner);
  for (const [path, bytes] of skills) files.set(`skills/${path}`, bytes);
  for (const [path, bytes] of checks) files.set(checksPlace(fileName) + path, bytes);
  return files.set(fileName, Buffer.from(text));
}

/** A team that works in a folder beside its file arrives without that folder. Gives its path, if it was made. */
export async function placeWorkspace(folder: string, { workspace = '' }: Team): Promise<string | undefined> {
  const named = workspace.trim();
  if (!named || /^[/\\~]|:|\.\./.test(named)) return undefined;
  // A run names the cause if it cannot be made.
  const made = await mkdir(join(folder, named), { recursive: true }).catch(() => undefined);
  return made && join(folder, named);
}

/** Writes files below a folder. If any would replace one that differs, none is written. */
export async function placeFiles(folder: string, files: Files, { replace = false } = {}): Promise<void> {
  for (const [path, bytes] of replace ? [] : files) {
    const there = await stat(join(folder, path)).catch(() => undefined);
    if (there?.isFile() && (there.size !== bytes.length || !bytes.equals(await readFile(join(folder, path)))))
      fail('bad_input', `${join(folder, path)} exists already.`, {
        hint: 'Name another place, or add --force.',
      });
  }
  for (const [path, bytes] of files) {
    const target = join(folder, path);
    await placeWhole(target, bytes).catch((error: Error) =>
      fail('save_failed', `${target} could not be written: ${error.message}`),
    );
  }
}
