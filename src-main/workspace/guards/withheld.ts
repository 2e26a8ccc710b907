// Which files of the workspace a call may not see.
import { type Stats, createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import picomatch from 'picomatch';
import { attachmentFolderOf } from '../attached';
import type { Bounds } from '../bounds';
import type { Place } from '../names';
import { foldersAbove, isWithin, shownPath } from '../paths';
import { SEARCHED_BYTES, hasSecretContent, hasSecretName } from './secret-files';

/** What is known of a file besides its name. The more there is, the more can be found out. */
export interface Evidence {
  stats?: Stats;
  bytes?: Buffer;
}

const identityOf = ({ dev, ino }: Stats): string => `${dev} ${ino}`;

/** It serves one call, and remembers the folders that it has looked into. */
export class Withholding {
  private readonly isAllowedByTeam: (path: string) => boolean;
  private readonly secretsByFolder = new Map<string, Promise<string[]>>();
  private readonly noted = new Set<string>();

  /** `approved` are the files that the user has allowed for this call. */
  constructor(
    private readonly bounds: Bounds,
    private readonly approved: string[] = [],
  ) {
    const globs = (bounds.allowedSecrets ?? [])
      .map((glob) => glob.trim().replace(/^\.\//, ''))
      .filter(Boolean);
    this.isAllowedByTeam = globs.length > 0 ? picomatch(globs, { dot: true }) : () => false;
  }

  /** Whether the user lets this call see the file, should it be secret. */
  allows(path: string): boolean {
    return this.approved.includes(path) || this.isAllowedByTeam(path);
  }

  /** Whether the file is kept from this call. Every read, listing and sandbox asks here. */
  async withholds(place: Place, evidence: Evidence = {}): Promise<boolean> {
    const isAllowed =
      this.allows(place.path) || this.isAllowedByTeam(shownPath(place.named, this.bounds.root));
    return !isAllowed && this.isSecret(place, evidence);
  }

  /** Notes a link or file that a walk has found, so that the same file is known under its other names. */
  async note(path: string): Promise<void> {
    for (const identity of await this.identify(path)) this.noted.add(identity);
  }

  private async isSecret({ named, real, path }: Place, { stats, bytes }: Evidence): Promise<boolean> {
    if (this.hasSecretName(real) || (named !== real && this.hasSecretName(named))) return true;
    if (bytes && hasSecretContent(path, bytes)) return true;
    if (!stats) return false;
    // A secret file may be a link to this one, or a hard link of it.
    const folders = foldersAbove(real).filter((folder) => isWithin(folder, this.bounds.root));
    const nearby = await Promise.all(folders.map((folder) => this.secretsIn(folder)));
    return this.noted.has(identityOf(stats)) || nearby.flat().includes(identityOf(stats));
  }

  /** Says which names are secret in a folder. The workspace's own name counts, as it may be `.ssh`. */
  secretNamesIn(folder: string): (name: string) => boolean {
    const above = shownPath(folder, dirname(attachmentFolderOf(this.bounds, folder) ?? this.bounds.root));
    return (name) => hasSecretName(above ? `${above}/${name}` : name);
  }

  private hasSecretName(path: string): boolean {
    return this.secretNamesIn(dirname(path))(basename(path));
  }

  private secretsIn(folder: string): Promise<string[]> {
    const known =
      this.secretsByFolder.get(folder) ??
      readdir(folder).then(
        async (names) => (await Promise.all(names.map((name) => this.identify(join(folder, name))))).flat(),
        () => [],
      );
    this.secretsByFolder.set(folder, known);
    return known;
  }

  /** The identity of the file at `path`, if that is a secret name. */
  private async identify(path: string): Promise<string[]> {
    if (!this.hasSecretName(path) || this.isAllowedByTeam(shownPath(path, this.bounds.root))) return [];
    const stats = await stat(path).catch(() => undefined);
    return stats?.isFile() && stats.ino !== 0 ? [identityOf(stats)] : [];
  }
}

/** Whether the file at `place` is withheld, by all that can be found out. Nothing is, where there is no file. */
export async function isWithheld(withholding: Withholding, place: Place): Promise<boolean> {
  const stats = await stat(place.real).catch(() => undefined);
  if (!stats?.isFile()) return false;
  const bytes = await buffer(createReadStream(place.real, { end: SEARCHED_BYTES })).catch(() => undefined);
  return withholding.withholds(place, { stats, bytes });
}
