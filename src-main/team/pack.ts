// A team in each of the forms that it is exported in.
import { win32 } from 'node:path';
import { stringify } from 'yaml';
import type { ExportFormat } from '../protocol/exchange';
import { fail } from '../protocol/problem';
import { type Team, skillsOf } from '../protocol/team';
import { YAML_STYLE, formatTeam } from './format';
import { hermesConfig } from './hermes';
import { teamAsMermaid } from './mermaid';
import { shareable } from './secrets';
import { copySkills, skillEntries, withHelpers } from './skill-files';
import { slugOf } from './slug';
import { type Files, type Tree, folderTree } from './tree';

export interface Packed {
  file_name: string;
  /** Text, or the files of a folder, which `file_name` names as an archive. */
  content: string | Files;
  /** What the receiver will lack, a sentence each. */
  notes: string[];
}

export interface Surroundings {
  /** Where the team's skills are looked up, in order. */
  folders: string[];
  /** The values of the secrets that this machine knows. */
  secrets: string[];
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

export async function packTeam(given: Team, format: ExportFormat, around: Surroundings): Promise<Packed> {
  const notes = new Set<string>();
  const note: Note = (text) => void notes.add(text);
  const clean = shareable(given, around.secrets);
  if (JSON.stringify(clean) !== JSON.stringify(given))
    note('A secret that was written out in the team is left out.');
  const slug = slugOf(clean.name);
  const packed = (ending: string, content: Packed['content']): Packed => ({
    file_name: slug + ending,
    content,
    notes: [...notes],
  });
  if (format === 'mermaid') return packed('.mmd', teamAsMermaid(clean));
  if (format === 'yaml' || format === 'json') return packed(`.team.${format}`, formatTeam(clean, format));

  const team = portable(clean, note);
  const trees = await Promise.all(around.folders.map((folder) => folderTree(folder, { followLinks: true })));
  const skills = (names: string[]): Files => ownSkills(trees, names, around.secrets, note);
  if (format === 'hermes') return packed('.hermes.zip', hermesFolders(team, skills));
  const files: Files = new Map([[`${slug}.team.yaml`, Buffer.from(formatTeam(team, 'yaml'))]]);
  for (const [path, bytes] of skills(team.agents.flatMap(skillsOf))) files.set(`skills/${path}`, bytes);
  return packed('.muster.zip', files);
}
