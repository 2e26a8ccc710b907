import { closest } from 'fastest-levenshtein';
import { nameKey } from '../../../domain/names';
import { fail } from '../../../domain/problem';
import { prefixEntry } from '../../../domain/run/approvals';
import { isStandIn, skillsOf } from '../../../domain/team/agents';
import { SEND_TASK } from '../../../protocol/frames/outside';
import { BUILT_IN_NAMES } from '../../../protocol/team/skill';
import type { Agent } from '../../../protocol/team/team';
import { AgentSetup } from '../../agents/agent-setup';
import type { TeamPlace } from '../../agents/team-place';
import { SkillFolders } from './folders';

const COMMAND_SKILLS = ['run_command', 'run_test'];

async function resolvePrefix(given: string): Promise<string> {
  const [, skill = '', words = ''] = /^([^(]*)\((.*)\)$/s.exec(given) ?? [];
  if (!COMMAND_SKILLS.includes(skill))
    fail(
      'bad_input',
      `"${given}" cannot be allowed. Write a prefix as run_command(npm test) or run_test(npm test).`,
    );
  const prefix = words.trim().replace(/ +/g, ' ');
  const { prefixes } = (await import('../../../skills/sandbox/command-prefixes')).prefixesOf(prefix);
  if (!prefixes?.includes(prefix))
    fail('bad_input', `"${words}" is no prefix of a command.`, {
      hint: 'A prefix is up to 8 words, without quotes, * or other signs of the shell. It covers any plain arguments.',
    });
  return prefixEntry(skill, prefix);
}

/**
 * The skills that an allow-list means, by their exact names. An MCP server stands for its tools, and an outside agent's id for
 * sending it tasks. A name that means
 * nothing is refused now: an unattended run would find out only when it paused. The team must be trusted.
 */
export async function resolveAllowList(
  agentSetup: AgentSetup,
  skillFolders: SkillFolders,
  place: TeamPlace,
  entries: string[],
): Promise<string[]> {
  const names = await Promise.all(
    entries.map((entry) => (entry.includes('(') ? resolvePrefix(entry) : entry)),
  );
  const listed = place.team.agents.flatMap((agent) =>
    isStandIn(agent) || agent.acp ? [agent.id] : skillsOf(agent),
  );
  const isServer = (name: string): boolean => Object.hasOwn(place.team.mcp_servers ?? {}, name);
  const isPlain = (name: string): boolean =>
    name === '*' || name.includes('(') || (listed.includes(name) && !isServer(name));
  if (names.every(isPlain)) return names;

  const { skills, faults } = await skillFolders.list(agentSetup.skillsFor(place).setup);
  const known = [...new Set([...listed, ...skills.map(({ name }) => name)])];
  return names.flatMap((given) => {
    if (isPlain(given)) return [given];
    const [match, rival] = known.includes(given)
      ? [given]
      : known.filter((one) => nameKey(one) === nameKey(given));
    if (match !== undefined && rival === undefined)
      return [match, ...skills.filter(({ server }) => server === match).map(({ name }) => name)];
    // A server that did not start cannot say which tools it has.
    if (faults.some(({ source }) => source === 'mcp')) return [given];
    // Nor are the skills of an agent that runs elsewhere known before it joins.
    if (place.team.agents.some(({ remote }) => remote)) return [given];
    return fail('bad_input', `There is no skill "${given}" to allow.`, {
      hint: `The nearest name is "${closest(given, known)}".`,
    });
  });
}

/** An agent outside the team is allowed by its id. */
export function allowedAs(agent: Agent, skill: string): string | undefined {
  const isOutside = agent.acp ? !BUILT_IN_NAMES.includes(skill) : skill === SEND_TASK;
  return isOutside ? agent.id : undefined;
}
