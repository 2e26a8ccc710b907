import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { readdir, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { derivedId } from '../bus/ids';
import type { Preferences } from '../journal/preferences';
import type { TeamDocument, TeamSummary } from '../protocol/api';
import { fail, toProblem } from '../protocol/problem';
import { TEAM_VERSION, type Team } from '../protocol/team';
import { type TeamFile, readTeamFile, writeTeamFile } from '../team/file';
import { parseTeam } from '../team/parse';
import { type Unfolded, unfold } from '../team/subteams';
import { moveToTrash } from './trash';

const TEAM_FILE = /\.team\.(ya?ml|json)$/i;

export function slugOf(name: string): string {
  return (
    name
      .normalize('NFC')
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu)
      ?.join('-')
      .slice(0, 50)
      .replace(/\p{Cs}$/u, '') ?? 'team'
  );
}

/** A team is known by its real path, so that two ways of naming one file are one team. */
export function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : resolve(path);
}

/** The teams that the user has: those in the data folder, and those opened from elsewhere. */
export class Teams {
  private readonly folder: string;

  constructor(
    private readonly home: string,
    private readonly preferences: Preferences,
  ) {
    this.folder = join(home, 'teams');
    mkdirSync(this.folder, { recursive: true });
  }

  async list(): Promise<TeamSummary[]> {
    const own = (await readdir(this.folder))
      .filter((name) => TEAM_FILE.test(name))
      .map((name) => realPath(join(this.folder, name)));
    const paths = [...new Set([...own, ...this.preferences.teamPaths()])].filter((path) => existsSync(path));
    const summaries = paths.map((path) =>
      readTeamFile(path).then(
        ({ team }): TeamSummary => ({ path, name: team.name, agent_count: team.agents.length }),
        (error: unknown): TeamSummary => ({
          path,
          name: basename(path),
          agent_count: 0,
          problem: toProblem(error),
        }),
      ),
    );
    return (await Promise.all(summaries)).toSorted((a, b) => a.name.localeCompare(b.name));
  }

  async read(path: string): Promise<TeamDocument> {
    return this.documentOf(realPath(path), await readTeamFile(path));
  }

  /** A team that may start agents: trusted, and with nothing that blocks it. */
  async readRunnable(path: string): Promise<TeamDocument> {
    const document = await this.read(path);
    const blocking = document.issues.find(({ severity }) => severity !== 'warning');
    if (blocking) fail('team_invalid', `${path}:${blocking.line ?? 1}: ${blocking.message}`);
    this.requireTrust(document.path);
    return document;
  }

  /** The team as it runs, with the teams that it uses as nodes. Each of those must be runnable by itself. */
  unfold(document: TeamDocument): Promise<Unfolded> {
    return unfold(document, (path) => this.readRunnable(path));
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
    return this.documentOf(realPath(path), file);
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

  async save(path: string, team: Team, revision: string): Promise<TeamDocument> {
    return this.documentOf(realPath(path), await writeTeamFile(path, team, revision));
  }

  async remove(path: string): Promise<void> {
    const real = realPath(path);
    if (dirname(real) === this.folder && existsSync(real)) await moveToTrash(this.home, real);
    this.preferences.forgetTeam(real);
  }

  private documentOf(path: string, file: TeamFile): TeamDocument {
    const own = join(
      this.home,
      'workspaces',
      `${slugOf(basename(path).replace(TEAM_FILE, ''))}-${derivedId(path).slice(0, 6)}`,
    );
    const named = file.team.workspace?.trim().replace(/^~(?=$|[\\/])/, homedir());
    const workspace = named ? resolve(dirname(path), named) : own;
    return { ...file, path, trusted: this.preferences.isTrusted(path), workspace };
  }

  /** Never a path that another team had: the new one would inherit its chats and its workspace. */
  private freePath(name: string, ending: string): string {
    const stamp = derivedId(name, Date.now(), Math.random()).slice(0, 4);
    return join(this.folder, `${slugOf(name)}-${stamp}.team.${ending}`);
  }
}
