// How another program, or a person in a terminal, starts this installation's CLI.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { McpLaunch } from '../../../protocol/commands/mcp';

type Host = Pick<NodeJS.Process, 'execPath' | 'platform'> & { versions: { electron?: string } };

/** For a program: it needs no shell and no PATH. */
export function cliLaunch(buildFolder: string, host: Host = process): McpLaunch {
  return {
    command: host.execPath,
    args: [join(buildFolder, 'cli.js')],
    env: host.versions.electron ? { ELECTRON_RUN_AS_NODE: '1' } : {},
  };
}

/** For a person: a line to paste, for PowerShell on Windows. */
export function cliLine(buildFolder: string, args: string[], host: Host = process): string {
  const windows = host.platform === 'win32';
  const resources = dirname(dirname(dirname(buildFolder)));
  const script = join(resources, 'bin', windows ? 'muster.cmd' : 'muster');
  const isInstalled = /^resources$/i.test(basename(resources)) && existsSync(script);
  const program = isInstalled ? script : undefined;
  const quoted = (word: string): string =>
    /^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", windows ? "''" : "'\\''")}'`;
  const words = [...(program ? [program] : ['node', join(buildFolder, 'cli.js')]), ...args];
  return `${windows && program ? '& ' : ''}${words.map(quoted).join(' ')}`;
}
