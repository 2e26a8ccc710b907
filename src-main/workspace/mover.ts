// How one skill call previews and makes the move or the deletion of a file, or of a folder with all that is in it.
import { lstat, mkdir, readdir, rm, rmdir, unlink } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { rename } from '../disk/held-files';
import { fail } from '../domain/problem';
import { counted } from '../domain/words/figures';
import type { ApprovedFile, Preview } from '../protocol/events/approval';
import type { Knowledge } from '../protocol/events/seen';
import { resolveWithin } from './bounds';
import { noteChange } from './guards/code-changes';
import { guardOfWrite } from './guards/command-files';
import { isWithheld } from './guards/withheld';
import { inTurns } from './lock';
import { type Place, locate, noSuchFile } from './names';
import { isWithin, shownPath } from './paths';
import { hashOf, readBytes } from './read';
import type { Reader } from './reader';
import { diffOf } from './text/diff';
import { decodeText, isText } from './text/encoding';
import { recordChange } from './versions/capture';
import { SKIPPED_FOLDERS, isInGit } from './versions/scan';
import { LIMITS } from './versions/store';
import { MAX_CHANGED_MIB, type Proposal, type Writer, scopeOfWrites } from './write';

const MAX_ENTRIES = 500;
/** Python makes it again, so it is no reason to refuse the folder that holds it. */
const BYTECODE = '__pycache__';

interface Entry extends Place {
  isFolder: boolean;
  size: number;
}

interface Plan {
  /** The file or folder, and then all that is in it, each after its folder. */
  entries: [Entry, ...Entry[]];
  /** Where each of them goes, unless they are deleted. */
  targets?: [Place, ...Place[]];
  /** What the approval must name. */
  files: ApprovedFile[];
  /** Of a single file that is deleted, if it can be shown. */
  text?: string;
}

const statOf = (path: string) => lstat(path).catch(() => undefined);

const byCommand = (finding: string): never =>
  fail('not_permitted', `${finding} This could not be undone. If it is needed, use a command.`);

/** Without a `to`, its methods are about a deletion. */
export class Mover {
  constructor(
    private readonly writer: Writer,
    private readonly reader: Reader,
    private readonly knowledge: Knowledge | undefined,
  ) {}

  async propose(given: string, to?: string): Promise<Proposal> {
    const { entries, targets, files, text } = await this.plan(given, to);
    const [{ path, isFolder }] = entries;
    const lines = entries.flatMap((entry, at) =>
      entry.isFolder ? [] : [targets ? `${entry.path} → ${targets[at]?.path}` : entry.path],
    );
    const what = isFolder ? `the folder ${path}, with ${counted(lines.length, 'file')},` : path;
    const preview: Preview = {
      title: targets ? `Move ${what} to ${targets[0].path}` : `Delete ${what.replace(/,$/, '')}`,
      format: text ? 'diff' : 'files',
      body: text ? diffOf(path, text, undefined) : lines.join('\n') || path,
      scope: scopeOfWrites(this.writer.bounds),
    };
    return { preview, files };
  }

  /** `approved` are the files of the call's preview. Gives its last path, the files that are gone, and the new ones. */
  async apply(
    given: string,
    to: string | undefined,
    approved: ApprovedFile[],
  ): Promise<{ path: string; gone: string[]; made: string[] }> {
    const { bounds, author } = this.writer;
    const planned = await this.plan(given, to);
    const { entries, targets } = planned;
    const [source] = entries;
    const places = [...entries, ...(targets ?? [])];
    const reals = places.map(({ real }) => real);
    await noteChange(
      bounds,
      places.map(({ path }) => path),
    );
    await inTurns(bounds.dataFolder, reals, async () => {
      const { files } = await this.plan(given, to);
      const isAmong = (some: ApprovedFile[], { path, version, guard }: ApprovedFile): boolean =>
        some.some((one) => one.path === path && one.version === version && one.guard === guard);
      // A call that was tried with no preview may touch only what needs no approval of its own.
      const isAllowed = (file: ApprovedFile): boolean =>
        approved.length > 0 ? isAmong(approved, file) : !file.guard;
      if (
        files.length !== planned.files.length ||
        !files.every((one) => isAmong(planned.files, one) && isAllowed(one))
      )
        fail('conflict', `${source.path} stays, because it is not as it was approved. Make the call again.`);
      const paths = reals.map((real): [string] => [real]);
      await recordChange(bounds, author, paths, async () => {
        for (const { real } of entries.filter(({ isFolder }) => isFolder))
          await rm(join(real, BYTECODE), { recursive: true, force: true });
        if (targets) await mkdir(dirname(targets[0].real), { recursive: true });
        if (targets) return rename(source.real, targets[0].real);
        for (const { real, isFolder } of entries.toReversed()) await (isFolder ? rmdir : unlink)(real);
      });
    });
    const filesAmong = (some: Place[] = []): string[] =>
      some.filter((_, at) => !entries[at]?.isFolder).map(({ path }) => path);
    return { path: (targets?.[0] ?? source).path, gone: filesAmong(entries), made: filesAmong(targets) };
  }

