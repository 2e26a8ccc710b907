// The files that the user attached to the chat. They lie outside the workspace, go by their full path, and are only read.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isWithin, shownPath } from './paths';

interface Folders {
  root: string;
  attachments?: string[];
}

export const attachmentFolderOf = ({ attachments = [] }: Folders, real: string): string | undefined =>
  attachments.find((folder) => isWithin(real, folder));

/** A real path as skills and models see it. */
export const pathAsShown = (folders: Folders, real: string): string =>
  attachmentFolderOf(folders, real) ? real : shownPath(real, folders.root);

/** Small models shorten a long path to the file's name, or slip in its middle. */
export function attachmentMeantBy({ attachments = [] }: Folders, given: string): string | undefined {
  const written = given.replaceAll('\\', '/').replace(/^\.\/|\/$/g, '');
  if (written.includes('/') && !/(^|\/)attachments\//.test(written)) return undefined;
  const name = written === 'attachments' ? '' : basename(written);
  return attachments.map((folder) => join(folder, name)).find((path) => existsSync(path));
}
