import { createHash } from 'node:crypto';
import { derivedId } from '../../../bus/ids';
import { skillsOf } from '../../../domain/team/agents';
import { BUILT_IN_NAMES } from '../../../protocol/team/skill';
import type { Agent } from '../../../protocol/team/team';
import { usedSkillsIn } from '../../../team-files/copy';
import type { PinnedTeam } from '../../runs/start';
import type { Parts } from './parts';

const CHARS = 8;

/** Of the files in a skills folder that these agents use. A folder that cannot be read counts as empty. */
async function hashesOfSkills(folder: string, agents: Agent[]): Promise<string[]> {
  if (agents.flatMap(skillsOf).every((name) => BUILT_IN_NAMES.includes(name))) return [];
  const files = await usedSkillsIn(folder, agents).catch(() => []);
  return Array.from(files, ([path, bytes]) => createHash('sha256').update(path).update(bytes).digest('hex'));
}

/** Names all that could change a run of the team, the code of its own skills too. */
export async function versionOf(
  { store, agentSetup }: Parts,
  { document, team, subteams = [] }: PinnedTeam,
): Promise<string> {
  const teamPaths = [document.path, ...subteams.map(({ team_path }) => team_path)];
  const folders = new Set(teamPaths.flatMap((path) => agentSetup.foldersOf(path)));
  const code = await Promise.all([...folders].map((folder) => hashesOfSkills(folder, team.agents)));
  const agents = team.agents.map(({ position: _position, color: _color, icon: _icon, ...agent }) => agent);
  const setup = [
    { ...team, agents, sticky_notes: undefined },
    store.preferences.settings().default_model,
    ...code.flat(),
  ];
  return derivedId(setup).slice(0, CHARS);
}
