import { existsSync } from 'node:fs';
import { cp, mkdir, readFile, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { derivedId } from '../../bus/ids';
import { writeWhole } from '../../disk/write-whole';
import { fail } from '../../domain/problem';
import { MAX } from '../../protocol/limits';
import type { TeamVersion } from '../../protocol/team/exchange';
import { revisionOf } from '../../team-files/file';

const NAME = /^(\d+)-(edited|found|restored)-([\da-f]{12})\.txt$/;
const MINUTE = 60_000;

/** The earlier texts of each team file, as plain files in the data folder. */
export class Versions {
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly home: string,
    private readonly now: () => number = Date.now,
  ) {}

  /** Newest first. */
  async list(path: string): Promise<TeamVersion[]> {
    const names = await readdir(this.folderOf(path)).catch(() => []);
    const versions = names.flatMap((name) => {
      const [, at, origin, revision] = NAME.exec(name) ?? [];
      return revision ? [{ id: at!, at: Number(at), origin: origin as TeamVersion['origin'], revision }] : [];
    });
    return versions.toSorted((a, b) => b.at - a.at);
  }

  async read(path: string, id: string): Promise<string> {
    const version = (await this.list(path)).find((one) => one.id === id);
    return version
      ? readFile(this.fileOf(path, version), 'utf8')
      : fail('not_found', `There is no version ${id} of ${path}.`);
  }

  /** The app saves at every pause in typing, so of its saves only the last of each minute stays. */
  keep(path: string, content: string | Buffer, origin: TeamVersion['origin']): Promise<void> {
    return this.inTurn(async () => {
      const revision = revisionOf(content).slice(0, 12);
      const earlier = await this.list(path);
      const [last] = earlier;
      if (last?.revision === revision) return;
      const at = Math.max(this.now(), (last?.at ?? 0) + 1);
      await mkdir(this.folderOf(path), { recursive: true });
      await writeWhole(this.fileOf(path, { id: String(at), at, origin, revision }), content, {
        mode: 0o600,
      });
      const isSameEdit =
        origin === 'edited' &&
        last?.origin === origin &&
        Math.floor(last.at / MINUTE) === Math.floor(at / MINUTE);
      const dropped = isSameEdit ? [last] : earlier.slice(MAX.teamVersions - 1);
      await Promise.all(dropped.map((version) => rm(this.fileOf(path, version), { force: true })));
    });
  }

  copy(from: string, to: string): Promise<void> {
    return this.inTurn(async () => {
      if (existsSync(this.folderOf(from)))
        await cp(this.folderOf(from), this.folderOf(to), { recursive: true });
    });
  }

  forget(path: string): Promise<void> {
    return this.inTurn(() => rm(this.folderOf(path), { recursive: true, force: true }));
  }

  private folderOf(path: string): string {
    return join(this.home, 'versions', derivedId(path));
  }

  private fileOf(path: string, { id, origin, revision }: TeamVersion): string {
    return join(this.folderOf(path), `${id}-${origin}-${revision}.txt`);
  }
}
