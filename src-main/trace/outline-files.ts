// Outlines of long runs, saved so that such a run opens at once. They are a cache: the journal can give each again.
import { readFile, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { placeWhole } from '../disk/write-whole';
import type { EventSource, StoredRun } from '../protocol/events/event-source';
import { Outline, type OutlineData } from './outline';

/** Raise it with any change to what an outline holds. Those of another version are built again. */
const FORMAT = 2;

interface Saved {
  format: number;
  run_id: string;
  data: OutlineData;
}

export class OutlineFiles {
  constructor(
    private readonly folder: string,
    private readonly source: EventSource,
  ) {}

  /** Nothing, if the file is missing or damaged, or belongs to a journal that has since been replaced. */
  async load({ id, run_id }: StoredRun): Promise<Outline | undefined> {
    try {
      const saved: Saved = deserialize(await readFile(this.fileOf(id)));
      if (saved.format !== FORMAT || saved.run_id !== run_id) return undefined;
      const outline = new Outline(saved.data);
      const [last] = this.source.events(id, outline.length - 1, outline.length);
      return last?.at === outline.at(outline.length) ? outline : undefined;
    } catch {
      return undefined;
    }
  }

  /** Where it cannot be written, the run only opens more slowly. */
  async save({ id, run_id }: StoredRun, outline: Outline): Promise<void> {
    const bytes = serialize({ format: FORMAT, run_id, data: outline.trimmed() } satisfies Saved);
    await placeWhole(this.fileOf(id), bytes).catch(() => undefined);
  }

  /** Removes the files of runs that were deleted. */
  async sweep(): Promise<void> {
    const names = await readdir(this.folder).catch(() => []);
    const kept = new Set(names.length > 0 ? this.source.runs().map(({ id }) => id) : []);
    const stale = names.filter((name) => !kept.has(Number.parseInt(name)));
    await Promise.allSettled(stale.map((name) => rm(join(this.folder, name), { force: true })));
  }

  private fileOf(id: number): string {
    return join(this.folder, `${id}.outline`);
  }
}
