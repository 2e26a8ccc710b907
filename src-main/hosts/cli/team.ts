import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { type Problem, describeProblem, fail, toProblem } from '../../protocol/problem';
import { skillsOf } from '../../protocol/team';
import type { TeamIssue } from '../../protocol/team-check';
import { readTeamFile } from '../../team/file';
import { type PlacedTeam, unfold } from '../../team/subteams';
import type { WithEngine } from './host';
import { print, tell } from './output';

/** Tells of each warning, and fails if anything blocks a run. */
export function reportIssues(file: string, issues: TeamIssue[]): void {
  const place = ({ line }: TeamIssue): string => (line === undefined ? file : `${file}:${line}`);
  const blocking: string[] = [];
  for (const issue of issues) {
    if (issue.severity === 'warning') tell(`${place(issue)}: warning: ${issue.message}`);
    else blocking.push(`${place(issue)}: ${issue.message}`);
  }
  if (blocking.length > 0) fail('team_invalid', blocking.join('\n'));
}

const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? '' : 's'}`;

export async function validate(withEngine: WithEngine, file: string): Promise<void> {
  const { team, issues } = await readTeamFile(file);
  reportIssues(file, issues);
  const read = async (path: string): Promise<PlacedTeam> => ({
    ...(await readTeamFile(path)),
    path: await realpath(path),
  });
  await unfold(await read(file), read);
  const target = { team_path: resolve(file), trust: true };
  const wanted = [...new Set(team.agents.flatMap(skillsOf))];
  const problems = await withEngine(async (api): Promise<Problem[]> => {
    const [models, skills] = await Promise.all([
      api.call('models.check', target),
      api.call('skill.list', { ...target, wanted }),
    ]);
    const outsiders = team.agents.map(({ a2a, stands_for: address }) => {
      const asked = a2a
        ? api.call('a2a.card', a2a)
        : address && api.call('directory.find', { ...target, address });
      return asked ? asked.then(() => [], toProblem) : [];
    });
    return [
      ...models.problems,
      ...(await Promise.all(outsiders)).flat(),
      ...skills.faults.map(({ problem }) => problem),
    ];
  }).catch((error: unknown) => [toProblem(error)]);
  for (const warning of new Set(problems.map(describeProblem))) tell(`${file}: warning: ${warning}`);
  print(`${file} is valid: ${count(team.agents.length, 'agent')}, ${count(team.edges.length, 'edge')}.`);
}
