// How another program, or a person in a terminal, starts this installation's CLI.
import { existsSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import type { McpLaunch } from '../../../protocol/commands/mcp';

type Host = Pick<NodeJS.Process, 'env' | 'execPath' | 'platform'> & { versions: { electron?: string } };

/**
 * An AppImage is mounted at a new place each time, so only its own file lasts. Its variables are also inherited from
 * any other AppImage, such as an editor with a terminal.
 */
function appImageOf(buildFolder: string, { env: { APPIMAGE, APPDIR } }: Host): string | undefined {
  if (!APPDIR) return undefined;
  const isInside = buildFolder.endsWith(join(sep, basename(APPDIR), 'resources', 'app', 'out', 'main'));
  return isInside ? APPIMAGE : undefined;
}

/** For a program: it needs no shell and no PATH. */
export function cliLaunch(buildFolder: string, host: Host = process): McpLaunch {
  const appImage = appImageOf(buildFolder, host);
  if (appImage) return { command: appImage, args: [], env: {} };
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
  const program = appImageOf(buildFolder, host) ?? (isInstalled ? script : undefined);
  const quoted = (word: string): string =>
    /^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", windows ? "''" : "'\\''")}'`;
  const words = [...(program ? [program] : ['node', join(buildFolder, 'cli.js')]), ...args];
  return `${windows && program ? '& ' : ''}${words.map(quoted).join(' ')}`;
}
