// A secret file that git has stored can be read from the repository, so a command sees that only with the user's leave.
import { execFile } from 'node:child_process';
import { lstat, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Bounds } from '../../workspace/bounds';
import { commonFolderOf, gitFolderOf } from '../../workspace/guards/git-folders';
import { hasSecretContent, hasSecretName } from '../../workspace/guards/secret-files';
import { Withholding } from '../../workspace/guards/withheld';
import { foldersAbove, shownPath } from '../../workspace/paths';
import { minimalEnvironment } from '../environment';

const ASK = { timeout: 10_000, maxBuffer: 64 * 2 ** 20 };
const MOST_REMEMBERED = 20;
/** With these, the questions below start no program that a repository's settings name, and fetch nothing. */
const INERT = '--no-pager -c core.fsmonitor=false -c log.showSignature=false -c protocol.allow=never';
const QUESTIONS = [
  'ls-files -z',
  'log -z --all --reflog --root --no-renames --diff-filter=A --name-only --format=',
];

interface Stored {
  all: Set<string>;
  secret: string[];
}

/** The search of a long history takes seconds. Its answer holds until the index changes, as with each commit. */
const answers = new Map<string, { changedAt?: number; stored: Promise<Stored | undefined> }>();

async function askGit(top: string): Promise<Stored> {
  const options = { ...ASK, cwd: top, env: minimalEnvironment() };
  const listings = await Promise.all(
    QUESTIONS.map((question) => promisify(execFile)('git', `${INERT} ${question}`.split(' '), options)),
  );
  const all = new Set(listings.flatMap(({ stdout }) => stdout.split('\0')));
  return { all, secret: [...all].filter(hasSecretName) };
}

/** The paths that the repository has ever stored, or undefined where git does not say. */
async function storedPaths(top: string, gitFolder: string): Promise<Stored | undefined> {
  const changedAt = (await lstat(join(gitFolder, 'index')).catch(() => undefined))?.ctimeMs;
  const known = answers.get(top);
  if (known && known.changedAt === changedAt) return known.stored;
  if (answers.size >= MOST_REMEMBERED) answers.clear();
  const stored = askGit(top).catch(() => undefined);
  answers.set(top, { changedAt, stored });
  return stored;
}

export interface SecretHistory {
  /** The real path of the git folder. */
  folder: string;
  /** What the user would have to allow, from the workspace's root. It is `.git` itself where git does not say. */
  files: string[];
}

/** The repositories, of the workspace and of its `present` secret files, that hold a secret file or a password. */
export async function secretHistories(
  bounds: Bounds,
  present: string[],
  approved: string[] = [],
): Promise<SecretHistory[]> {
  const { root } = bounds;
  const withholding = new Withholding(bounds, approved);
  const found: SecretHistory[] = [];
  for (const top of new Set([root, ...[root, ...present].flatMap(foldersAbove)])) {
    const gitFolder = await gitFolderOf(top);
    const folder = await commonFolderOf(gitFolder);
    const config = await readFile(join(folder, 'config')).catch(() => undefined);
    if (!config) continue;
    const stored = await storedPaths(top, gitFolder);
    const paths = [
      ...(stored?.secret ?? ['.git']),
      ...present.map((path) => shownPath(path, top)).filter((path) => stored?.all.has(path)),
      ...(hasSecretContent('.git/config', config) ? ['.git/config'] : []),
    ].map((path) => shownPath(join(top, path), root));
    const files = [...new Set(paths)].filter((path) => !withholding.allows(path));
    if (files.length > 0) found.push({ folder, files });
  }
  return found;
}
