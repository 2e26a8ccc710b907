import { basename, resolve } from 'node:path';
import { fail } from '../domain/problem';
import type { SkillSetup } from '../protocol/team/skill';
import { attachmentFolderOf } from './attached';
import { makeWorkspace, requireWorkspace } from './missing';
import { inCopy, isWithin, realPath } from './paths';

const MAX_PATH_CHARS = 4096;

/** Windows ignores dots and spaces at the end of a name, and reads what follows a colon as a stream's name. */
export function isTeamFile(path: string): boolean {
  return /\.team\.(ya?ml|json)([. ]*|:[^/\\]*)$/i.test(path);
}

export type Access = 'read' | 'write';

/** What a call may touch, as real paths. */
export interface Bounds {
  root: string;
  dataFolder: string;
  readOnly: string[];
  /** The folders of the chat's attached files. */
  attachments?: string[];
  /** Globs of the secret files that the user has allowed. */
  allowedSecrets?: string[];
  /** Set where `root` is a fork's or a check's copy of this folder. */
  copiedFrom?: string;
}

export async function boundsOf(setup: SkillSetup): Promise<Bounds> {
  if (isWithin(setup.workspace, setup.data_folder)) await makeWorkspace(setup.workspace);
  else await requireWorkspace(setup.workspace, setup.data_folder);
  const [root, dataFolder, readOnly] = await Promise.all([
    realPath(setup.workspace),
    realPath(setup.data_folder),
    Promise.all([...setup.read_only, ...setup.folders].map(realPath)),
  ]);
  const copiedFrom = setup.copied_from && (await realPath(setup.copied_from));
  if (copiedFrom) readOnly.push(...readOnly.map((path) => inCopy(path, copiedFrom, root)));
  // The data folder has its own rule, which makes an exception for a workspace inside it.
  return {
    root,
    dataFolder,
    readOnly: [...new Set(readOnly)].filter((path) => path !== dataFolder),
    attachments: await Promise.all((setup.attachments ?? []).map(realPath)),
    allowedSecrets: setup.allow_secret_files,
    copiedFrom,
  };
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

/** The real path of `path`, unless it is out of bounds for that access. */
export async function resolveWithin(bounds: Bounds, path: string, access: Access): Promise<string> {
  const { root, readOnly } = bounds;
  if (path.length > MAX_PATH_CHARS || path.includes('\0')) {
    fail('bad_input', `A path has at most ${MAX_PATH_CHARS} characters, and no NUL among them.`);
  }
  // A fork's model knows the real folder's name from the steps before the fork.
  const given = resolve(root, path);
  const named = attachmentFolderOf(bounds, given) ? given : inCopy(given, bounds.copiedFrom, root);
  const real = await realPath(named);
  if (attachmentFolderOf(bounds, real)) {
    if (access === 'read') return real;
    fail(
      'not_permitted',
      `${path} is attached, and can only be read. Write to a path in the workspace, such as ${basename(real)}.`,
    );
  }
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
}
