import { z } from 'zod';
import type { Problem } from '../problem';
import { command, team_path } from './command';

export interface SignIn {
  server: string;
  /** Why it lasts only as long as this host, if so. */
  not_kept?: Problem;
}

const server = { team_path, server: z.string().min(1) };

/** Signing in to a team's MCP servers with OAuth. Tokens never leave the engine, but for the server that they are for. */
export const SIGN_IN_COMMANDS = {
  /** Of the team's servers, those that the user has signed in to. */
  'sign_in.list': command({ team_path })<SignIn[]>(),
  /** Gives the address to open in a browser. It ends an earlier try for that server. `must_keep` needs a keyring. */
  'sign_in.begin': command({ ...server, must_keep: z.boolean().optional() })<string>(),
  /** Waits until the browser has come back. */
  'sign_in.finish': command(server)<SignIn>(),
  /** Forgets the tokens, or ends a try. */
  'sign_in.remove': command(server)(),
};
