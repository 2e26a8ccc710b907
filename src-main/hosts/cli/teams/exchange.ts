// Teams in and out. These need no engine, and load their converters only when they run.
import { realpath } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import type { Command } from 'commander';
import { fail } from '../../../domain/problem';
import { counted } from '../../../domain/words/figures';
import { Secrets } from '../../../engine/agents/secrets';
import { EXPORT_FORMATS, type ExportFormat, SOURCE_NAMES } from '../../../protocol/team/exchange';
import { readTeamFile } from '../../../team-files/file';
import { filesOfImport, placeFiles, placeWorkspace } from '../../../team-files/place';
import { formatTeam } from '../../../team-files/save/format';
import { dataFolder } from '../../home';
import type { WithEngine } from '../host';
import { commandOnTeam, oneOf } from '../options';
import { output, print, printJson, printTable, tell } from '../output';

interface Options {
  out?: string;
  force?: boolean;
  json?: boolean;
}

const FORMAT_BY_ENDING: [RegExp, ExportFormat][] = [
  [/\.json$/i, 'json'],
  [/\.(mmd|mermaid)$/i, 'mermaid'],
  [/\.hermes\.zip$/i, 'hermes'],
  [/\.(muster|zip)$/i, 'bundle'],
];

async function importTeam(
  paths: string[],
  { out, force, json, team: wanted }: Options & { team?: string },
): Promise<void> {
  const found = await (await import('../../../team-files/import')).importTeams({ paths });
  const choices = found.map(({ team }, index) => `${index + 1} (${team.name})`).join(', ');
  const picked =
    wanted === undefined
      ? found[0]
      : (found.find(({ team }) => team.name.toLowerCase() === wanted.toLowerCase()) ??
        found[Number(wanted) - 1]);
  if (!picked) return fail('not_found', `There is no team "${wanted}" there. Choose from: ${choices}.`);
  const { source, team, text, skills, skill_files, other_files } = picked;
  const notes = [...picked.notes];
  if (found.length > 1 && wanted === undefined)
    notes.push(`This is the first of ${found.length} teams. --team chooses from: ${choices}.`);
  if (out === undefined && skills.size + other_files.length > 0)
    notes.push('Its skills, checks and inner teams are copied only with --out.');

  if (out !== undefined) {
    const written = /\.json$/i.test(out) ? formatTeam(team, 'json') : text;
    const files = filesOfImport({ ...picked, text: written }, basename(out));
    await placeFiles(dirname(out), files, { replace: force });
    const made = await placeWorkspace(dirname(out), team);
    if (made) notes.push(`Its workspace ${made} is made, and is empty.`);
  }
  if (json) return printJson({ source, team, notes, skill_files, other_files });
  if (out === undefined) output(text);
  const parts = [counted(team.agents.length, 'agent'), counted(team.edges.length, 'edge')];
  if (skills.size > 0) parts.push(counted(skills.size, 'skill file'));
  if (other_files.length > 0) parts.push(counted(other_files.length, 'other file'));
  tell(`Imported ${team.name} from ${SOURCE_NAMES[source]}${out ? ` as ${out}` : ''}: ${parts.join(', ')}.`);
  if (team.inputs) tell(`A run asks for: ${Object.keys(team.inputs).join(', ')}.`);
  if (notes.length > 0) tell(`Left out or changed:\n${notes.map((note) => `- ${note}`).join('\n')}`);
}

async function exportTeam(
  file: string,
  { format: named, out, force }: Options & { format?: ExportFormat },
): Promise<void> {
  const format = named ?? FORMAT_BY_ENDING.find(([ending]) => ending.test(out ?? ''))?.[1] ?? 'yaml';
  const { team } = await readTeamFile(file);
  const path = await realpath(file);
  const secrets = new Secrets();
  const { content, notes } = await (
    await import('../../../team-files/export/pack')
  ).packTeam({ path, team }, format, {
    foldersOf: (teamPath) => [dirname(teamPath), dataFolder()].map((folder) => join(folder, 'skills')),
    secretsOf: (teams) => secrets.known(teams),
    nameOfSecret: (value) => secrets.nameOf(value),
  });
  for (const note of notes) tell(note);
  if (out === undefined)
    return typeof content === 'string'
      ? output(content)
      : fail('bad_input', `The format ${format} needs --out.`);
  if ((await realpath(out).catch(() => out)) === path)
    fail('bad_input', '--out names the team file itself, whose comments an export would remove.');
  if (typeof content !== 'string' && format === 'hermes' && !/\.zip$/i.test(out)) {
    await placeFiles(out, content, { replace: force });
  } else {
    const data =
      typeof content === 'string'
        ? content
        : await (await import('../../../team-files/export/archive')).zip(content);
    await placeFiles(dirname(out), new Map([[basename(out), Buffer.from(data)]]), { replace: force });
  }
  tell(`Wrote ${out}`);
}

export function addExchangeCommands(program: Command, withEngine: WithEngine): void {
  program
    .command('import')
    .description('convert a team from CrewAI, AutoGen Studio, Hermes-style folders or a bundle')
    .argument('<path...>', 'a folder, a file or a zip archive')
    .option('--out <team>', 'write this team file, and its skills beside it, in place of stdout')
    .option('--team <name>', 'which team, by name or number, where there are several')
    .option('--force', 'replace files that exist')
    .option('--json', 'print one JSON object, with the team and what was left out')
    .action(importTeam);

  commandOnTeam(program, 'export', 'write a team without its secrets')
    .option(
      '--format <format>',
      `${EXPORT_FORMATS.join(', ')} (default: as --out ends, or yaml)`,
      oneOf(EXPORT_FORMATS),
    )
    .option('--out <path>', 'write to this file or folder in place of stdout')
    .option('--force', 'replace files that exist')
    .action(exportTeam);

  program
    .command('schema')
    .description('print the JSON Schema of team files, for editors')
    .action(async () => output((await import('../../../team-files/json-schema')).teamJsonSchema()));

  commandOnTeam(program, 'versions', 'list a team file’s earlier versions, print one, or restore one')
    .argument('[id]', 'the version to print')
    .option('--restore', 'put it in the file’s place; without an id, the last one that opens')
    .action((file: string, id: string | undefined, { restore }: { restore?: boolean }) =>
      withEngine(async (api) => {
        const path = resolve(file);
        if (restore) return api.call('version.restore', { path, id }).then(() => tell(`Restored ${file}`));
        if (id !== undefined) return output(await api.call('version.read', { path, id }));
        const versions = await api.call('version.list', { path });
        if (versions.length === 0) return print('Muster has kept no version of this file.');
        printTable(versions.map((one) => [one.id, new Date(one.at).toLocaleString(), one.origin]));
      }),
    );
}
