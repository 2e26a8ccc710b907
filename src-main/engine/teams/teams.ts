import { existsSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import { cp, readdir, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, extname, join, resolve, sep } from 'node:path';
import { derivedId } from '../../bus/ids';
import { OWNER_ONLY } from '../../disk/private-folder';
import { fail, resultOf, toProblem } from '../../domain/problem';
import { MANUAL_WORKSPACE } from '../../domain/team/ask-team';
import type { Preferences } from '../../journal/preferences';
import type { TeamDocument, TeamSummary } from '../../protocol/api';
import type { TeamVersion } from '../../protocol/team/exchange';
import { TEAM_VERSION, type Team } from '../../protocol/team/team';
import { checksFolder } from '../../team-files/checks';
import { anchored, skillsToCopy } from '../../team-files/copy';
import { type TeamFile, readTeamFile, writeTeamFile, writeTeamText } from '../../team-files/file';
import type { Imported } from '../../team-files/import';
import { parseTeam } from '../../team-files/parse';
import { filesOfImport, placeFiles, placeWorkspace } from '../../team-files/place';
import { slugOf } from '../../team-files/slug';
import { type Unfolded, pathOfSubteam, unfold } from '../../team-files/subteams';
import { missingWorkspace, requireWorkspace } from '../../workspace/missing';
import { moveToTrash } from './trash';
import { Versions } from './versions';

type Origin = TeamVersion['origin'];

const TEAM_FILE = /\.team\.(ya?ml|json)$/i;

/** A team is known by its real path, so that two ways of naming one file are one team. */
export function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : resolve(path);
}

/** A path as a person types it, with `~` for their home folder. */
export const expandHome = (typed: string): string => typed.replace(/^~(?=$|[\\/])/, homedir());

const changedAt = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Where Muster's docs are written out for skills to read. */
export const manualFolder = (home: string): string => join(home, 'manual');

export function namedWorkspace(path: string, { workspace }: Team): string | undefined {
  if (workspace === MANUAL_WORKSPACE) return undefined;
  const named = expandHome(workspace?.trim() ?? '');
  return named ? resolve(dirname(path), named) : undefined;
}

/** The teams that the user has: those in the data folder, and those opened from elsewhere. */
export class Teams {
  readonly versions: Versions;
  private readonly folder: string;

  constructor(
    private readonly home: string,
    private readonly preferences: Preferences,
  ) {
    this.folder = join(home, 'teams');
    this.versions = new Versions(home);
    mkdirSync(this.folder, { recursive: true, mode: OWNER_ONLY.folder });
  }

  async list(): Promise<TeamSummary[]> {
    const own = (await readdir(this.folder))
      .map((name) => (TEAM_FILE.test(name) ? join(this.folder, name) : this.fileInFolder(name)))
      .map(realPath);
    const paths = [...new Set([...own, ...this.preferences.teamPaths()])].filter((path) => existsSync(path));
    const nodes: { outer: string; name: string; inner: string }[] = [];
    const reading = paths.map(async (path): Promise<TeamSummary> => {
      const read = await resultOf(() => readTeamFile(path));
      const { name, agents } = read.ok ? read.value.team : { name: basename(path), agents: [] };
      for (const { team } of agents)
        if (team) nodes.push({ outer: path, name, inner: realPath(pathOfSubteam(path, team)) });
      const summary = { path, name, agent_count: agents.length, changed_at: changedAt(path) };
      return read.ok ? summary : { ...summary, problem: read.problem };
    });
    const summaries = (await Promise.all(reading)).map((summary): TeamSummary => {
      const own = this.removedWith(summary.path);
      const goes = (path: string): boolean => own !== undefined && (path + sep).startsWith(own + sep);
      const users = nodes.filter(({ outer, inner }) => goes(inner) && !goes(outer)).map(({ name }) => name);
      return users.length > 0 ? { ...summary, needed_by: [...new Set(users)].toSorted() } : summary;
    });
    return summaries.toSorted((a, b) => a.name.localeCompare(b.name));
  }

  async read(path: string): Promise<TeamDocument> {
    return this.documentOf(realPath(path), await readTeamFile(path));
  }

