import { fail } from '../../../domain/problem';
import { checkRoutes } from '../../../domain/routing/check';
import { nameOf } from '../../../domain/team/agents';
import { reachedFrom } from '../../../domain/team/edges';
import type { JsonSchema } from '../../../protocol/team/model';
import type { Team } from '../../../protocol/team/team';

/** The team with a client's `response_format` as the output of each agent whose result can be the answer. */
export function withOutput(team: Team, output: JsonSchema): Team {
  const onward = team.edges.filter(({ kind }) => kind === 'next' || kind === 'handoff');
  const reached = reachedFrom([team.lead], onward);
  const isLast = (id: string): boolean => !onward.some(({ from, kind }) => from === id && kind === 'next');
  const takesAnyObject = Object.keys(output).join() === 'type' && output.type === 'object';

  const agents = team.agents.map((agent) => {
    if (!reached.has(agent.id) || !isLast(agent.id)) return agent;
    if (agent.output && !takesAnyObject)
      fail('bad_input', `response_format cannot be followed: ${nameOf(agent)} has an output of its own.`);
    return agent.output ? agent : { ...agent, output };
  });
  if (onward.some(({ from, for_each }) => for_each !== undefined && reached.has(from)))
    fail('bad_input', 'response_format cannot be followed: the team answers with a list of results.');
  const fault = [...checkRoutes({ ...team, agents })].find(({ severity }) => severity !== 'warning');
  return fault
    ? fail('bad_input', `response_format cannot be followed. ${fault.message}`)
    : { ...team, agents };
}
