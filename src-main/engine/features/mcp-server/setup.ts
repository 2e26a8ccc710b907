import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Core } from '../../core';
import type { Handlers, Prefixed } from '../../feature';
import { realPath } from '../../teams/teams';
import { cliLaunch, cliLine } from './own-command';

type Parts = Pick<Core, 'home' | 'buildFolder'>;

const TOKEN = /^[\w-]{32,}$/;

const only = (teamPath?: string): string[] => (teamPath === undefined ? [] : ['--team', realPath(teamPath)]);

export const mcpSetupCommands: Handlers<Prefixed<'mcp'>, Parts> = {
  'mcp.launch'({ home, buildFolder }, { team_path }) {
    const { OLLAMA_HOST } = process.env;
    const { command, args, env } = cliLaunch(buildFolder);
    return {
      command,
      args: [...args, 'mcp', 'serve', ...only(team_path)],
      // Clients pass on little of their own environment.
      env: {
        ...env,
        MUSTER_HOME: home,
        ...(OLLAMA_HOST && { OLLAMA_HOST }),
      },
    };
  },

  'mcp.command': ({ buildFolder }, { team_path }) =>
    cliLine(buildFolder, ['mcp', 'serve', '--http', ...only(team_path)]),

  async 'mcp.token'({ home }, { renew }) {
    const file = join(home, 'mcp.token');
    const stored = renew ? '' : (await readFile(file, 'utf8').catch(() => '')).trim();
    if (TOKEN.test(stored)) return stored;
    const token = randomBytes(32).toString('base64url');
    await writeFileAtomic(file, `${token}\n`, { mode: 0o600 });
    return token;
  },
};