  private async plan(given: string, to: string | undefined): Promise<Plan> {
    const { bounds } = this.writer;
    const entries = await this.entriesAt(await locate(bounds, given, 'write'));
    const [source] = entries;
    const targets = to === undefined ? undefined : await this.targetsOf(entries, to);
    const files: ApprovedFile[] = [];
    let text: string | undefined;
    for (const entry of entries) {
      const { path, real, isFolder, size } = entry;
      await this.reader.localOnly?.require(entry);
      const isSecret = await isWithheld(this.reader.withholding, entry);
      // Under another name it could be read.
      if (isSecret && targets) fail('withheld', `${path} is secret, and only the user can move it.`);
      const isHashed = !targets && !isFolder && !isSecret && size <= MAX_CHANGED_MIB * 2 ** 20;
      const bytes = isHashed ? await readBytes(bounds, real, MAX_CHANGED_MIB) : undefined;
      const version = bytes && hashOf(bytes);
      const seen = this.knowledge?.canRead && this.knowledge.files.find((file) => file.path === path);
      if (seen && version && seen.version !== version)
        fail('read_first', `${path} was not deleted. It has changed since you saw it. Read it again first.`);
      const decoded = bytes && entry === source && decodeText(bytes);
      if (decoded && isText(decoded)) text = decoded.text;
      const guard = (await guardOfWrite(bounds.root, entry)) ?? (isSecret ? 'replaces_secret' : undefined);
      files.push({ path, version, guard });
    }
    for (const target of targets ?? [])
      files.push({ path: target.path, is_new: true, guard: await guardOfWrite(bounds.root, target) });
    return { entries, targets, files, text };
  }

  /** The place at a real path, unless no agent may write there, or no versions are kept of it. */
  private async placeAt(real: string): Promise<Place> {
    const { bounds } = this.writer;
    const path = shownPath(real, bounds.root);
    await resolveWithin(bounds, path, 'write');
    if (isInGit(path) || SKIPPED_FOLDERS.includes(basename(path)))
      byCommand(`No versions are kept of ${path}.`);
    return { named: real, real, path };
  }

  private async entriesAt(start: Place): Promise<Plan['entries']> {
    const { bounds } = this.writer;
    const entryAt = async (named: string, real = named): Promise<Entry> => {
      const stats = (await statOf(named)) ?? (await noSuchFile(bounds, start));
      const path = shownPath(named, bounds.root);
      if (!stats.isFile() && !stats.isDirectory())
        fail('not_permitted', `${path} is a link or a special file. If it is needed, use a command.`);
      if ((stats.mode & 0o222) === 0)
        fail('not_permitted', `${path} is marked read-only, and stays as it is.`);
      if (stats.size > LIMITS.fileBytes)
        byCommand(`${path} is larger than ${LIMITS.fileBytes / 2 ** 20} MiB.`);
      return { ...(await this.placeAt(real)), named, isFolder: stats.isDirectory(), size: stats.size };
    };
    if (start.real === bounds.root)
      fail('not_permitted', 'The workspace itself stays. Name something in it.');
    const entries: Plan['entries'] = [await entryAt(start.named, start.real)];
    for (const { real, isFolder } of entries) {
      const names = isFolder ? (await readdir(real)).filter((name) => name !== BYTECODE) : [];
      if (entries.length + names.length > MAX_ENTRIES)
        fail(
          'too_large',
          `${start.path} holds more than ${MAX_ENTRIES} files and folders. Take it in parts.`,
        );
      for (const name of names.sort()) entries.push(await entryAt(join(real, name)));
    }
    return entries;
  }

  /** As with `mv`, what is moved to a folder goes into it. */
  private async targetsOf([source, ...inside]: Plan['entries'], to: string): Promise<Plan['targets']> {
    const { bounds } = this.writer;
    const given = await locate(bounds, to, 'write');
    const name = basename(resolve(bounds.root, to));
    // Only the letter case or the like is to change, so the new name was taken for the old.
    const isRespelled = given.real === source.real && name !== basename(source.real);
    const isFolder = (await statOf(given.real))?.isDirectory() ?? (!source.isFolder && /[\\/]$/.test(to));
    const real = isRespelled
      ? join(dirname(source.real), name)
      : join(given.real, isFolder ? basename(source.real) : '');
    const target = await this.placeAt(real);
    if (source.isFolder && isWithin(real, source.real))
      fail('bad_input', `${source.path} cannot be moved into itself.`);
    const [there, own] = [await statOf(real), await statOf(source.real)];
    if (there && !(isRespelled && there.ino === own?.ino))
      fail('conflict', `${target.path} exists. Delete it first, or choose another name.`);
    const others = inside.map((entry) => this.placeAt(join(real, relative(source.real, entry.real))));
    return [real === given.real ? given : target, ...(await Promise.all(others))];
  }
}
