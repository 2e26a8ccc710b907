// Which folders a user may choose for a chat, in place of the team's workspace.
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute } from 'node:path';
import { attempt } from '../../domain/attempt';
import { fail } from '../../domain/problem';
import type { TeamDocument } from '../../protocol/api';
import { credentialPaths } from '../../skills/sandbox/policy';
import { missingWorkspace } from '../../workspace/missing';
import { isWithin } from '../../workspace/paths';
import { expandHome, realPath } from './teams';

/** Its real path, or the team's workspace as the team has it, if it is that. */
export function checkFolder(given: string, { workspace }: TeamDocument, dataFolder: string): string {
  const named = expandHome(given);
  const refuse = (why: string, hint = 'Choose the folder of one project.'): never =>
    fail('bad_input', `${given} cannot be the workspace: ${why}.`, { hint });
  if (!isAbsolute(named)) refuse('it is not a whole path', 'Begin it at the top of the disk, or with ~.');
  const folder = realPath(named);
  if (folder === realPath(workspace)) return workspace;
  if (!existsSync(folder)) {
    const meant = missingWorkspace(folder, dataFolder)?.meant;
    refuse(
      'there is no such folder',
      meant ? `Did you mean ${meant}?` : 'Correct the path, or make the folder.',
    );
  }
  if (!statSync(folder).isDirectory()) refuse('it is a file', `Its folder is ${dirname(folder)}.`);
  if (!attempt(() => (accessSync(folder, constants.R_OK | constants.X_OK), true)))
    refuse('you may not read it');
  if (isWithin(folder, dataFolder)) refuse('it belongs to Muster’s data folder');
  if (dirname(folder) === folder || isWithin(realPath(homedir()), folder))
    refuse('it holds all of your files');
  if (credentialPaths().some((keys) => isWithin(folder, realPath(keys)))) refuse('it holds your keys');
  return folder;
}
