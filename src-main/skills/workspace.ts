import { mkdir, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import mime from 'mime';
import { fail } from '../protocol/problem';
import type { SkillSetup } from '../protocol/skill';
import type { Workspace } from './api';
import { isWithin, realPath, shownPath } from './paths';

const MAX_PATH_CHARS = 4096;

/** Windows ignores dots and spaces at the end of a name, and reads what follows a colon as a stream's name. */
export function isTeamFile(path: string): boolean {
  return /\.team\.(ya?ml|json)([. ]*|:[^/\\]*)$/i.test(path);
}

/** What a call may touch, as real paths. */
export interface Bounds {
  root: string;
  dataFolder: string;
  readOnly: string[];
}

export async function boundsOf(setup: SkillSetup): Promise<Bounds> {
  await mkdir(setup.workspace, { recursive: true }).catch((error: Error) =>
    fail('bad_input', `The workspace ${setup.workspace} cannot be used: ${error.message}`),
  );
  const [root, dataFolder, readOnly] = await Promise.all([
    realPath(setup.workspace),
    realPath(setup.data_folder),
    Promise.all([...setup.read_only, ...setup.folders].map(realPath)),
  ]);
  // The data folder has its own rule, which makes an exception for a workspace inside it.
  return { root, dataFolder, readOnly: [...new Set(readOnly)].filter((path) => path !== dataFolder) };
}

/** On macOS and Windows, a name that does not exist yet may be spelled in any letter case. */
function isCovered(path: string, folder: string): boolean {
  const fold = (text: string): string =>
    process.platform === 'linux' ? text : text.normalize().toLowerCase();
  return isWithin(fold(path), fold(folder));
}

export function isHidden(path: string, { root, dataFolder }: Bounds): boolean {
  return isWithin(dataFolder, root) && isCovered(path, dataFolder);
}

// The registry of media types gives these endings to video and other formats.
const SOURCE_CODE = /\.([cm]?ts|tsx|rs|py|go|rb)$/i;

export function openWorkspace(bounds: Bounds): Workspace {
  const { root, readOnly } = bounds;
  const workspace: Workspace = {
    root,
    async resolve(path, access) {
      if (path.length > MAX_PATH_CHARS || path.includes('\0')) {
        fail('bad_input', `A path has at most ${MAX_PATH_CHARS} characters, and no NUL among them.`);
      }
      const named = resolve(root, path);
      const real = await realPath(named);
      if (!isWithin(real, root)) {
        fail('not_permitted', `${path} is outside the workspace. Use a relative path, such as notes.md.`);
      }
      if (isHidden(real, bounds)) {
        fail('not_permitted', `${path} is in Muster's data folder, which skills may not use.`);
      }
      if (access === 'read') return real;
      if (isTeamFile(named) || isTeamFile(real)) {
        fail('not_permitted', `${path} is a team file, which agents may not write.`);
      }
      if (readOnly.some((folder) => isCovered(real, folder))) {
        fail('not_permitted', `${path} is read-only: agents may not write skills or settings.`);
      }
      return real;
    },
    async file(path) {
      const real = await workspace.resolve(path, 'read');
      const stats = await stat(real).catch(() => undefined);
      if (!stats?.isFile()) fail('not_found', `There is no file ${path} in the workspace.`);
      const type = SOURCE_CODE.test(real) ? 'text/plain' : mime.getType(real);
      return {
        path: shownPath(real, root),
        media_type: type ?? 'application/octet-stream',
        size: stats.size,
      };
    },
  };
  return workspace;
}
