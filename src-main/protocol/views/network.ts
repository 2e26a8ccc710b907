// What the API says of a team's listener and keys.
import type { Problem } from '../problem';

export const DEFAULT_REGISTRY_PORT = 8000;

export interface KeyInfo {
  agent_id: string;
  state: 'invited' | 'expired' | 'joined';
  /** When the invitation runs out, or when the agent joined. */
  at: number;
  /** Of the agent's own key, which its terminal prints too. */
  fingerprint?: string;
}

export interface NetworkStatus {
  team_path: string;
  /** A registry is hosted only by `muster registry` or `muster start`; any other team by whoever needs it first. */
  registry: boolean;
  host: string;
  port: number;
  listening: 'here' | 'elsewhere' | 'no';
  /** Why nobody listens, where somebody should. */
  problem?: Problem;
  keys: KeyInfo[];
}

export interface Invited {
  agent_id: string;
  invitation: string;
  address: string;
  expires_at: number;
}
