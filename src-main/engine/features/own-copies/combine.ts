// What becomes of a file that was changed both in a task's copy and in the workspace.
import { join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { CONFLICT_MARKERS, SET_ASIDE } from '../../../protocol/frames/own-copy';
import { BUILT_IN_NAMES } from '../../../protocol/team/skill';
import type { FileVersion } from '../../../protocol/views/changes';
import { foldersAbove } from '../../../workspace/versions/capture';
import { readContent, readPlainFile } from '../../../workspace/versions/contents';
import { Recorder } from '../../../workspace/versions/recorder';
import { changesOf, stepsIn } from '../../../workspace/versions/steps';
import type { Files, TaskCopy } from './task-copy';
import { countOf, mergeText } from './text-merge';

type Version = FileVersion | undefined;

export interface Combined {
  version: Version;
  /** `marked`: `version` has both sides between markers. `whole`: it is the workspace's, and the task's is not in it. */
  conflict?: 'marked' | 'whole';
}

export class Combiner {
  private readonly rules = new Map<string, Ignore>();
  private readonly edited: Set<string>;

  constructor(private readonly copy: TaskCopy) {
    const bySkills = stepsIn(copy.store, copy.root).filter(({ title }) => BUILT_IN_NAMES.includes(title));
    this.edited = new Set(changesOf(copy.store, bySkills).map(({ path }) => path));
  }

  /** It is a program's output, such as a build or a cache: git ignores it, and no file skill has written it. */
  isOutput(path: string): boolean {
    const isIgnoredIn = (folder: string): boolean => {
      const rules =
        this.rules.get(folder) ??
        ignore().add(String(readPlainFile(join(this.copy.root, folder, '.gitignore')) ?? ''));
      this.rules.set(folder, rules);
      const inside = folder ? path.slice(folder.length + 1) : path;
      return ignore.isPathValid(inside) && rules.ignores(inside);
    };
    return !this.edited.has(path) && ['', ...foldersAbove(path)].some(isIgnoredIn);
  }

  async combine(path: string, own: Version, other: Version): Promise<Combined> {
    const { copy } = this;
    const base = copy.base.get(path);
    if (copy.isSame(path, other, base)) return { version: own };
    if (copy.isSame(path, own, base) || copy.isSame(path, own, other) || this.isOutput(path))
      return { version: other };
    const [ours, theirs] = [this.bytesOf(own), this.bytesOf(other)];
    const before = base ? this.bytesOf(base) : Buffer.alloc(0);
    const merged = ours && before && theirs && mergeText(ours, before, theirs);
    if (!merged || !own || !other) return { version: other, conflict: 'whole' };
    const version = await this.keep(merged.bytes, own.mode === base?.mode ? other.mode : own.mode);
    if (merged.isClean) return { version };
    if (![ours, theirs].some((bytes) => countOf(CONFLICT_MARKERS.between, bytes))) copy.marked.add(path);
    return { version, conflict: 'marked' };
  }

  /** What stands for the task's side of a conflict that markers cannot show. */
  async setAside(own: Version): Promise<FileVersion> {
    if (own?.kind === 'file' && own.hash) return own;
    return this.keep(
      Buffer.from(
        own ? `You had made this a ${own.kind} ${own.target ?? ''}\n` : 'You had deleted this file.\n',
      ),
      0o644,
    );
  }

  /** The files of the copy that still show a conflict, wherever the agent has moved them. */
  unresolved(own: Files): string[] {
    const { base, marked } = this.copy;
    return this.copy.changedIn(own).filter((path) => {
      if (path.endsWith(SET_ASIDE)) return own.has(path);
      const { between, ...outer } = CONFLICT_MARKERS;
      const bytes = this.bytesOf(own.get(path));
      return [...Object.values(outer), ...(marked.has(path) ? [between] : [])].some((marker) => {
        const count = countOf(marker, bytes);
        return count > 0 && count > countOf(marker, this.bytesOf(base.get(path)));
      });
    });
  }

  private bytesOf(version: Version): Buffer | undefined {
    return version?.kind === 'file' ? readContent(this.copy.store, version.hash) : undefined;
  }

  private async keep(bytes: Buffer, mode: number): Promise<FileVersion> {
    const { store, root, runId } = this.copy;
    const hash = await Recorder.exclusively(store, root, runId, async (recorder) => recorder.keep(bytes));
    return { kind: 'file', mode, size: bytes.length, mtime: Date.now(), hash };
  }
}
