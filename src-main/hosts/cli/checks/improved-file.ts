// Where `muster improve` puts its result.
import { existsSync, readdirSync } from 'node:fs';
import { cp, mkdir, writeFile } from 'node:fs/promises';
import { dirname, extname, join, resolve } from 'node:path';
import { fail } from '../../../domain/problem';
import { withChanges } from '../../../domain/scores/agent-changes';
import type { TeamDocument } from '../../../protocol/api';
import type { AgentChange } from '../../../protocol/views/improvement';
import { changeCheck, checksFolder, listChecks, saving } from '../../../team-files/checks';
import { anchored, skillsToCopy } from '../../../team-files/copy';
import { readTeamFile, writeTeamFile } from '../../../team-files/file';
import { placeFiles } from '../../../team-files/place';

export function requireFree(out: string): void {
  if (!/\.(ya?ml|json)$/i.test(out)) fail('bad_input', `${out} must end in .yaml or .json.`);
  if (existsSync(out))
    fail('bad_input', `${out} exists already.`, {
      hint: "Name a new file, or the team's own to change that.",
    });
}

/** It keeps the original's comments, and works where it lies: with the same workspace, skills and checks. */
export function writeImproved(original: TeamDocument, changes: AgentChange[], out: string): Promise<void> {
  const { path, text, workspace } = original;
  const changed = withChanges(original.team, changes);
  const isBeside = dirname(out) === dirname(path);
  // Without the key, a team's workspace follows from its file's name.
  const keepsWorkspace = changed.workspace
    ? !isBeside
    : existsSync(workspace) && readdirSync(workspace).length > 0;
  const team = { ...(isBeside ? changed : anchored(changed, path)), ...(keepsWorkspace && { workspace }) };
  return saving(out, async () => {
    await mkdir(dirname(out), { recursive: true });
    const keepsText = extname(out) === extname(path);
    if (keepsText) await writeFile(out, text, { flag: 'wx' });
    await writeTeamFile(out, team, keepsText ? (await readTeamFile(out)).revision : null);
    const skills = join(dirname(out), 'skills');
    if (!existsSync(skills)) await placeFiles(skills, await skillsToCopy(team, path));
    if (existsSync(checksFolder(out))) return;
    await cp(checksFolder(path), checksFolder(out), { recursive: true });
    for (const { path: file, check } of isBeside ? [] : await listChecks(out))
      if (check?.workspace)
        await changeCheck(file, { ...check, workspace: resolve(dirname(path), check.workspace) });
  });
}
