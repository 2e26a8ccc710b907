import which from 'which';
import { problem } from '../domain/problem';
import { knownAs } from '../domain/team/coding-agents';
import type { Problem } from '../protocol/problem';
import type { AcpProgram } from '../protocol/team/acp';

/** The file that an outside coding agent's command stands for, if there is one. */
export async function findProgram({ command, env }: AcpProgram): Promise<string | null> {
  return which(command, { nothrow: true, path: env?.PATH });
}

export function programMissing({ command }: AcpProgram): Problem {
  return problem('acp_missing', `The program "${command}" was not found.`, {
    hint: "Install it, or give its full path as the agent's command.",
    command: knownAs(command)?.install,
  });
}
