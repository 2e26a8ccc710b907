// What a model says of a team that is described in words. It names agents and picks from short lists. Ids, edges and
// skills are worked out from that by code, so whatever it says makes a valid team.
import { z } from 'zod';

export const Sentence = z
  .string()
  .trim()
  .min(1, 'Say what the team should do.')
  .max(2000, 'A description may have at most 2,000 characters.');

export const MAX_SKETCHED = 8;

export const FLOWS = ['in_order', 'manager', 'review', 'route', 'vote'] as const;
export type Flow = (typeof FLOWS)[number];

export const TOOLS = ['none', 'web', 'documents', 'code'] as const;
export type Tools = (typeof TOOLS)[number];

export const PLACES = ['after', 'before', 'reviews', 'helps', 'backs_up'] as const;
export const RELATIONS = [
  'asks',
  'hands_off_to',
  'sends_result_to',
  'is_reviewed_by',
  'is_backed_up_by',
] as const;

export interface Role {
  name: string;
  job: string;
  tools: Tools;
}

export interface Sketch {
  agents: Role[];
  flow: Flow;
  name: string;
}

/** Agents that exist are named by their ids. */
export type TeamChange =
  | ({ action: 'add_agent'; place: (typeof PLACES)[number]; agent: string } & Role)
  | { action: 'remove_agent' | 'make_lead'; agent: string }
  | { action: 'rename_agent'; agent: string; name: string }
  | { action: 'add_instruction'; agent: string; instruction: string }
  | { action: 'give_tools'; agent: string; tools: Tools }
  | { action: 'connect'; from: string; relation: (typeof RELATIONS)[number]; to: string }
  | { action: 'disconnect'; from: string; to: string };

export interface Described<Value> {
  value: Value;
  /** The model that answered. */
  model: string;
}
