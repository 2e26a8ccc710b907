// When this process and its descendants wrote to files, by Linux's counters. A scan shows only when a file was written.
import { readFileSync, readdirSync, statfsSync } from 'node:fs';
import { attempt } from '../../domain/attempt';

/** File systems that count what a process writes: ext4, XFS, Btrfs, F2FS and overlayfs. */
const COUNTING = [0xef53, 0x58465342, 0x9123683e, 0xf2f52010, 0x794c7630];

/** `disk` misses more text for a page that is not yet stored. `any` also counts writes to pipes and sockets. */
export type Counter = 'disk' | 'any';

interface Sample extends Record<Counter, string> {
  at: number;
}

function childrenOf(pid: string): string[] {
  return readdirSync(`/proc/${pid}/task`).flatMap(
    (thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, 'ascii').match(/\d+/g) ?? [],
  );
}

/** An ended process's counts go to its parent. This one writes to pipes all the time, so `any` leaves it out. */
function sample(): Sample {
  const children = childrenOf('self');
  const pids = ['self', ...children];
  const sums = { disk: 0, any: 0 };
  for (const pid of pids) {
    const counts = readFileSync(`/proc/${pid}/io`, 'ascii');
    sums.disk += Number(/^write_bytes: (\d+)/m.exec(counts)?.[1]);
    if (pid === 'self') continue;
    sums.any += Number(/^wchar: (\d+)/m.exec(counts)?.[1]);
    pids.push(...childrenOf(pid));
  }
  return { at: Date.now(), disk: String(sums.disk), any: `${sums.any} ${children.join()}` };
}

export class WriteTimes {
  /** The spans in which a counter stood still, in order. */
  private readonly quiet: Record<Counter, { from: number; to: number }[]> = { disk: [], any: [] };
  private last?: Sample;

  private constructor(private readonly countsDisk: boolean) {}

  /** Undefined on a system that has no such counters. */
  static of(root: string): WriteTimes | undefined {
    return attempt(() => {
      readFileSync(`/proc/self/task/${process.pid}/children`);
      readFileSync('/proc/self/io');
      return new WriteTimes(COUNTING.includes(statfsSync(root).type));
    });
  }

  /** A process that ends while it is read spoils a sample. The counts only grow, so the next one covers the gap. */
  sample(): void {
    const [before, now] = [this.last, attempt(sample)];
    if (!now) return;
    this.last = now;
    for (const counter of ['disk', 'any'] as const) {
      if (!before || before[counter] !== now[counter]) continue;
      const span = this.quiet[counter].at(-1);
      if (span?.to === before.at) span.to = now.at;
      else this.quiet[counter].push({ from: before.at, to: now.at });
    }
  }

  /** Whether the writing of files stopped for `ms`, somewhere between those times. */
  paused(ms: number, from: number, to: number): boolean {
    const spans = this.quiet[this.countsDisk ? 'disk' : 'any'];
    return spans.some((span) => Math.min(span.to, to) - Math.max(span.from, from) >= ms);
  }

  /** Whether the counter stood still between those times. */
  wasQuiet(counter: Counter, from: number, to: number): boolean {
    return this.quiet[this.countsDisk ? counter : 'any'].some((span) => span.from <= from && to <= span.to);
  }
}
