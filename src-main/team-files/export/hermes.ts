// An agent as a Hermes-style `config.yml`. What that form has no key for stands under `muster`.
import { nameOf } from '../../domain/team/agents';
import { mergeModel } from '../../domain/team/model-layers';
import { DEFAULT_PROVIDER } from '../../protocol/team/model';
import type { Agent, Team } from '../../protocol/team/team';

export const HERMES_VERSION = 1;
/** No such file is written, but the team's checks and inner teams lie as if it stood beside the agents' folders. */
export const HERMES_TEAM_PLACE = 'team.yaml';

const HOST = '127.0.0.1';
const REGISTRY_PORT = 8000;

export function providerBlock(team: Pick<Team, 'model'>, agent: Pick<Agent, 'model'>): object {
  const { provider = DEFAULT_PROVIDER, name, base_url, api_key } = mergeModel({}, team.model, agent.model);
  return { default: provider, [provider]: { model: name, api_base: base_url, api_key } };
}

/** The lead hosts the registry, and holds what belongs to the whole team. */
export function hermesConfig(team: Team, agent: Agent): object {
  const { id, name, description, instructions, ...rest } = agent;
  const { agents, ...shared } = team;
  const isLead = id === team.lead;
  // Where `agent.name` only repeats the id, an import takes the agent to have no name.
  const own = name !== undefined && (name !== nameOf(agent) || name === id) ? { name, ...rest } : rest;
  return {
    agent: { name: nameOf(agent), description, instructions },
    llm_provider: providerBlock(team, agent),
    collaboration: {
      enabled: true,
      agent_id: id,
      host: HOST,
      port: REGISTRY_PORT + 1 + agents.indexOf(agent),
      ...(isLead
        ? { registry: { enabled: true, host: HOST, port: REGISTRY_PORT } }
        : { registry_url: `http://${HOST}:${REGISTRY_PORT}` }),
    },
    muster: {
      version: HERMES_VERSION,
      agent: own,
      ...(isLead && { team: shared, order: agents.map((one) => one.id) }),
    },
  };
}
