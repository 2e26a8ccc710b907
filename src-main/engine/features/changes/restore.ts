// Carries out an undo, a redo or an apply, file by file. A dry run takes the same decisions, and touches nothing.
import { randomUUID } from 'node:crypto';
import { join, posix } from 'node:path';
import { byPath, fileChange, inWritingOrder, isListed, isSameVersion } from '../../../domain/files/versions';
import { toProblem } from '../../../domain/problem';
import type { ParsedInput } from '../../../protocol/api';
import { MERGE } from '../../../protocol/frames/own-copy';
import { BUILT_IN_NAMES } from '../../../protocol/team/skill';
import type { FileVersion, Restoration } from '../../../protocol/views/changes';
import { inTurn } from '../../../workspace/lock';
import { realPath } from '../../../workspace/paths';
import { foldersAbove } from '../../../workspace/versions/capture';
import { Recorder } from '../../../workspace/versions/recorder';
import { putVersion, readVersion } from '../../../workspace/versions/restore';
import { namesIn, scanPath, versionOf } from '../../../workspace/versions/scan';
import { type Author, addStep } from '../../../workspace/versions/steps';
import type { VersionStore } from '../../../workspace/versions/store';
import { whyNotRestorable } from './net';
import type { Planned } from './plan';

type Request = ParsedInput<'changes.restore'>;

/** Also those that a later undo found taken back already, as after a crash. */
const STAND_AGAIN = `UPDATE changes SET undone_by = NULL WHERE undone_by >= ? AND path = ?
  AND (SELECT run_id = ? AND folder = ? AND kind = 'step' FROM steps WHERE id = step)`;

class Restorer {
  readonly outcome: Restoration = { done: [], left: [] };
  private readonly key = randomUUID();
  private readonly steps = new Map<string, number>();
  /** What a dry run would have put where, by real path. */
  private readonly imagined = new Map<string, FileVersion | null>();

  constructor(
    private readonly store: VersionStore,
    private readonly request: Request,
    private readonly author?: Author,
  ) {}

  async imagine(file: Planned): Promise<void> {
    const { folder, path, wanted } = file;
    const found = readVersion(folder, path);
    if (!(await this.mayReplace(file, found))) return;
    this.imagined.set(join(folder, path), wanted);
    this.outcome.done.push(fileChange(folder, path, found, wanted));
  }

  perform(file: Planned): Promise<void> {
    const { store } = this;
    const { folder, path, wanted } = file;
    const replace = async (recorder: Recorder): Promise<void> => {
      const paths = [...foldersAbove(path), path];
      const entries = await recorder.lookAt(paths);
      const found = versionOf(entries.get(path));
      if (isSameVersion(found, wanted) && !file.obstacle) return this.markReverted(file);
      if (!(await this.mayReplace(file, found))) return;
      const missing = wanted ? paths.filter((one) => !entries.has(one)) : [];
      const planned = new Map([...missing.map((one) => [one, undefined] as const), [path, wanted]]);
      try {
        // An action replaces only what was stored long ago, and needs no sync.
        await recorder.change(
          this.stepIn(folder),
          entries,
          planned,
          () => putVersion(store, folder, path, found, wanted),
          this.author !== undefined,
        );
      } catch (error) {
        return void this.leave(file, `It could not be written: ${toProblem(error).message}.`);
      }
      this.markReverted(file);
      this.outcome.done.push(fileChange(folder, path, found, wanted));
    };
    return inTurn(store.dataFolder, join(folder, path), () =>
      Recorder.exclusively(store, folder, this.request.run_id, replace),
    );
  }

  private async mayReplace(file: Planned, found: FileVersion | null): Promise<boolean> {
    const { folder, path, expected, wanted, obstacle } = file;
    if (isSameVersion(found, wanted) && !obstacle) return false;
    if (obstacle) return !(wanted === null && found === null) && this.leave(file, obstacle);
    const inTheWay = await this.inTheWay(file);
    if (inTheWay) return this.leave(file, inTheWay);
    if (!expected.some((one) => isSameVersion(one, found)))
      return this.leave(file, found ? 'It has changed since.' : 'It has been deleted since.');
    const unkept = whyNotRestorable(this.store, path, this.request.dry_run ? [] : [found]);
    if (unkept) return this.leave(file, unkept);
    if (found?.kind !== 'folder' || wanted?.kind === 'folder') return true;
    const stays = (name: string): boolean => this.imagined.get(join(folder, path, name)) !== null;
    return (
      !namesIn(join(folder, path)).some(stays) ||
      this.leave(file, 'A folder with other files is in its place.')
    );
  }

  /** A write below a link would land elsewhere, perhaps outside the workspace. */
  private async inTheWay({ folder, path }: Planned): Promise<string | undefined> {
    if ((await realPath(folder)) !== folder) return 'The workspace is now a link.';
    for (const above of foldersAbove(path)) {
      const real = join(folder, above);
      const kind = (this.imagined.has(real) ? this.imagined.get(real) : scanPath(folder, above))?.kind;
      if (kind === 'link' || kind === 'file') return `${above} is now a ${kind}.`;
    }
    return undefined;
  }

  private leave({ folder, path, expected, wanted }: Planned, reason: string): false {
    this.outcome.left.push({ ...fileChange(folder, path, expected[0], wanted), reason });
    return false;
  }

  private stepIn(folder: string): number {
    const { run_id, action } = this.request;
    const step =
      this.steps.get(folder) ??
      addStep(
        this.store,
        folder,
        this.author ? 'step' : action,
        this.author ?? { run_id, key: this.key, agent_id: '', title: '' },
      );
    this.steps.set(folder, step);
    return step;
  }

  /** Taking back an undo makes the changes stand again that it had taken back. */
  private markReverted({ folder, path, reverts }: Planned): void {
    const { store } = this;
    const step = this.stepIn(folder);
    store.transaction(() => {
      for (const { id, step: maker } of reverts) {
        store.run('UPDATE changes SET undone_by = ? WHERE id = ?', step, id);
        if (maker.kind === 'undo') store.run(STAND_AGAIN, maker.id, path, maker.run_id, folder);
      }
    });
  }
}

/** A scan shows what changed, but not who changed it. */
function isUnsure({ path, reverts }: Planned): boolean {
  return reverts.some(
    ({ step: { title } }) =>
      ![...BUILT_IN_NAMES, MERGE].includes(title) && !title.includes(posix.basename(path)),
  );
}

/** With an `author`, it is a step of the run, and no action of the user's. */
export async function restore(
  store: VersionStore,
  request: Request,
  planned: Planned[],
  author?: Author,
): Promise<Restoration> {
  const restorer = new Restorer(store, request, author);
  for (const file of inWritingOrder(planned, ({ wanted }) => wanted))
    await (request.dry_run ? restorer.imagine(file) : restorer.perform(file));
  const { done, left } = restorer.outcome;
  const listed = done.filter(isListed).sort(byPath);
  const found = new Set(planned.filter(isUnsure).map(({ path }) => path));
  const unsure =
    request.action === 'undo' ? listed.map(({ path }) => path).filter((path) => found.has(path)) : [];
  return { done: listed, left: left.filter(isListed).sort(byPath), ...(unsure.length > 0 && { unsure }) };
}
