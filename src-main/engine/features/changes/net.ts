// What a series of changes comes to, file by file.
import { byPath, fileChange, isListed, isSameVersion } from '../../../domain/files/versions';
import { groupBy } from '../../../domain/groups';
import type { FileChange, FileVersion } from '../../../protocol/views/changes';
import { hasContent } from '../../../workspace/versions/contents';
import { isInGit } from '../../../workspace/versions/scan';
import type { ChangeRow, Doubt } from '../../../workspace/versions/steps';
import { LIMITS, type VersionStore } from '../../../workspace/versions/store';

export interface NetChange extends FileChange {
  rows: ChangeRow[];
  /** Somebody else changed the file between two of the rows. */
  interleaved: boolean;
}

const DOUBTS: Record<Doubt, string> = {
  late: 'It was written after the step was killed, perhaps by you. Undo this file by itself to take it back.',
  other: 'It was saved while the step ran, probably by you. Undo this file by itself to take it back.',
  by_hand: 'It was saved while the step ran, perhaps by you. Undo this file by itself to take it back.',
  shared: 'Another run’s command may have written it. Undo this file by itself to take it back.',
};

/** `rows` are in order. */
export function netChanges(rows: ChangeRow[]): NetChange[] {
  const files = groupBy(rows, ({ step, path }) => `${step.folder}\0${path}`);
  return Array.from(files.values(), (own): NetChange => {
    const [{ step, path, before }, { after }] = [own[0]!, own.at(-1)!];
    const interleaved = own.some((row, at) => at > 0 && !isSameVersion(own[at - 1]?.after, row.before));
    return { ...fileChange(step.folder, path, before, after), rows: own, interleaved };
  }).sort(byPath);
}

/** A new `node_modules` or `.git` cost the user nothing, so it is mentioned, but is no change to undo. */
export const isNewSkippedFolder = ({ before, after }: NetChange): boolean =>
  !before && after?.kind === 'skipped';

export const amountsToNothing = (net: NetChange): boolean =>
  isNewSkippedFolder(net) || (!net.interleaved && isSameVersion(net.before, net.after));

/** Those that a person is shown. */
export const listedChanges = (rows: ChangeRow[]): NetChange[] =>
  netChanges(rows).filter((net) => isListed(net) && !amountsToNothing(net));

/** Both versions must be at hand: one to put there, and the other to take that back. */
export function whyNotRestorable(
  store: VersionStore,
  path: string,
  versions: (FileVersion | null)[],
): string | undefined {
  if (isInGit(path)) return 'Muster never touches .git.';
  for (const version of versions) {
    if (version?.kind === 'skipped') return 'What is in such a folder is not kept.';
    if (version?.kind !== 'file' || (version.hash && hasContent(store, version.hash))) continue;
    if (version.hash) return 'Its versions had to make room for those of newer runs.';
    return version.size > LIMITS.fileBytes
      ? `It is larger than ${LIMITS.fileBytes / 2 ** 20} MiB, so no version was kept.`
      : 'No version was kept: it could not be read, or there was no room.';
  }
  return undefined;
}

/** Why the change cannot be taken back, whatever the file is like now. Asking for a file `byName` settles a doubt. */
export function obstacleTo(store: VersionStore, change: NetChange, byName = false): string | undefined {
  const doubt = !byName && change.rows.find((row) => row.doubt)?.doubt;
  return (
    whyNotRestorable(store, change.path, [change.before, change.after]) ??
    (change.interleaved ? 'It was changed by someone else between two of the run’s steps.' : undefined) ??
    (doubt ? DOUBTS[doubt] : undefined)
  );
}