  /** With `trust`, the user trusts it for this one command. */
  async readTrusted(path: string, trust = false): Promise<TeamDocument> {
    const document = await this.read(path);
    if (!trust) this.requireTrust(document.path);
    return document;
  }

  async prepareWorkspace(workspace: string): Promise<void> {
    const hint = "Change the team's workspace.";
    await requireWorkspace(workspace, this.home);
    if (realPath(workspace) === this.home)
      fail('team_invalid', "A team's workspace cannot be Muster's data folder.", { hint });
    if (workspace === manualFolder(this.home)) await (await import('./manual')).writeManual(workspace);
  }

  /** A team that may start agents: trusted, and with nothing that blocks it. */
  async readRunnable(path: string, trust = false): Promise<TeamDocument> {
    const document = await this.read(path);
    const blocking = document.issues.find(({ severity }) => severity !== 'warning');
    if (blocking) fail('team_invalid', `${path}:${blocking.line ?? 1}: ${blocking.message}`);
    if (!trust) this.requireTrust(document.path);
    return document;
  }

  /** The team as it runs, with the teams that it uses as nodes. Each of those must be runnable by itself. */
  unfold(document: TeamDocument, trust = false): Promise<Unfolded> {
    return unfold(document, (path) => this.readRunnable(path, trust));
  }

  requireTrust(path: string): void {
    if (this.preferences.isTrusted(path)) return;
    fail('team_untrusted', 'This team comes from elsewhere, and has not been trusted yet.', {
      hint: 'Look at what it would use, then trust it.',
    });
  }

  async open(path: string, trust: boolean): Promise<TeamDocument> {
    const file = await readTeamFile(path);
    this.preferences.rememberTeam(realPath(path), trust);
    return this.remembered(path, file, 'found');
  }

  async create(name: string, team?: Team): Promise<TeamDocument> {
    const path = this.freePath(name, 'yaml');
    await writeTeamFile(
      path,
      { version: TEAM_VERSION, lead: '', agents: [], edges: [], ...team, name },
      null,
    );
    return this.open(path, true);
  }

  async import(fileName: string, text: string): Promise<TeamDocument> {
    const { team } = parseTeam(text, fileName);
    const path = this.freePath(team.name, /\.json$/i.test(fileName) ? 'json' : 'yaml');
    await writeFile(path, text, { flag: 'wx', flush: true });
    return this.open(path, false);
  }

  /** An imported team lies in a folder of its own, so that no other team gets its skills. */
  async adopt(imported: Imported): Promise<TeamDocument> {
    const path = this.freeFolderPath(imported.team.name);
    await placeFiles(dirname(path), filesOfImport(imported, basename(path)));
    await placeWorkspace(dirname(path), imported.team);
    return this.open(path, false);
  }

  /** `team` as a new one that works as it would at `from`, and is no more trusted. The file there may be broken. */
  async copy(from: string, team: Team): Promise<TeamDocument> {
    const real = realPath(from);
    // The edits are kept even if the rest cannot be. That stays where it is, and a missing skill shows on its node.
    const skills = await skillsToCopy(team, real).catch(() => new Map());
    const path = skills.size > 0 ? this.freeFolderPath(team.name) : this.freePath(team.name, 'yaml');
    const workspace = namedWorkspace(real, team);
    await writeTeamFile(path, { ...anchored(team, real), ...(workspace && { workspace }) }, null);
    await Promise.allSettled([
      placeFiles(join(dirname(path), 'skills'), skills),
      cp(checksFolder(real), checksFolder(path), { recursive: true }),
    ]);
    return this.open(path, this.preferences.isTrusted(real));
  }

  /** Fails where something else knows the team by its file's name. */
  async requireRenamable({ path, team, is_own_file }: TeamDocument): Promise<void> {
    const users = (await this.list()).find((one) => one.path === path)?.needed_by;
    if (!is_own_file) fail('bad_input', 'Muster renames only the files that it has named.');
    if (users) fail('conflict', `The file keeps its name, since ${users.join(', ')} would lose a node.`);
    if (this.preferences.isReachedFromOutside(path) || team.agents.some(({ remote }) => remote))
      fail('conflict', 'The file keeps its name, since other programs are connected to the team.');
  }

