import { join } from 'node:path';
import type { ApprovedFile } from '../../protocol/events/approval';
import type { Bounds } from '../../workspace/bounds';
import { isInGit, scan, scanPath } from '../../workspace/versions/scan';
import { LIMITS } from '../../workspace/versions/store';

/** Whether the earlier version of all that lies at these paths would be kept. */
export async function isUndoable({ root, dataFolder }: Bounds, files: ApprovedFile[]): Promise<boolean> {
  let bytes = 0;
  for (const { path } of files) {
    const top = scanPath(root, path);
    const below = top?.kind === 'folder' ? await scan({ root: join(root, path), dataFolder }) : [];
    for (const { kind, size } of top ? [top, ...below] : []) {
      bytes += size;
      if (kind === 'skipped' || size > LIMITS.fileBytes) return false;
    }
    if (isInGit(path)) return false;
  }
  return files.length > 0 && bytes <= LIMITS.workspaceBytes;
}
