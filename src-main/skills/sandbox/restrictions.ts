// A sandbox that forbids only what it is told to, for a program that needs the network, its login and its own folders.
import { statSync } from 'node:fs';
import type { Sandbox } from './shell';

/** Each rule covers a real path and all that is in it. Of those that cover a file, the last holds. */
export type Restriction = { path: string; access: 'none' | 'read' | 'write' };

function mountFor({ path, access }: Restriction): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return [];
  if (access !== 'none') return [access === 'read' ? '--ro-bind' : '--bind', path, path];
  return stats.isDirectory() ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path];
}

function ruleFor({ access }: Restriction, at: number): string {
  const where = `(subpath (param "P${at}"))`;
  const verdict = (isAllowed: boolean): string => (isAllowed ? 'allow' : 'deny');
  return `(${verdict(access !== 'none')} file-read-data ${where})(${verdict(access === 'write')} file-write* ${where})`;
}

/** The start of a command line that runs the rest in `folder`, under these rules. */
export function restricted(sandbox: NonNullable<Sandbox>, rules: Restriction[], folder: string): string[] {
  if (sandbox === 'seatbelt')
    return [
      '/usr/bin/sandbox-exec',
      ...rules.flatMap(({ path }, at) => ['-D', `P${at}=${path}`]),
      '-p',
      ['(version 1)(allow default)', ...rules.map(ruleFor)].join('\n'),
    ];
  // Other processes are out of sight, since /proc shows the files as each of them sees them.
  return [
    ['bwrap', '--unshare-pid', '--die-with-parent', '--cap-drop', 'ALL'],
    ['--dev-bind', '/', '/', '--proc', '/proc'],
    rules.flatMap(mountFor),
    ['--chdir', folder, '--'],
  ].flat();
}
