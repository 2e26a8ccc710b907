// A team in each of the forms that it is exported in.
import { win32 } from 'node:path';
import { stringify } from 'yaml';
import { fail } from '../../domain/problem';
import { SecretNames, namesReferredTo } from '../../domain/secrets/names';
import { skillsOf } from '../../domain/team/agents';
import { lacksLead } from '../../domain/team/lead';
import type { ExportFormat } from '../../protocol/team/exchange';
import type { Agent, Team } from '../../protocol/team/team';
import { checkFiles, checksPlace } from '../check-files';
import { checksFolder, listChecks } from '../checks';
import { YAML_STYLE, formatTeam } from '../save/format';
import { FoundSecrets } from '../secrets/found-secrets';
import { filesWithoutSecrets, searchFiles } from '../secrets/in-files';
import { type Clearing, withoutSecrets } from '../secrets/in-team';
import { copySkills, skillEntries, withHelpers } from '../skill-files';
import { slugOf } from '../slug';
import type { PlacedTeam } from '../subteams';
import { type Files, type Tree, checkSize, folderOf, folderTree } from '../tree';
import { type Member, familyOf } from './family';
import { HERMES_TEAM_PLACE, hermesConfig } from './hermes';
import { teamAsMermaid } from './mermaid';

export interface Packed {
  file_name: string;
  /** Text, or the files of a folder, which `file_name` names as an archive. */
  content: string | Files;
  /** What the receiver will lack, a sentence each. */
  notes: string[];
}

interface ExportSources {
  /** Where a team's skills are looked up, in order. */
  foldersOf(teamPath: string): string[];
  /** The values of the secrets that this machine knows, with those that these teams refer to. */
  secretsOf(teams: Team[]): string[];
  /** The name of one of those. */
  nameOfSecret?: (value: string) => string | undefined;
}

type Note = (text: string) => void;

/** Built-in skills and those of MCP servers have no files, and are not found here. */
function ownSkills(trees: Tree[], names: string[], note: Note): Files {
  const wanted = new Set(names);
  const files: Files = new Map();
  for (const tree of trees) {
    const entries = skillEntries(tree);
    const found = entries.filter((entry) => entry.names.filter((name) => wanted.delete(name)).length > 0);
    // A file that works its name out could be any skill that was not found.
    const likely = entries.filter(({ unnamed }) => unnamed && wanted.size > 0);
    for (const [path, bytes] of copySkills(tree, withHelpers(tree, [...found, ...likely]), note)) {
      if (!files.has(path)) files.set(path, bytes);
      else if (!files.get(path)?.equals(bytes))
        note(`Two skill folders have a ${path}. The team's own is packed.`);
    }
  }
  return files;
}

/** Takes out what names a place on this machine, and says what else has to be there. */
function portable(team: Team, note: Note): Team {
  for (const name of Object.keys(team.mcp_servers ?? {}))
    note(`The MCP server ${name} is named, but not packed.`);
  for (const { id, acp } of team.agents) if (acp) note(`The program of ${id} is named, but not packed.`);
  const { workspace = '', ...rest } = team;
  if (!win32.isAbsolute(workspace) && !/^(~|\.\.)/.test(workspace)) return team;
  note(`The workspace ${workspace} is on this machine, so the team gets an empty one.`);
  return rest;
}

/** Windows keeps some names for devices, and an import skips others. */
function hermesFolder({ id }: Agent, index: number): string {
  const plain = /^(?!(con|prn|aux|nul|com\d|lpt\d|skills|venv|node_modules)$)[a-z][\w-]*$/i.test(id);
  return plain ? id : `${index + 1}-${slugOf(id)}`;
}

/** One name for each secret, across all of these teams. */
async function clearingFor(
  teams: Team[],
  files: Files,
  sources: ExportSources,
  note: Note,
): Promise<Clearing> {
  const secrets = new FoundSecrets(sources.secretsOf(teams));
  for (const team of teams) secrets.addWrittenIn(team, 'possible');
  await secrets.search(teams);
  await searchFiles(secrets, files);
  return {
    secrets,
    names: new SecretNames(namesReferredTo(teams), sources.nameOfSecret),
    level: 'possible',
    note,
  };
}

function noteNeeded(teams: Team[], note: Note): void {
  const names = namesReferredTo(teams);
  if (names.length > 0) note(`These secrets must be set where it runs: ${names.join(', ')}.`);
}

