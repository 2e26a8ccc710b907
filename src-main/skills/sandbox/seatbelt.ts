import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { foldersAbove, isWithin } from '../../workspace/paths';
import type { Policy, Wrapper } from './policy';

const BASE = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read* ipc-posix-sem ipc-posix-shm pseudo-tty)
(allow signal process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))`;

const NETWORK = `(allow system-socket)
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip))
(allow mach-lookup (global-name "com.apple.trustd.agent") (global-name "com.apple.networkd")
  (global-name "com.apple.SystemConfiguration.configd") (global-name "com.apple.SystemConfiguration.DNSConfiguration"))`;

const TEAM_FILES = String.raw`(regex #"\.[tT][eE][aA][mM]\.([yY][aA]?[mM][lL]|[jJ][sS][oO][nN])$")`;

const LOOPBACK = `(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))`;

/** The TCP and UDP ports of this machine's own servers, from what `netstat -an` prints. */
export function portsIn(netstat: string): number[] {
  const found = netstat.matchAll(/^(?:tcp|udp)\d*\s+\d+\s+\d+\s+\S*\.(\d+)\s+\*\.\*/gm);
  return [...new Set([...found].map(([, port]) => Number(port)))];
}

/** Undefined if they cannot be told. */
export const portsInUse = (): Promise<number[] | undefined> =>
  promisify(execFile)('/usr/sbin/netstat', ['-an']).then(
    ({ stdout }) => portsIn(stdout),
    () => undefined,
  );

/**
 * Of the rules that match, the last wins. Paths are passed as parameters, so that none is read as a rule. Given the
 * ports in use, a command without the network can still reach the servers that it starts itself, as tests do.
 */
export function seatbelt(policy: Policy, scratch: string, usedPorts?: number[]): Wrapper {
  const { root, original, readOnly, network, env } = policy;
  const hidden = original ? [...policy.hidden, original] : policy.hidden;
  const args: string[] = [];
  const filter = (kind: 'subpath' | 'literal', path: string): string => {
    const name = `P${args.length / 2}`;
    args.push('-D', `${name}=${path}`);
    return `(${kind} (param "${name}"))`;
  };
  const hide = (path: string): string => `(deny file-read-data file-write* ${filter('subpath', path)})`;
  const pin = (path: string): string[] =>
    foldersAbove(path)
      .filter((up) => isWithin(up, root))
      .map((up) => `(deny file-write-unlink ${filter('literal', up)})`);
  const inside = hidden.filter((path) => isWithin(path, root));
  const ownServers = (ports: number[]): string[] => [
    LOOPBACK,
    ...ports.map((port) => `(deny network-outbound (remote ip "localhost:${port}"))`),
    '(allow system-socket (socket-domain AF_UNIX))',
    `(allow network-bind (local unix-socket ${filter('subpath', scratch)}))`,
    `(allow network-outbound (remote unix-socket ${filter('subpath', scratch)}))`,
  ];
  const profile = [
    BASE,
    ...(network ? [NETWORK] : []),
    ...hidden.filter((path) => !inside.includes(path)).map(hide),
    `(allow file-read-data file-write* ${filter('subpath', root)} ${filter('subpath', scratch)})`,
    ...inside.map(hide),
    ...(policy.shown ?? []).map((path) => `(allow file-read-data ${filter('subpath', path)})`),
    ...readOnly.map((path) => `(deny file-write* ${filter('subpath', path)})`),
    ...(policy.caches ?? []).map((path) => `(allow file-write* ${filter('subpath', path)})`),
    ...[...readOnly, ...inside].flatMap(pin),
    `(deny file-write* ${TEAM_FILES})`,
    ...(usedPorts ? ownServers(network ? [] : usedPorts) : []),
  ].join('\n');
  return {
    program: '/usr/bin/sandbox-exec',
    args: [...args, '-p', profile],
    env: { ...env, TMPDIR: scratch, XDG_CACHE_HOME: scratch, npm_config_cache: scratch },
  };
}
