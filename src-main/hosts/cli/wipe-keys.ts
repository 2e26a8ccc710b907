import { closeSync, openSync, readFileSync, writeSync } from 'node:fs';
import { attempt } from '../../domain/attempt';
import { isPrivateKey } from '../../domain/secrets/private-keys';

/** The place of `env_start` in `/proc/self/stat`, among the fields after the program's name. */
const ENV_START = 47;

/**
 * Linux shows the environment that a process was started with to all of its user's processes, and so to a skill or a
 * command that no sandbox holds. This blanks the wallets' keys in that copy. `process.env` still has them.
 */
export function wipeKeysFromStartEnvironment(): void {
  const keys = Object.entries(process.env).filter(([, value]) => isPrivateKey(value));
  if (process.platform !== 'linux' || keys.length === 0) return;
  attempt(() => {
    const stat = readFileSync('/proc/self/stat', 'latin1');
    const start = Number(stat.slice(stat.lastIndexOf(')') + 2).split(' ')[ENV_START]);
    if (!start) return;
    const shown = readFileSync('/proc/self/environ');
    const memory = openSync('/proc/self/mem', 'r+');
    try {
      for (const [name, value = ''] of keys) {
        // Setting a variable moves it out of that copy.
        process.env[name] = value;
        const entry = Buffer.from(`${name}=${value}\0`);
        // One name may end in another.
        const at = Buffer.concat([Buffer.alloc(1), shown]).indexOf(Buffer.concat([Buffer.alloc(1), entry]));
        if (at >= 0) writeSync(memory, Buffer.alloc(entry.length), 0, entry.length, start + at);
      }
    } finally {
      closeSync(memory);
    }
  });
}
