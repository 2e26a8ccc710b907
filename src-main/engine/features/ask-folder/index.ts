import { stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { fail } from '../../../domain/problem';
import { MANUAL_WORKSPACE, askTeam, isAskTeam } from '../../../domain/team/ask-team';
import type { Core } from '../../core';
import { type Handlers, type Prefixed, withParts } from '../../feature';
import { expandHome, manualFolder, realPath } from '../../teams/teams';

type Parts = Pick<Core, 'home' | 'teams'>;

async function existingFolder(typed: string): Promise<string> {
  const folder = expandHome(typed);
  if (!isAbsolute(folder)) fail('bad_input', `Give the whole path of the folder, not only "${typed}".`);
  const found = await stat(folder).catch(() => fail('not_found', `There is no folder ${folder}.`));
  if (!found.isDirectory()) fail('bad_input', `${folder} is a file. Give the folder that it is in.`);
  return realPath(folder);
}

const COMMANDS: Handlers<Prefixed<'starter'>, Parts> = {
  async 'starter.open'({ home, teams }, { folder }) {
    const own = join(home, 'teams');
    const chosen = folder === undefined ? undefined : await existingFolder(folder);
    for (const { path, problem } of await teams.list()) {
      if (problem || dirname(path) !== own) continue;
      const document = await teams.read(path);
      const fits = document.workspace === (chosen ?? manualFolder(home));
      if (fits && document.trusted && isAskTeam(document.team)) return document;
    }
    const name = chosen ? `Ask ${basename(chosen) || chosen}` : 'Ask the Muster docs';
    return teams.create(name, askTeam(name, chosen ?? MANUAL_WORKSPACE));
  },
};

/** The team that answers from a folder, and needs no model. */
export const askFolder = (parts: Parts) => ({ commands: withParts(parts, COMMANDS) });
