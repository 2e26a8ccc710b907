import { z } from 'zod';
import { type LogLine, type RegistryEntry, SearchQuery, type SearchResult } from '../frames/registry';
import { HostName, Port } from '../frames/wire';
import { Agent, Edge, Team } from '../team/team';
import type { Invited, NetworkStatus } from '../views/network';
import { command, team_path } from './command';

/** A team's registry, and agents that join it from elsewhere. */
export const NETWORK_COMMANDS = {
  /** This machine's addresses, for an invitation. */
  'network.addresses': command({})<string[]>(),
  /** Null for a team that has never had an agent from elsewhere. */
  'network.status': command({ team_path })<NetworkStatus | null>(),
  /** The registries that have run on this data folder. */
  'network.registries': command({})<NetworkStatus[]>(),
  /** Hosts a registry until this engine closes. Its team is kept in the data folder, and grows as agents join. */
  'network.host': command({
    host: HostName,
    port: Port,
    lead: Agent.shape.id.optional(),
    edges: z.array(Edge).optional(),
    limits: Team.shape.limits,
  })<{ team_path: string }>(),
  /** Adds the agent to the team's file if it is new, marks it `remote`, and revokes any key that it had. */
  'network.invite': command({
    team_path,
    agent_id: z.string().trim().min(1, 'Name the agent.').max(100),
    name: z.string().max(200).optional(),
    /** How the other machine reaches this one. */
    address: HostName.optional(),
    port: Port.optional(),
    hours: z.number().positive().max(720).default(24),
  })<Invited>(),
  'network.revoke': command({ team_path, agent_id: z.string() })(),

  'registry.list': command({ team_path })<RegistryEntry[]>(),
  'registry.search': command({ team_path, ...SearchQuery.shape })<SearchResult>(),
  'agent.log': command({ team_path, agent_id: z.string() })<LogLine[]>(),
};
