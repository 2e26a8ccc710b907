// The outside coding agents that Muster knows by name.
import type { AcpProgram } from '../../protocol/team/acp';
import type { Agent, Team } from '../../protocol/team/team';

export interface KnownProgram {
  id: string;
  name: string;
  /** The names that its command has had, the present one first. */
  commands: [string, ...string[]];
  args?: string[];
  install: string;
  /** Where the user signs in. */
  login: string;
}

export const OPENCODE: KnownProgram = {
  id: 'opencode',
  name: 'opencode',
  commands: ['opencode'],
  args: ['acp'],
  install: 'npm install -g opencode-ai',
  login: 'opencode auth login',
};

export const KNOWN_PROGRAMS: KnownProgram[] = [
  OPENCODE,
  {
    id: 'claude',
    name: 'Claude Code',
    commands: ['claude-agent-acp', 'claude-code-acp'],
    install: 'npm install -g @agentclientprotocol/claude-agent-acp',
    login: 'claude /login',
  },
  {
    id: 'codex',
    name: 'Codex',
    commands: ['codex-acp'],
    install: 'npm install -g @agentclientprotocol/codex-acp',
    login: 'codex login',
  },
  {
    id: 'gemini',
    name: 'Gemini CLI',
    commands: ['gemini'],
    args: ['--acp'],
    install: 'npm install -g @google/gemini-cli',
    login: 'gemini',
  },
];

export function knownAs(command: string): KnownProgram | undefined {
  const name = command.replace(/^.*[/\\]|\.(exe|cmd)$/gi, '');
  return KNOWN_PROGRAMS.find(({ commands }) => commands.includes(name));
}

export function programOf({ commands, args }: KnownProgram, command = commands[0]): AcpProgram {
  return { command, ...(args && { args }) };
}

export function agentFor(known: KnownProgram, command?: string): Agent {
  const description = 'Reads and changes the code in the workspace, and runs commands.';
  return { id: known.id, name: known.name, description, acp: programOf(known, command) };
}

export const commandLineOf = ({ command, args = [] }: AcpProgram): string => [command, ...args].join(' ');

/** A template, with the first of the `installed` agents' programs in place of the one that it names. */
export function withInstalled(team: Team, [installed]: Agent[]): Team {
  const agents = team.agents.map((agent) =>
    agent.acp && installed ? { ...agent, acp: installed.acp } : agent,
  );
  return { ...team, agents };
}
