// In the mode "Ask first", what a program changes without asking is put aside as its turn ends, until the user allows it.
import { join } from 'node:path';
import { byPath, inWritingOrder, isSameVersion } from '../../domain/files/versions';
import type { Preview } from '../../protocol/events/approval';
import type { FileVersion } from '../../protocol/views/changes';
import type { Bounds } from '../../workspace/bounds';
import { noteChange } from '../../workspace/guards/code-changes';
import { inTurn } from '../../workspace/lock';
import { foldersAbove } from '../../workspace/versions/capture';
import { hasContent, readContent } from '../../workspace/versions/contents';
import { putVersion, readVersion } from '../../workspace/versions/restore';
import { namesIn, scanPath } from '../../workspace/versions/scan';
import {
  type Author,
  type ChangeRow,
  type Difference,
  changesOf,
  stepsOf,
} from '../../workspace/versions/steps';
import { VersionStore } from '../../workspace/versions/store';
import { previewOf } from './tool-calls';

/** They are listed in one step's result. */
const MOST_HELD = 2000;
const MAX_SHOWN_BYTES = 2 ** 20;

export const isFolder = ({ before, after }: Difference): boolean => (after ?? before)?.kind === 'folder';

/** Makes each change where the file is as it expects, and gives those that now stand. Call it inside a `Watch`. */
export function makeChanges(bounds: Bounds, changes: Difference[]): Promise<Difference[]> {
  const { root, dataFolder } = bounds;
  return VersionStore.use(dataFolder, async (store) => {
    const isKept = (version: FileVersion | null): boolean =>
      version?.kind === 'file' ? hasContent(store, version.hash ?? '') : version?.kind !== 'skipped';
    const make = async ({ path, before, after }: Difference): Promise<boolean> => {
      const found = readVersion(root, path);
      if (isSameVersion(found, after)) return true;
      const isBlocked =
        foldersAbove(path).some((above) => (scanPath(root, above)?.kind ?? 'folder') !== 'folder') ||
        (found?.kind === 'folder' && namesIn(join(root, path)).length > 0);
      if (isBlocked || !isSameVersion(found, before) || ![before, after].every(isKept)) return false;
      await putVersion(store, root, path, found, after);
      return true;
    };
    const made: Difference[] = [];
    for (const change of inWritingOrder(changes, ({ after }) => after))
      if (await inTurn(dataFolder, join(root, change.path), () => make(change))) made.push(change);
    await noteChange(
      bounds,
      made.map(({ path }) => path),
    );
    return made.sort(byPath);
  });
}

/** What the step of `author` comes to, in the files for which `isUnasked` holds. */
export function unaskedChanges(
  { dataFolder }: Bounds,
  author: Author,
  isUnasked: (change: ChangeRow) => boolean,
): Promise<Difference[]> {
  return VersionStore.use(dataFolder, async (store) => {
    const steps = stepsOf(store, author.run_id).filter(({ key }) => key === author.key);
    const net = new Map<string, Difference>();
    for (const { path, before, after } of changesOf(store, steps).filter(isUnasked))
      net.set(path, { path, before: (net.get(path) ?? { before }).before, after });
    return [...net.values()].filter(
      ({ before, after }) => !isSameVersion(before, after) && after?.kind !== 'skipped',
    );
  });
}

/** Takes these back, and gives those that it could. */
export async function putAside(bounds: Bounds, changes: Difference[]): Promise<Difference[]> {
  if (changes.length > MOST_HELD || changes.every(isFolder)) return [];
  const reversed = ({ path, before, after }: Difference): Difference => ({
    path,
    before: after,
    after: before,
  });
  return (await makeChanges(bounds, changes.map(reversed))).map(reversed);
}

/** The question that the program should have asked. */
export function previewOfHeld(bounds: Bounds, held: Difference[]): Promise<Preview> {
  return VersionStore.use(bounds.dataFolder, async (store) => {
    const textOf = (version: FileVersion | null): string => {
      if (version?.kind !== 'file') return version ? `[A ${version.kind} ${version.target ?? ''}]\n` : '';
      const bytes = version.size <= MAX_SHOWN_BYTES && readContent(store, version.hash);
      return bytes && !bytes.includes(0) ? String(bytes) : `[${version.size} bytes, ${version.hash}]\n`;
    };
    const files = held.filter((change) => !isFolder(change));
    const content = (files.length > 0 ? files : held).map(({ path, before, after }) => ({
      type: 'diff' as const,
      path,
      oldText: textOf(before),
      newText: textOf(after),
    }));
    const kind = files.every(({ after }) => !after) ? 'delete' : 'edit';
    const preview = await previewOf({ toolCallId: '', kind, content }, bounds);
    const note =
      'The program made this change without asking, so Muster has taken it back until you allow it.';
    return { ...preview, note: [note, preview.note].filter(Boolean).join(' ') };
  });
}
