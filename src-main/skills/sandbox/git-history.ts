// A secret file that git has stored can be read from the repository, so a command then sees neither.
import { execFile } from 'node:child_process';
import { lstat, readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { promisify } from 'node:util';
import type { Bounds } from '../../workspace/bounds';
import { commonFolderOf, gitFolderOf } from '../../workspace/guards/git-folders';
import { hasSecretContent } from '../../workspace/guards/secret-files';
import { Withholding } from '../../workspace/guards/withheld';
import { foldersAbove } from '../../workspace/paths';
import { minimalEnvironment } from '../environment';

const ASK_MS = 10_000;
const MOST_REMEMBERED = 100;
/** With these, the two questions below start no program that a repository's settings name, and fetch nothing. */
const INERT = [
  '--no-pager',
  '--literal-pathspecs',
  '-c',
  'core.fsmonitor=false',
  '-c',
  'protocol.allow=never',
];
const QUESTIONS = [['ls-files'], ['rev-list', '--all', '--reflog', '--full-history', '--max-count=1']];

/** The search of a long history takes seconds. Its answer holds until the index changes, as with each commit. */
const answers = new Map<string, Promise<boolean>>();

/** Where git does not say, it may have. */
async function askGit(top: string, paths: string[]): Promise<boolean> {
  const options = { cwd: top, env: minimalEnvironment(), timeout: ASK_MS };
  const found = QUESTIONS.map((question) =>
    promisify(execFile)('git', [...INERT, ...question, '--', ...paths], options).then(
      ({ stdout }) => stdout !== '',
      () => true,
    ),
  );
  return (await Promise.all(found)).includes(true);
}

async function hasStored(top: string, gitFolder: string, secrets: string[]): Promise<boolean> {
  const paths = secrets.map((path) => relative(top, path)).filter((path) => !path.startsWith('../'));
  if (paths.length === 0) return false;
  const index = await lstat(join(gitFolder, 'index')).catch(() => undefined);
  const key = JSON.stringify([top, index?.ctimeMs, paths]);
  if (answers.size > MOST_REMEMBERED) answers.clear();
  const answer = answers.get(key) ?? askGit(top, paths);
  answers.set(key, answer);
  return answer;
}

/** The workspace's `.env` is often committed by mistake, and then deleted. A Python environment may have that name too. */
async function usualSecret(bounds: Bounds): Promise<string[]> {
  const real = join(bounds.root, '.env');
  if ((await lstat(real).catch(() => undefined))?.isDirectory()) return [];
  return (await new Withholding(bounds).withholds({ named: real, real, path: '.env' })) ? [real] : [];
}

/** The git folders, of the workspace and of those files, that hold one of the files or a password. All paths are real. */
export async function gitFoldersWithSecrets(bounds: Bounds, present: string[]): Promise<string[]> {
  const { root } = bounds;
  const secrets = [...present, ...(await usualSecret(bounds))];
  const found: string[] = [];
  for (const top of new Set([root, ...[root, ...secrets].flatMap(foldersAbove)])) {
    const gitFolder = await gitFolderOf(top);
    const common = await commonFolderOf(gitFolder);
    const config = await readFile(join(common, 'config')).catch(() => undefined);
    if (config && (hasSecretContent('.git/config', config) || (await hasStored(top, gitFolder, secrets))))
      found.push(common);
  }
  return found;
}
