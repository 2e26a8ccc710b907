// People validate a file that they have just been sent. So unless the team is trusted, none of its code runs, and no
// server on another machine that it names is called, since such a call could carry any secret from the environment.
import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isLoopback, webAddress } from '../../../domain/addresses';
import { describeProblem, problem, toProblem } from '../../../domain/problem';
import { skillsOf } from '../../../domain/team/agents';
import { counted } from '../../../domain/words/figures';
import type { Api } from '../../../protocol/api';
import type { A2aAddress } from '../../../protocol/frames/outside';
import type { Problem } from '../../../protocol/problem';
import type { Agent } from '../../../protocol/team/team';
import { readTeamFile } from '../../../team-files/file';
import { type PlacedTeam, unfold } from '../../../team-files/subteams';
import { missingWorkspace, problemOfMissing } from '../../../workspace/missing';
import { dataFolder } from '../../home';
import type { WithEngine } from '../host';
import { print, tell } from '../output';
import { reportIssues } from './issues';

const unchecked = (what: string): Problem => problem('team_untrusted', what);

export const isLocal = ({ url, endpoint = url }: A2aAddress): boolean =>
  [url, endpoint].every((address) => isLoopback(webAddress(address).hostname));

async function skillProblems(api: Api, { path, team }: PlacedTeam, trust: boolean): Promise<Problem[]> {
  const wanted = [...new Set(team.agents.flatMap(skillsOf))];
  const { faults } = await api.call('skill.list', { team_path: path, wanted, trust });
  const servers = Object.keys(team.mcp_servers ?? {});
  const hasCode = servers.length > 0 || existsSync(join(dirname(path), 'skills'));
  return faults.map(({ name, problem: cause }) =>
    !trust && hasCode && cause.code === 'skill_missing'
      ? unchecked(`The skill "${name}" was not loaded.`)
      : cause,
  );
}

async function outsiderProblems(
  api: Api,
  { path, team }: PlacedTeam,
  agent: Agent,
  trust: boolean,
): Promise<Problem[]> {
  const { id, a2a, stands_for: address } = agent;
  if (!a2a && !address) return [];
  const servers = a2a ? [a2a] : Object.values(team.partners ?? {});
  if (!trust && !servers.every(isLocal)) return [unchecked(`The outside agent "${id}" was not looked up.`)];
  if (a2a) await api.call('a2a.card', a2a);
  else if (address) await api.call('directory.find', { team_path: path, address, trust: true });
  return [];
}

/** What a valid team lacks on this machine. */
async function problemsOf(api: Api, placed: PlacedTeam, trustOnce: boolean): Promise<Problem[]> {
  const trust = trustOnce || (await api.call('feed.teams', {})).some(({ path }) => path === placed.path);
  const found = await Promise.all([
    api
      .call('models.check', { team_path: placed.path, trust, local_only: !trust })
      .then(({ problems }) => problems),
    ...placed.team.agents.map((agent) =>
      outsiderProblems(api, placed, agent, trust).catch((error: unknown) => [toProblem(error)]),
    ),
    skillProblems(api, placed, trust),
  ]);
  const problems: Problem[] = found.flat();
  const skipped = !trust && problems.some(({ code }) => code === 'team_untrusted');
  const why = 'This team is not trusted, so its own code was not run, and no other machine was called.';
  return skipped ? [...problems, unchecked(`${why} Read it, and add --trust to check those too.`)] : problems;
}

export async function validate(withEngine: WithEngine, file: string, trust = false): Promise<void> {
  const { team, issues } = await readTeamFile(file);
  reportIssues(file, issues);
  const read = async (path: string): Promise<PlacedTeam> => ({
    ...(await readTeamFile(path)),
    path: await realpath(path),
  });
  const placed = await read(file);
  await unfold(placed, read);
  const problems = await withEngine((api) => problemsOf(api, placed, trust)).catch((error: unknown) => [
    toProblem(error),
  ]);
  const { namedWorkspace } = await import('../../../engine/teams/teams');
  const workspace = namedWorkspace(placed.path, team);
  const missing = workspace && missingWorkspace(workspace, dataFolder());
  if (missing && !missing.is_made) problems.push(problemOfMissing(workspace, missing));
  for (const warning of new Set(problems.map(describeProblem))) tell(`${file}: warning: ${warning}`);
  print(`${file} is valid: ${counted(team.agents.length, 'agent')}, ${counted(team.edges.length, 'edge')}.`);
}
