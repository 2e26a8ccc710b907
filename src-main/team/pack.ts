// A team in each of the forms that it is exported in.
import { win32 } from 'node:path';
import { stringify } from 'yaml';
import type { ExportFormat } from '../protocol/exchange';
import { fail } from '../protocol/problem';
import { type Team, skillsOf } from '../protocol/team';
import { lacksLead } from '../protocol/team-lead';
import { checksPlace, copyChecks } from './check-files';
import { checksFolder, listChecks } from './checks';
import { type Member, familyOf } from './family';
import { YAML_STYLE, formatTeam } from './format';
import { HERMES_TEAM_PLACE, hermesConfig } from './hermes';
import { teamAsMermaid } from './mermaid';
import { shareable } from './secrets';
import { copySkills, skillEntries, withHelpers } from './skill-files';
import { slugOf } from './slug';
import type { PlacedTeam } from './subteams';
import { type Files, type Tree, checkSize, folderOf, folderTree } from './tree';

export interface Packed {
  file_name: string;
  /** Text, or the files of a folder, which `file_name` names as an archive. */
  content: string | Files;
  /** What the receiver will lack, a sentence each. */
  notes: string[];
}

interface Surroundings {
  /** Where a team's skills are looked up, in order. */
  foldersOf(teamPath: string): string[];
  /** The values of the secrets that this machine knows, with those that these teams refer to. */
  secretsOf(teams: Team[]): string[];
}

type Note = (text: string) => void;

/** Built-in skills and those of MCP servers have no files, and are not found here. */
function ownSkills(trees: Tree[], names: string[], secrets: string[], note: Note): Files {
  const wanted = new Set(names);
  const files: Files = new Map();
  for (const tree of trees) {
    const entries = skillEntries(tree);
    const found = entries.filter((entry) => entry.names.filter((name) => wanted.delete(name)).length > 0);
    // A file that works its name out could be any skill that was not found.
    const likely = entries.filter(({ unnamed }) => unnamed && wanted.size > 0);
    for (const [path, bytes] of copySkills(tree, withHelpers(tree, [...found, ...likely]), secrets, note)) {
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
  const references = new Set(JSON.stringify(team).match(/(?<=\$\{(?:env|secret):)[^}]+/g));
  if (references.size > 0) note(`These secrets must be set where it runs: ${[...references].join(', ')}.`);
  const { workspace = '', ...rest } = team;
  if (!win32.isAbsolute(workspace) && !/^(~|\.\.)/.test(workspace)) return team;
  note(`The workspace ${workspace} is on this machine, so the team gets an empty one.`);
  return rest;
}

function hermesFolders(team: Team, skills: (names: string[]) => Files): Files {
  if (team.agents.length === 0) fail('team_invalid', 'The team has no agents to make folders of.');
  const files: Files = new Map();
  for (const [index, agent] of team.agents.entries()) {
    // Windows keeps some names for devices, and an import skips others.
    const plain = /^(?!(con|prn|aux|nul|com\d|lpt\d|skills|venv|node_modules)$)[a-z][\w-]*$/i.test(agent.id);
    const folder = plain ? agent.id : `${index + 1}-${slugOf(agent.id)}`;
    const config = stringify(hermesConfig(team, agent), { ...YAML_STYLE, aliasDuplicateObjects: false });
    files.set(`${folder}/config.yml`, Buffer.from(config));
    for (const [path, bytes] of skills(skillsOf(agent))) files.set(`${folder}/skills/${path}`, bytes);
  }
  return files;
}

function cleaned(team: Team, secrets: string[], note: Note): Team {
  const clean = shareable(team, secrets);
  if (JSON.stringify(clean) !== JSON.stringify(team))
    note('A secret that was written out in the team is left out.');
  return clean;
}

/** Each team with its skills and its checks. As Hermes-style folders, only the outermost is split into agents. */
async function packFamily(
  members: Member[],
  asHermes: boolean,
  around: Surroundings,
  note: Note,
): Promise<Files> {
  const secrets = around.secretsOf(members.map(({ team }) => team));
  const files: Files = new Map();
  let size = 0;
  const add = (folder: string, more: Files): void => {
    for (const [path, bytes] of more) {
      if (!files.has(folder + path)) checkSize((size += bytes.length), files.size);
      files.set(folder + path, bytes);
    }
  };
  for (const member of members) {
    const { path, place } = member;
    const team = portable(cleaned(member.team, secrets, note), note);
    const trees = await Promise.all(
      around.foldersOf(path).map((folder) => folderTree(folder, { followLinks: true })),
    );
    const skills = (names: string[]): Files => ownSkills(trees, names, secrets, note);
    if (asHermes && member === members[0]) add('', hermesFolders(team, skills));
    else {
      add('', new Map([[place, Buffer.from(formatTeam(team, /\.json$/i.test(place) ? 'json' : 'yaml'))]]));
      add(`${folderOf(place)}skills/`, skills(team.agents.flatMap(skillsOf)));
    }
    add(checksPlace(place), copyChecks(await folderTree(checksFolder(path)), secrets, note));
  }
  return files;
}

export async function packTeam(
  { path, team }: PlacedTeam,
  format: ExportFormat,
  around: Surroundings,
): Promise<Packed> {
  const notes = new Set<string>();
  const note: Note = (text) => void notes.add(text);
  const clean = cleaned(team, around.secretsOf([team]), note);
  const slug = slugOf(clean.name);
  const packed = (ending: string, content: Packed['content']): Packed => ({
    file_name: slug + ending,
    content,
    notes: [...notes],
  });
  if ((format === 'mermaid' || format === 'hermes') && lacksLead(team))
    fail('team_invalid', 'The team has no lead, which this format needs.', {
      hint: 'Make an agent the lead.',
    });
  if (format === 'mermaid') return packed('.mmd', teamAsMermaid(clean));
  if (format === 'yaml' || format === 'json') {
    if (clean.agents.some((agent) => agent.team))
      note('The teams that it uses as nodes are only named. A bundle holds them.');
    if ((await listChecks(path)).length > 0) note('Its checks are files of their own. A bundle holds them.');
    return packed(`.team.${format}`, formatTeam(clean, format));
  }
  const asHermes = format === 'hermes';
  const members = await familyOf({ path, team, place: asHermes ? HERMES_TEAM_PLACE : `${slug}.team.yaml` });
  return packed(asHermes ? '.hermes.zip' : '.muster', await packFamily(members, asHermes, around, note));
}
