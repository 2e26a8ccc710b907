// Where a git repository keeps the commands that git runs. Git itself is not asked for those, since it could run them.
import { lstat, readFile, readdir, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { realPath } from '../paths';

const MAX_CONFIG_BYTES = 1024 * 1024;
const MAX_CONFIG_FILES = 50;
const MAX_MODULE_DEPTH = 6;
const CONFIGS = ['config', 'config.worktree'];

/** Empty unless it is an ordinary file, of at most that size. */
export async function textAt(path: string, mostBytes = MAX_CONFIG_BYTES): Promise<string> {
  const stats = await stat(path).catch(() => undefined);
  return stats?.isFile() && stats.size <= mostBytes ? readFile(path, 'utf8').catch(() => '') : '';
}

/** The folder that the `.git` entry of `top` is, or leads to. */
export async function gitFolderOf(top: string, entry = '.git'): Promise<string> {
  const pointer = /^gitdir:\s*(.+)/.exec(await textAt(join(top, entry)))?.[1];
  return realPath(resolve(top, pointer?.trim() ?? entry)).catch(() => join(top, entry));
}

/** The folder with the history and settings, which the worktrees of one repository share. */
export async function commonFolderOf(gitFolder: string): Promise<string> {
  return resolve(gitFolder, (await textAt(join(gitFolder, 'commondir'))).trim());
}

function pathsIn(config: string, keys: string, base: string): string[] {
  const setting = new RegExp(String.raw`(?:^|\])\s*(?:${keys})\s*=[ \t]*((?:"[^"\n]*"|[^#;"\n])+)`, 'gim');
  return [...config.matchAll(setting)]
    .map(([, value = '']) => value.trim().replaceAll('"', '').replaceAll('\\\\', '\\'))
    .filter((value) => !/^(true|false|)$/i.test(value))
    .map((value) => resolve(base, value.replace(/^~(?=\/)/, homedir())));
}

/** What the settings of the repository at `top` point to: its folder of hooks, its monitor, and the files included. */
export async function pathsFromSettings(top: string, gitFolder: string): Promise<string[]> {
  const common = await commonFolderOf(gitFolder);
  const own = [
    ...[gitFolder, common].flatMap((folder) => CONFIGS.map((name) => join(folder, name))),
    join(homedir(), '.gitconfig'),
    join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git/config'),
  ];
  const configs = new Set(own);
  const found: string[] = [];
  for (const config of configs) {
    const text = await textAt(config);
    const included = [...text.matchAll(/\[include[^\n]*?\][^[]*/gi)].flatMap(([section]) =>
      pathsIn(section, 'path', dirname(config)),
    );
    found.push(...included, ...pathsIn(text, 'hookspath|fsmonitor', top));
    if (configs.size < MAX_CONFIG_FILES) for (const path of included) configs.add(path);
  }
  return found;
}

/** The parts of a git folder that name commands, also those of its submodules and worktrees. They need not exist. */
export async function commandPartsOf(gitFolder: string): Promise<string[]> {
  const own = [...CONFIGS, 'commondir', 'hooks'].map((name) => join(gitFolder, name));
  const inner = await Promise.all(
    ['modules', 'worktrees'].map((name) => gitFoldersIn(join(gitFolder, name), 0)),
  );
  return [...own, ...(await Promise.all(inner.flat().map(commandPartsOf))).flat()];
}

async function gitFoldersIn(folder: string, depth: number): Promise<string[]> {
  if (depth > 0 && (await lstat(join(folder, 'HEAD')).catch(() => undefined))) return [folder];
  if (depth > MAX_MODULE_DEPTH) return [];
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const below = entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(folder, name));
  return (await Promise.all(below.map((path) => gitFoldersIn(path, depth + 1)))).flat();
}

const PLAIN_SECTION = /^\[(core|user|init|extensions|(remote|branch) "[\w./-]+")\]$/i;
const PLAIN_SETTING =
  /^(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf|objectformat|refstorage|defaultbranch|name|email|url|fetch|remote|merge)\s*=(?!.*(::|\\))/i;

/** Whether a config holds no more than `git init` and `git clone` write, and a user's name. None of that runs anything. */
export async function isPlainConfig(path: string): Promise<boolean> {
  const lines = (await textAt(path)).split(/[\r\n]+/).map((line) => line.trim());
  return (
    lines.some(Boolean) &&
    lines.every((line) => !line || PLAIN_SECTION.test(line) || PLAIN_SETTING.test(line))
  );
}
