// The memory of an engine and its agents, as each process sees its own.
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';

/** In MiB. */
interface Memory {
  name: string;
  /** The heap and the buffers. */
  live: number;
  resident: number;
  peak: number;
}

/** `env` puts the probe into a process and its agents, and caps the heap of each at `heapMib`. */
export function createProbe(parent: string, heapMib?: number) {
  const folder = join(parent, 'probe');
  mkdirSync(folder);
  const read = (name: string): Memory => JSON.parse(readFileSync(join(folder, name), 'utf8'));
  const cap = heapMib ? ` --max-old-space-size=${heapMib}` : '';
  return {
    env: {
      MUSTER_PROBE: folder,
      NODE_OPTIONS: `--require ${JSON.stringify(join(import.meta.dirname, 'probe.cjs'))}${cap}`,
    },
    /** Of a living process, once it has collected its garbage. */
    async measure(pid: number): Promise<Memory> {
      const file = join(folder, `${pid}.json`);
      rmSync(file, { force: true });
      process.kill(pid, 'SIGUSR2');
      await expect.poll(() => existsSync(file)).toBe(true);
      return read(`${pid}.json`);
    },
    /** The last word of each process. */
    reports: (): Memory[] =>
      readdirSync(folder)
        .filter((name) => name.endsWith('.json'))
        .map(read),
  };
}
