// How one skill call reads and lists a user's files.
import { isAscii } from 'node:buffer';
import { readdirSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { sep } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import picomatch from 'picomatch';
import { attempt } from '../domain/attempt';
import { fail } from '../domain/problem';
import { attachmentFolderOf } from './attached';
import { type Bounds, isHidden } from './bounds';
import type { LocalOnly } from './guards/local-only';
import { Withholding } from './guards/withheld';
import { type Place, locate, noSuchFile } from './names';
import { shownPath } from './paths';
import { hashOf, readBytes } from './read';
import { withPlainEnds } from './text/line-ends';

const MAX_READ_MIB = 50;
const MAX_FILES = 100_000;
/** As in a scan, blocking calls with pauses are faster than the thread pool's. */
const FOLDERS_BETWEEN_PAUSES = 50;
export const NOT_ENTERED = new Set(['node_modules', '.git', '.venv', 'venv', '__pycache__', '.pytest_cache']);

export interface TextFile {
  path: string;
  version: string;
  text: string;
  encoding: string;
  doubt?: string;
}

export function refuseWithheld(path: string): never {
  return fail(
    'withheld',
    `${path} is secret, and is left out. To ask the user for it, call read_document with its path.`,
  );
}

export class Reader {
  readonly withholding: Withholding;
  /** The version of each file that this call has read. */
  readonly versions = new Map<string, string>();

  /** `approved` are the secret files that the user has allowed for this call. */
  constructor(
    private readonly bounds: Bounds,
    approved: string[] = [],
    readonly localOnly?: LocalOnly,
  ) {
    this.withholding = new Withholding(bounds, approved);
  }

  /** All content that reaches a skill passes here. */
  async bytes(
    given: string,
    maxMib = MAX_READ_MIB,
  ): Promise<{ path: string; version: string; bytes: Buffer }> {
    const place = await locate(this.bounds, given, 'read');
    const { path, real } = place;
    const bytes =
      (await readBytes(this.bounds, real, Math.min(maxMib, MAX_READ_MIB))) ??
      (await noSuchFile(this.bounds, place));
    await this.localOnly?.require(place);
    if (await this.withholding.withholds(place, { stats: await stat(real), bytes })) refuseWithheld(path);
    const version = hashOf(bytes);
    this.versions.set(path, version);
    return { path, version, bytes };
  }

  /** With `\n` for every line end. */
  async text(given: string, maxMib?: number): Promise<TextFile> {
    const { path, version, bytes } = await this.bytes(given, maxMib);
    // Most code is, and the detector takes long to load.
    if (isAscii(bytes) && !bytes.includes(0))
      return { path, version, text: withPlainEnds(bytes.toString()), encoding: 'UTF-8' };
    const { decodeText, isText } = await import('./text/encoding');
    const decoded = decodeText(bytes);
    if (!isText(decoded))
      fail('skill_failed', `${path} is not text or a document of a known format, so it cannot be read.`);
    return {
      path,
      version,
      text: withPlainEnds(decoded.text),
      encoding: decoded.encoding,
      doubt: decoded.doubt,
    };
  }

  /** The files at or below `given`, sorted, and apart from them those that their names withhold. Follows no link. */
  async list(
    given: string,
    pattern = '',
  ): Promise<{ files: string[]; withheld: string[]; localOnly?: true }> {
    const start = await locate(this.bounds, given, 'read');
    const stats = await stat(start.real).catch(() => noSuchFile(this.bounds, start));
    const { places, suspect } = stats.isDirectory()
      ? await this.walk(start, pattern)
      : { places: [start], suspect: new Set([start.real]) };
    const [files, withheld]: [string[], string[]] = [[], []];
    for (const place of places)
      (suspect.has(place.real) && (await this.withholding.withholds(place)) ? withheld : files).push(
        place.path,
      );
    const localOnly = places.some(({ real }) => this.localOnly?.covers(real));
    return { files: files.sort(), withheld: withheld.sort(), ...(localOnly && { localOnly }) };
  }

  /** `suspect` are those with a secret name. */
  private async walk(start: Place, pattern: string): Promise<{ places: Place[]; suspect: Set<string> }> {
    const { bounds } = this;
    const matches = picomatch(pattern.normalize() || '*', {
      dot: true,
      nocase: true,
      basename: !pattern.includes('/'),
    });
    const found: Place[] = [];
    const suspect = new Set<string>();
    // Whoever looks through the whole workspace means the attached files too.
    const folders = [start.real, ...(start.real === bounds.root ? (bounds.attachments ?? []) : [])];
    for (const [at, folder] of folders.entries()) {
      if (at % FOLDERS_BETWEEN_PAUSES === 0) await breathe();
      const isAttached = attachmentFolderOf(bounds, folder) !== undefined;
      const top = isAttached ? folder : start.real;
      const base = folder.endsWith(sep) ? folder : folder + sep;
      const shownBase = isAttached
        ? base
        : folder === bounds.root
          ? ''
          : `${shownPath(folder, bounds.root)}/`;
      const isSecretName = this.withholding.secretNamesIn(folder);
      for (const entry of attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
        const real = base + entry.name;
        if (entry.isDirectory()) {
          if (!NOT_ENTERED.has(entry.name) && !isHidden(real, bounds)) folders.push(real);
        } else if (isSecretName(entry.name)) {
          suspect.add(real);
          await this.withholding.note(real);
        }
        if (entry.isFile() && (!pattern || matches(shownPath(real, top).normalize())))
          found.push({ named: real, real, path: shownBase + entry.name });
      }
      if (found.length + folders.length > MAX_FILES)
        fail(
          'too_large',
          `${start.path} holds more than ${MAX_FILES} files. Give the path of a folder inside it.`,
        );
    }
    return { places: found, suspect };
  }
}
