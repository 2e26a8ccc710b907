import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { realPath } from '../teams';
import type { Handlers, Prefixed } from './context';

const TOKEN = /^[\w-]{32,}$/;

export const mcpSetupCommands: Handlers<Prefixed<'mcp'>> = {
  'mcp.launch'({ home, buildFolder }, { team_path }) {
    const { OLLAMA_HOST } = process.env;
    const only = team_path === undefined ? [] : ['--team', realPath(team_path)];
    return {
      command: process.execPath,
      args: [join(buildFolder, 'cli.js'), 'mcp', 'serve', ...only],
      // Clients pass on little of their own environment.
      env: {
        ...(process.versions.electron && { ELECTRON_RUN_AS_NODE: '1' }),
        MUSTER_HOME: home,
        ...(OLLAMA_HOST && { OLLAMA_HOST }),
      },
    };
  },

  async 'mcp.token'({ home }, { renew }) {
    const file = join(home, 'mcp.token');
    const stored = renew ? '' : (await readFile(file, 'utf8').catch(() => '')).trim();
    if (TOKEN.test(stored)) return stored;
    const token = randomBytes(32).toString('base64url');
    await writeFileAtomic(file, `${token}\n`, { mode: 0o600 });
    return token;
  },
};
