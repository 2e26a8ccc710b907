import { z } from 'zod';
import type { Money } from '../events/money';

export const Capability = z.object({ name: z.string(), description: z.string() });
export type Capability = z.infer<typeof Capability>;

/**
 * `unresponsive`: heartbeats are late. `restarting`: the process ended, and waits out its back-off. `offline`: it is
 * for somebody else to start.
 */
export type AgentStatus = 'starting' | 'online' | 'unresponsive' | 'restarting' | 'offline';

/** One agent process. An agent with `replicas` has an entry for each. */
export interface RegistryEntry {
  agent_id: string;
  replica: number;
  name: string;
  address: string;
  capabilities: Capability[];
  status: AgentStatus;
  /** The number of tasks that it is serving. */
  load: number;
  /** The path of its team's file. */
  team: string;
  pid: number | null;
  restarts: number;
  /** For one that has joined by itself: whether the user runs it on this machine, or it came with a key. */
  remote?: 'standalone' | 'invited';
  /** For a helper: the agent that started it. */
  parent?: string;
  payment_address?: string;
}

export interface SearchResult {
  /** `exact`: the query is a skill's name. `semantic`: ranked by an embedding model. `lexical`: by words. */
  method: 'exact' | 'semantic' | 'lexical';
  /** Why words were matched although an embedding model is set. */
  note?: string;
  /** Best first. Scores run from 0 to 1. */
  agents: {
    agent_id: string;
    name: string;
    score: number;
    capabilities: Capability[];
    /** For a public agent of another team. */
    price?: Money;
    payment_address?: string;
  }[];
}

export const SearchQuery = z.object({
  capability_name: z.string().min(1).max(2000),
  limit: z.int().positive().optional(),
  similarity_threshold: z.number().min(0).max(1).optional(),
});
export type SearchQuery = z.infer<typeof SearchQuery>;

export interface LogLine {
  at: number;
  level: 'debug' | 'info' | 'warn' | 'error';
  text: string;
}