  /** Writes the team under its present name, and gives it all that is kept of it. The old file is still to be removed. */
  async rename({ path: from, text, team }: TeamDocument): Promise<TeamDocument> {
    const to = this.freePath(team.name, extname(from).slice(1));
    await writeFile(to, text, { flag: 'wx', flush: true });
    try {
      if (existsSync(checksFolder(from))) await cp(checksFolder(from), checksFolder(to), { recursive: true });
      await this.versions.copy(from, to);
      this.preferences.moveTeam(from, to);
    } catch (error) {
      await Promise.all([
        rm(to),
        rm(checksFolder(to), { recursive: true, force: true }),
        this.versions.forget(to),
      ]);
      throw error;
    }
    return this.open(to, false);
  }

  async save(path: string, team: Team, revision: string): Promise<TeamDocument> {
    return this.remembered(path, await writeTeamFile(path, team, revision), 'edited');
  }

  /** What it replaces stays as a version, since it may be broken, and so never have been opened. */
  async saveText(
    path: string,
    text: string,
    revision?: string,
    origin: Origin = 'edited',
  ): Promise<TeamDocument> {
    const real = realPath(path);
    const keepOld = (old: Buffer): Promise<void> => this.versions.keep(real, old, 'found');
    return this.remembered(path, await writeTeamText(path, text, revision, keepOld), origin);
  }

  /** Without an id, the newest version that can be opened. */
  async restore(path: string, id?: string): Promise<TeamDocument> {
    const real = realPath(path);
    for (const version of id === undefined ? await this.versions.list(real) : [{ id }]) {
      const text = await this.versions.read(real, version.id);
      try {
        return await this.saveText(path, text, undefined, 'restored');
      } catch (error) {
        if (id !== undefined || toProblem(error).code !== 'team_invalid') throw error;
      }
    }
    return fail('not_found', `Muster has kept no good version of ${path}.`);
  }

  async remove(path: string): Promise<void> {
    const real = realPath(path);
    const own = this.removedWith(real);
    for (const part of own ? [own, checksFolder(real)] : [])
      if (existsSync(part)) await moveToTrash(this.home, part);
    this.preferences.forgetTeam(real);
    await this.versions.forget(real);
  }

  /** The file, or its own folder. Nothing outside the data folder is ever removed. */
  private removedWith(path: string): string | undefined {
    const own = path === this.fileInFolder(basename(dirname(path))) ? dirname(path) : path;
    return dirname(own) === this.folder ? own : undefined;
  }

  private freeFolderPath(name: string): string {
    return this.fileInFolder(basename(this.freePath(name, 'yaml')).replace(TEAM_FILE, ''));
  }

  private fileInFolder(name: string): string {
    return join(this.folder, name, `${name}.team.yaml`);
  }

  /** A team opens and saves even where there is no room for its history. */
  private async remembered(path: string, file: TeamFile, origin: Origin): Promise<TeamDocument> {
    await this.versions.keep(realPath(path), file.text, origin).catch(() => undefined);
    return this.documentOf(realPath(path), file);
  }

  private documentOf(path: string, file: TeamFile): TeamDocument {
    const first = this.preferences.firstPathOf(path);
    const own = join(
      this.home,
      'workspaces',
      `${slugOf(basename(first).replace(TEAM_FILE, ''))}-${derivedId(first).slice(0, 6)}`,
    );
    const isManual = file.team.workspace === MANUAL_WORKSPACE;
    const workspace = isManual ? manualFolder(this.home) : (namedWorkspace(path, file.team) ?? own);
    const missing_workspace = missingWorkspace(workspace, this.home);
    return {
      ...file,
      path,
      trusted: this.preferences.isTrusted(path),
      workspace,
      is_own_file: dirname(path) === this.folder,
      ...(missing_workspace && { missing_workspace }),
    };
  }

  /** Never a path that another team had: the new one would inherit its chats and its workspace. */
  private freePath(name: string, ending: string): string {
    const stamp = derivedId(name, Date.now(), Math.random()).slice(0, 4);
    return join(this.folder, `${slugOf(name)}-${stamp}.team.${ending}`);
  }
}
