import { toProblem } from '../../../domain/problem';
import { type Entry, nameOfKey } from './entries';
import { Faults } from './faults';
import { FiringRuns } from './firing-runs';
import { FolderWatch } from './folder-watch';
import type { Parts } from './parts';
import { followSchedule } from './schedules';
import { ServedTeams } from './served';

const LOOK_MS = 500;

/** Looks at the served triggers twice a second, from the first time that it is woken. */
export class TriggerRunner {
  readonly served: ServedTeams;
  readonly faults: Faults;
  readonly runs: FiringRuns;
  private readonly watches = new Map<string, FolderWatch>();
  private timer?: NodeJS.Timeout;
  private closed = false;

  constructor(private readonly parts: Parts) {
    this.served = new ServedTeams(parts);
    this.faults = new Faults(parts);
    this.runs = new FiringRuns(parts, this.served, this.faults);
  }

  /** Looks now. Once it resolves, a file that appears is new to every served trigger. */
  async wake(): Promise<void> {
    await this.look();
    await Promise.all(this.served.entries('folder').map((entry) => this.lookInFolder(entry)));
  }

  /** Lets the next in line start, without waiting for the next look. */
  runEnded(): void {
    if (this.timer) this.lookIn(0);
  }

  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.timer);
    await this.runs.started();
  }

  private lookIn(ms: number): void {
    clearTimeout(this.timer);
    // Whatever command needs the journal reports what is wrong with it, and the next look tries again.
    if (!this.closed) this.timer = setTimeout(() => void this.look().catch(() => undefined), ms);
  }

  private async look(): Promise<void> {
    try {
      await this.served.refresh();
      if (this.closed) return;
      this.runs.advanceAll();
      for (const entry of this.served.entries('schedule')) this.lookAtSchedule(entry);
      const folders = new Map(this.served.entries('folder').map((entry) => [nameOfKey(entry), entry]));
      for (const name of this.watches.keys()) if (!folders.has(name)) this.watches.delete(name);
      for (const [name, entry] of folders)
        if (this.watches.get(name)?.isDue !== false) void this.lookInFolder(entry);
    } finally {
      this.lookIn(LOOK_MS);
    }
  }

  private lookAtSchedule(entry: Entry): void {
    try {
      if (followSchedule(this.parts, entry, Date.now())) this.runs.advanceAll();
      this.faults.set(entry, 'firing', undefined);
    } catch (error) {
      this.faults.set(entry, 'firing', toProblem(error));
    }
  }

  private async lookInFolder(entry: Entry): Promise<void> {
    const watch = this.watches.get(nameOfKey(entry)) ?? new FolderWatch(this.parts);
    this.watches.set(nameOfKey(entry), watch);
    const fault = await watch.look(entry).then(() => undefined, toProblem);
    if (!this.closed) this.faults.set(entry, 'firing', fault);
  }
}
