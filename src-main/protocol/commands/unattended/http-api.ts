import { z } from 'zod';
import type { Problem } from '../../problem';
import { command } from '../command';

/** They differ, so that both can run at once. */
export const HTTP_PORT = { host: 7340, app: 7341 } as const;

export const HTTP_MAX = {
  chatBytes: 8 * 1024 * 1024,
  hookBytes: 1024 * 1024,
  /** The text of all of a request's messages. */
  chatChars: 1_000_000,
  requestsPerMinute: 1200,
  /** Completions that are under way. */
  runs: 32,
  connections: 512,
  idempotencyKeyChars: 255,
  /** How long a completion waits for a person. Node's `fetch` gives up after five minutes. */
  approvalSeconds: 240,
} as const;

/** Neither is set while there is nothing to serve. */
export interface HttpStatus {
  url?: string;
  problem?: Problem;
}

export const HTTP_COMMANDS = {
  /** The app's listener, once it has followed the switches and the settings. */
  'http.status': command({})<HttpStatus>(),
  /** Where the key in force comes from. */
  'http.key': command({})<'environment' | 'stored' | 'none'>(),
  /** Replaces the stored key. Only its hash is kept. */
  'http.make_key': command({})<string>(),
  'http.admits': command({ key: z.string() })<boolean>(),
};
