import { stat } from 'node:fs/promises';
import mime from 'mime';
import { fail } from '../domain/problem';
import type { FileRef } from '../protocol/hiacp';
import { pathAsShown } from './attached';
import { type Bounds, resolveWithin } from './bounds';

// The registry of media types gives these endings to video and other formats.
const SOURCE_CODE = /\.([cm]?ts|tsx|rs|py|go|rb)$/i;

/** Finds and describes the files of a workspace, without reading them. */
export interface WorkspacePaths {
  root: string;
  resolve(path: string, access: 'read' | 'write'): Promise<string>;
  file(path: string): Promise<FileRef>;
}

export function openWorkspace(bounds: Bounds): WorkspacePaths {
  const { root } = bounds;
  return {
    root,
    resolve: (path, access) => resolveWithin(bounds, path, access),
    async file(path) {
      const real = await resolveWithin(bounds, path, 'read');
      const stats = await stat(real).catch(() => undefined);
      if (!stats?.isFile()) fail('not_found', `There is no file ${path} in the workspace.`);
      const type = SOURCE_CODE.test(real) ? 'text/plain' : mime.getType(real);
      return {
        path: pathAsShown(bounds, real),
        media_type: type ?? 'application/octet-stream',
        size: stats.size,
      };
    },
  };
}
