import { existsSync } from 'node:fs';
import { isListed, isSameVersion } from '../../../domain/files/versions';
import type { ParsedInput } from '../../../protocol/api';
import type { FileChange } from '../../../protocol/views/changes';
import { realPath } from '../../../workspace/paths';
import { versionsFolder } from '../../../workspace/versions/layout';
import { VersionStore } from '../../../workspace/versions/store';
import type { ThreadParts } from '../../threads';
import { isNewSkippedFolder, netChanges } from '../changes/net';
import { ownChanges } from '../changes/record';
import { listFolders, readContent } from './browse';

async function changed(home: string, { root, run_ids }: ParsedInput<'files.changed'>): Promise<FileChange[]> {
  if (!existsSync(versionsFolder(home))) return [];
  const folder = await realPath(root);
  const rows = await VersionStore.use(home, (store) => run_ids.flatMap((runId) => ownChanges(store, runId)));
  const standing = rows.filter(({ step, undone_by }) => step.folder === folder && undone_by === null);
  return netChanges(standing.toSorted((a, b) => a.id - b.id))
    .filter((net) => isListed(net) && !isNewSkippedFolder(net) && !isSameVersion(net.before, net.after))
    .map(({ path, change, before, after }) => ({ folder, path, change, before, after }));
}

export const jobs = ({ home }: ThreadParts) => ({
  list: (input: ParsedInput<'files.list'>) => listFolders(home, input),
  read: (input: ParsedInput<'files.read'>) => readContent(home, input),
  changed: (input: ParsedInput<'files.changed'>) => changed(home, input),
});
