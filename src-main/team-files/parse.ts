import { checkTriggers } from '../domain/features/triggers/check';
import { toProblem } from '../domain/problem';
import { checkTeam } from '../domain/team/check';
import { TEAM_VERSION, Team, type TeamIssue } from '../protocol/team/team';
import { checkSecrets } from './literal-secrets';
import { describeSchemaIssue } from './schema-issue';
import { readSource } from './source';
import { ValueReader } from './value';

export interface ParsedTeam {
  team: Team;
  /** What blocks a run, then what only warns. Each has its line. */
  issues: TeamIssue[];
}

const foldId = (id: string): string => id.normalize('NFKC').trim().toLowerCase();

/** Spells each reference to an agent as the agent spells its id. */
function respellReferences(team: Team): Team {
  const exact = new Set(team.agents.map(({ id }) => id));
  const folded = new Map(team.agents.map(({ id }) => [foldId(id), id]));
  const idOf = (reference: string): string =>
    exact.has(reference) ? reference : (folded.get(foldId(reference)) ?? reference);
  const edges = team.edges.map((edge) => ({ ...edge, from: idOf(edge.from), to: idOf(edge.to) }));
  return { ...team, lead: idOf(team.lead), edges };
}

/** Reads YAML or JSON. A file that cannot be a team throws `team_invalid`, with "file:line: cause". */
export function parseTeam(text: string, fileName: string): ParsedTeam {
  const reader = new ValueReader(readSource(text, fileName));
  const { refuseAt } = reader;

  const value = reader.read();
  if (value === null) return refuseAt([], 'The file is empty.');
  if (typeof value !== 'object' || Array.isArray(value)) {
    return refuseAt([], 'This is not a team file: it must have the keys version, name, lead and agents.');
  }
  if ('version' in value && typeof value.version === 'number' && value.version > TEAM_VERSION) {
    const cause = `The file has version ${value.version}, which is newer than this Muster reads (${TEAM_VERSION}).`;
    return refuseAt(['version'], `${cause} Update Muster.`);
  }

  const parsed = Team.safeParse(value, { reportInput: true });
  if (!parsed.success) {
    const issue = parsed.error.issues[0]!;
    const typo = reader.misspellingOf(issue.path);
    if (issue.input !== undefined || !typo) return refuseAt(issue.path, describeSchemaIssue(issue));
    return refuseAt(typo, `${describeSchemaIssue(issue)} Is "${typo.at(-1)}" meant to be it?`);
  }

  const team = respellReferences(parsed.data);
  const issues = [...checkSecrets(team), ...checkTeam(team), ...checkTriggers(team), ...reader.warnings];
  const broken = issues.find(({ severity }) => severity === 'broken');
  if (broken) return refuseAt(broken.path, broken.message);
  return {
    team,
    issues: issues.map((issue) => {
      const [section, index] = issue.path;
      const agent = section === 'agents' && typeof index === 'number' ? team.agents[index] : undefined;
      return { ...(agent && { agent_id: agent.id }), ...issue, line: reader.lineOf(issue.path) };
    }),
  };
}

/** The team as it would read back from a file. `onFault` gets the cause without a line, since there is no file. */
export function readBack(team: Team, onFault: (cause: string) => never): Team {
  try {
    return parseTeam(JSON.stringify(team), '').team;
  } catch (error) {
    return onFault(toProblem(error).message.replace(/^:\d+: /, ''));
  }
}
