// A real GNOME Keyring on a session bus of its own, so that no test touches the user's.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import which from 'which';

const PROGRAMS = ['dbus-daemon', 'dbus-send', 'gnome-keyring-daemon'];
export const canStartKeyring = PROGRAMS.every((name) => which.sync(name, { nothrow: true }));

const configOf = (folder: string) => `<busconfig><type>session</type><listen>unix:dir=${folder}</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`;
const LIST_NAMES = ['--print-reply', '--dest=org.freedesktop.DBus', '/', 'org.freedesktop.DBus.ListNames'];

/** `address` is for DBUS_SESSION_BUS_ADDRESS. */
export async function startKeyring() {
  const folder = mkdtempSync(join(tmpdir(), 'keyring-'));
  writeFileSync(join(folder, 'bus.conf'), configOf(folder));
  const bus = spawn('dbus-daemon', ['--config-file=bus.conf', '--nofork', '--print-address'], {
    cwd: folder,
  });
  const address = String(await once(bus.stdout, 'data')).trim();
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    XDG_RUNTIME_DIR: folder,
    DBUS_SESSION_BUS_ADDRESS: address,
  };
  const daemon = spawn('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], { env });
  daemon.stdin.end('password');
  while (!String(execFileSync('dbus-send', LIST_NAMES, { env })).includes('org.freedesktop.secrets')) {
    if (daemon.exitCode !== null) throw new Error(`The keyring has ended: ${daemon.stderr.read()}`);
    await sleep(25);
  }
  return {
    address,
    async close() {
      for (const child of [daemon, bus]) if (child.kill()) await once(child, 'exit');
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
