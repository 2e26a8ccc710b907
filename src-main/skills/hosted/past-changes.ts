// The chat's changes, as one call may see and undo them. The engine has the record, and the guards are applied here.
import { fail } from '../../domain/problem';
import { someOf } from '../../domain/words/figures';
import type { ApprovedFile } from '../../protocol/events/approval';
import type { NamedDiff, PastChange } from '../../protocol/views/changes';
import type { Bounds } from '../../workspace/bounds';
import { noteChange } from '../../workspace/guards/code-changes';
import { guardOfWrite, refuseUnapproved } from '../../workspace/guards/command-files';
import { isWithheld } from '../../workspace/guards/withheld';
import { type Place, locate } from '../../workspace/names';
import type { Reader } from '../../workspace/reader';
import { type Proposal, scopeOfWrites } from '../../workspace/write';
import type { ChangeRecord } from '../runner';

const MOST_NAMED = 300;

export class PastChanges {
  constructor(
    private readonly bounds: Bounds,
    private readonly reader: Reader,
    private readonly record: ChangeRecord,
  ) {}

  list(): Promise<PastChange[]> {
    return this.record.list();
  }

  async diff(change?: number): Promise<string> {
    return this.textOf(await this.record.diff(change));
  }

  async propose(change: number, path?: string): Promise<Proposal> {
    const done = await this.ask(change, path, true);
    const files: ApprovedFile[] = [];
    for (const place of await this.placesOf(done))
      files.push({ path: place.path, guard: await guardOfWrite(this.bounds.root, place) });
    const title = `Undo a change to ${someOf(done.map((file) => file.path))}`;
    const body = await this.textOf(done);
    return { preview: { title, format: 'diff', body, scope: scopeOfWrites(this.bounds) }, files };
  }

  /** Gives the paths that it put back. */
  async undo(change: number, path: string | undefined, approved: ApprovedFile[]): Promise<string[]> {
    const places = await this.placesOf(await this.ask(change, path, true));
    for (const place of places) await refuseUnapproved(this.bounds.root, place, approved);
    await noteChange(
      this.bounds,
      places.map((place) => place.path),
    );
    return (await this.ask(change, path, false)).map((file) => file.path);
  }

  private async ask(change: number, path: string | undefined, dry_run: boolean): Promise<NamedDiff[]> {
    const { done, left } = await this.record.undo({ change, path, dry_run });
    if (left.length > 0) {
      const causes = left.slice(0, 5).map((file) => `${file.path}: ${file.reason}`);
      fail(
        'conflict',
        `Change ${change} cannot be undone as a whole. ${causes.join(' ')} To keep the later work, have it edited back by its diff.`,
      );
    }
    return done.length > 0 ? done : fail('conflict', `Change ${change} has been undone already.`);
  }

  private placesOf(files: NamedDiff[]): Promise<Place[]> {
    return Promise.all(files.map(({ path }) => locate(this.bounds, path, 'write')));
  }

  private async mayShow(path: string): Promise<boolean> {
    const place = await locate(this.bounds, path, 'read');
    await this.reader.localOnly?.require(place);
    return !(await isWithheld(this.reader.withholding, place));
  }

  private async textOf(diffs: NamedDiff[]): Promise<string> {
    const parts: string[] = [];
    for (const { path, text, note } of diffs.slice(0, MOST_NAMED)) {
      const isKept = text !== undefined && !(await this.mayShow(path).catch(() => false));
      if (isKept) parts.push(`${path}: Changed. The user keeps its text private.`);
      else parts.push(...(note ? [`${path}: ${note}`] : []), ...(text ? [text.trimEnd()] : []));
    }
    if (diffs.length > MOST_NAMED) parts.push(`And ${diffs.length - MOST_NAMED} more files.`);
    return parts.join('\n');
  }
}
