// Files from which other programs run commands, without the user asking for those commands.
import type { Dirent } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { fail } from '../../domain/problem';
import type { ApprovedFile } from '../../protocol/events/approval';
import type { Place } from '../names';
import { foldersAbove, isWithin, realPath, ruleName, shownPath } from '../paths';
import { commandPartsOf, gitFolderOf, pathsFromSettings } from './git-folders';

/** Files and folders, at any depth, in lower case. `*` is any part of a name. */
const NAMES = [
  // Version control, and managers of its hooks.
  '.git git~1 .gitconfig .gitmodules .config/git .hg/hgrc .hgrc .jj/repo/config.toml .githooks .git-hooks',
  '.husky .huskyrc* .pre-commit-config.yaml lefthook*.yml lefthook*.yaml lefthook*.toml .lefthook* .lintstagedrc*',
  'lint-staged.config.* .simple-git-hooks.* .overcommit.yml',
  // Editors.
  '.vscode *.code-workspace .idea .zed .fleet .helix .devcontainer .devcontainer.json *.sublime-project',
  '*.sublime-build .exrc .vimrc .nvimrc .nvim.lua .lazy.lua .vim .config/nvim .emacs .emacs.d .dir-locals.el',
  // Other agents.
  '.claude .claude.json .mcp.json .cursor .codex .gemini .qwen .opencode opencode.json opencode.jsonc .windsurf',
  '.continue .roo .kiro .amazonq .clinerules/hooks .github/hooks .aider.conf.yml claude_desktop_config.json',
  // Shells, and what they load on entering a folder.
  '.envrc .envrc.* .direnvrc .config/direnv mise.toml mise.*.toml .mise.toml .mise.*.toml .mise .config/mise .autoenv*',
  '.profile .bashrc .bashrc.d .bash_profile .bash_login .bash_logout .bash_aliases .zshrc .zshenv .zprofile .zlogin',
  '.zlogout .oh-my-zsh .kshrc .cshrc .tcshrc .config/fish profile.ps1 *_profile.ps1 .tmux.conf .xinitrc .xprofile',
  // What starts with the user's session, or with a tool.
  '.ssh .config/autostart .config/systemd .local/bin library/launchagents programs/startup',
  '.npmrc .yarnrc .yarnrc.yml .yarn/plugins .yarn/releases .pnpmfile.cjs .cargo/config .cargo/config.toml',
  '.gdbinit .lldbinit .rprofile .ripgreprc',
  // Services that run on a push.
  '.github/workflows .github/actions .gitlab-ci.yml .circleci',
].flatMap((line) => line.split(' '));

const RULE = new RegExp(
  `(^|/)(${NAMES.map((name) => name.replaceAll('.', '\\.').replaceAll('*', '[^/]*')).join('|')})(/|$)`,
);
/** The folders in which one of the names lies, such as `.github`. */
const PARENTS = new Set(NAMES.filter((name) => name.includes('/')).map((name) => name.split('/')[0]));
const LINK_DEPTH = 2;

/** Whether a path with forward slashes is one of those, or lies in one. */
export function hasCommandName(shown: string): boolean {
  return RULE.test(ruleName(shown));
}

/** The workspace's own name counts, as it may be `.vscode`. */
const isNamedIn = (root: string, path: string): boolean => hasCommandName(shownPath(path, dirname(root)));

export const entriesOf = (folder: string): Promise<Dirent[]> =>
  readdir(folder, { withFileTypes: true }).catch(() => []);

/** Where `path` leads, and where the links just below it do. */
export async function targetsOf(path: string, depth = LINK_DEPTH): Promise<string[]> {
  const real = await realPath(path).catch(() => path);
  const below = depth > 0 ? (await entriesOf(real)).filter((entry) => !entry.isFile()) : [];
  const targets = await Promise.all(below.map(({ name }) => targetsOf(join(real, name), depth - 1)));
  return [real, ...targets.flat().filter((target) => !isWithin(target, real))];
}

/** Git takes any folder with these in it for a repository. */
function isBareRepository(names: string[]): boolean {
  const has = (wanted: string): boolean => names.some((name) => name.toLowerCase() === wanted);
  return has('head') && (has('commondir') || (has('objects') && has('refs')));
}

/** The paths that the repository in `folder`, if there is one, takes commands from. */
export async function gitPathsIn(
  folder: string,
  names: string[],
): Promise<{ gitFolder: string; parts: string[]; fromSettings: string[] }[]> {
  const dotGits = names.filter((name) => name.length < 9 && ruleName(name) === '.git');
  const gitFolders = await Promise.all(dotGits.map((name) => gitFolderOf(folder, name)));
  return Promise.all(
    [...gitFolders, ...(isBareRepository(names) ? [folder] : [])].map(async (gitFolder) => ({
      gitFolder,
      parts: await commandPartsOf(gitFolder),
      fromSettings: await pathsFromSettings(folder, gitFolder),
    })),
  );
}

/** Where the entries of one folder lead that other programs take commands from. */
async function targetsFrom(folder: string, root: string, coming?: string): Promise<string[]> {
  const names = (await entriesOf(folder)).map(({ name }) => name);
  const inParents = await Promise.all(
    names
      .filter((name) => PARENTS.has(name.toLowerCase()))
      .map(async (parent) => (await entriesOf(join(folder, parent))).map(({ name }) => join(parent, name))),
  );
  // Above the workspace, only a repository that holds it bears on it.
  const named = (isWithin(folder, root) ? [...names, ...inParents.flat()] : [])
    .map((name) => join(folder, name))
    .filter((path) => basename(path) !== '.git' && isNamedIn(root, path));
  const repositories = await gitPathsIn(folder, coming ? [...names, coming] : names);
  const targets = await Promise.all(
    [...named, ...repositories.flatMap(({ parts, fromSettings }) => [...parts, ...fromSettings])].map(
      (path) => targetsOf(path),
    ),
  );
  return [...repositories.map(({ gitFolder }) => gitFolder), ...targets.flat()];
}

/** By its name, or because a link or a setting of git in one of the folders above it leads there. */
export async function runsCommands(
  root: string,
  { named, real }: Pick<Place, 'named' | 'real'>,
): Promise<boolean> {
  if (isNamedIn(root, named) || isNamedIn(root, real)) return true;
  const above = foldersAbove(real);
  // The write itself may add the entry that makes a repository of a folder.
  const targets = await Promise.all(
    above.map((folder, at) => targetsFrom(folder, root, basename(above[at - 1] ?? real))),
  );
  return targets.flat().some((target) => isWithin(real.toLowerCase(), target.toLowerCase()));
}

/** How an approval must name a file that is written. */
export async function guardOfWrite(root: string, place: Place): Promise<'runs_commands' | undefined> {
  return (await runsCommands(root, place)) ? 'runs_commands' : undefined;
}

/** Such a file is written only where the approval of this very call has named it. */
export async function refuseUnapproved(root: string, place: Place, approved: ApprovedFile[]): Promise<void> {
  if (approved.some(({ path, guard }) => path === place.path && guard === 'runs_commands')) return;
  if (await runsCommands(root, place))
    fail(
      'not_permitted',
      `Other programs run commands from ${place.path}, and the approval of this call did not name it.`,
    );
}
