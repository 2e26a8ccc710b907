import type { Agent, Team } from '../../protocol/team/team';
import type { AgentChange } from '../../protocol/views/improvement';

function changed(agent: Agent, { field, after }: AgentChange): Agent {
  if (field !== 'model') return { ...agent, [field]: after };
  // A price belongs to its model.
  const { price: _price, ...model } = agent.model ?? {};
  return { ...agent, model: { ...model, name: after } };
}

export function withChanges(team: Team, changes: AgentChange[]): Team {
  const agents = team.agents.map((agent) =>
    changes.filter(({ agent_id }) => agent_id === agent.id).reduce(changed, agent),
  );
  return { ...team, agents };
}

/** With `-` before a line that goes, and `+` before one that comes. */
export function linesOfChange({ before, after }: AgentChange): string[] {
  const [old = [], now = []] = [before, after].map((text) => (text === '' ? [] : text.trimEnd().split('\n')));
  const differs = old.findIndex((line, at) => line !== now[at]);
  const same = differs < 0 ? old.length : differs;
  return [
    ...old.map((line, at) => (at < same ? ' ' : '-') + line),
    ...now.slice(same).map((line) => `+${line}`),
  ];
}