/** The teams' skills and checks. As Hermes-style folders, each agent of the outermost has its own skills. */
async function companionsOf(
  members: Member[],
  asHermes: boolean,
  sources: ExportSources,
  note: Note,
): Promise<Files> {
  const files: Files = new Map();
  let size = 0;
  const add = (folder: string, more: Files): void => {
    for (const [path, bytes] of more) {
      if (!files.has(folder + path)) checkSize((size += bytes.length), files.size);
      files.set(folder + path, bytes);
    }
  };
  for (const [index, { path, place, team }] of members.entries()) {
    const trees = await Promise.all(
      sources.foldersOf(path).map((folder) => folderTree(folder, { followLinks: true })),
    );
    if (asHermes && index === 0) {
      for (const [at, agent] of team.agents.entries())
        add(`${hermesFolder(agent, at)}/skills/`, ownSkills(trees, skillsOf(agent), note));
    } else add(`${folderOf(place)}skills/`, ownSkills(trees, team.agents.flatMap(skillsOf), note));
    add(checksPlace(place), checkFiles(await folderTree(checksFolder(path))));
  }
  return files;
}

async function packFamily(
  outermost: PlacedTeam,
  asHermes: boolean,
  sources: ExportSources,
  note: Note,
): Promise<Omit<Packed, 'notes'>> {
  if (asHermes && outermost.team.agents.length === 0)
    fail('team_invalid', 'The team has no agents to make folders of.');
  const { team } = outermost;
  const { secrets } = await clearingFor([team], new Map(), sources, note);
  const slug = slugOf(secrets.hideInText(team.name));
  const members = await familyOf({ ...outermost, place: asHermes ? HERMES_TEAM_PLACE : `${slug}.team.yaml` });
  const companions = await companionsOf(members, asHermes, sources, note);
  const clearing = await clearingFor(
    members.map((member) => member.team),
    companions,
    sources,
    note,
  );
  const teams = members.map((member) => portable(withoutSecrets(member.team, clearing), note));
  noteNeeded(teams, note);

  const files: Files = new Map();
  for (const [index, clean] of teams.entries()) {
    const { place } = members[index]!;
    if (asHermes && index === 0) {
      for (const [at, agent] of clean.agents.entries()) {
        const config = stringify(hermesConfig(clean, agent), { ...YAML_STYLE, aliasDuplicateObjects: false });
        files.set(`${hermesFolder(agent, at)}/config.yml`, Buffer.from(config));
      }
    } else files.set(place, Buffer.from(formatTeam(clean, /\.json$/i.test(place) ? 'json' : 'yaml')));
    if (index === 0)
      for (const file of filesWithoutSecrets(clearing.secrets, companions, note)) files.set(...file);
  }
  checkSize(
    [...files.values()].reduce((sum, { length }) => sum + length, 0),
    files.size,
  );
  return { file_name: slug + (asHermes ? '.hermes.zip' : '.muster'), content: files };
}

export async function packTeam(
  { path, team }: PlacedTeam,
  format: ExportFormat,
  sources: ExportSources,
): Promise<Packed> {
  const notes = new Set<string>();
  const note: Note = (text) => void notes.add(text);
  if ((format === 'mermaid' || format === 'hermes') && lacksLead(team))
    fail('team_invalid', 'The team has no lead, which this format needs.', {
      hint: 'Make an agent the lead.',
    });
  if (format === 'bundle' || format === 'hermes')
    return { ...(await packFamily({ path, team }, format === 'hermes', sources, note)), notes: [...notes] };

  const clean = withoutSecrets(team, await clearingFor([team], new Map(), sources, note));
  const slug = slugOf(clean.name);
  if (format === 'mermaid') {
    const content = teamAsMermaid(clean);
    const hid = content !== teamAsMermaid(team);
    return {
      file_name: `${slug}.mmd`,
      content,
      notes: hid ? ['A secret in a name is replaced by [secret].'] : [],
    };
  }
  noteNeeded([clean], note);
  if (clean.agents.some((agent) => agent.team))
    note('The teams that it uses as nodes are only named. A bundle holds them.');
  if ((await listChecks(path)).length > 0) note('Its checks are files of their own. A bundle holds them.');
  return { file_name: `${slug}.team.${format}`, content: formatTeam(clean, format), notes: [...notes] };
}
