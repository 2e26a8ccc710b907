// Finds the teams in what the user chose, and converts them. Nothing in it is run.
import { ProblemError, fail } from '../../domain/problem';
import { isRecord } from '../../domain/record';
import { MAX } from '../../protocol/limits';
import type { ImportPreview, ImportSource } from '../../protocol/team/exchange';
import { parseTeam, readBack } from '../parse';
import { type Files, type Tree, folderOf, textOf } from '../tree';
import { autogenTeam, autogenTeams } from './autogen';
import { clearDraft } from './clear';
import { takeCompanions, usedSkills } from './companions';
import { classicCrews, yamlCrew } from './crewai/classic';
import { jsonCrew } from './crewai/json';
import { Draft } from './draft';
import { Fields, readData } from './fields';
import { hermesTeam } from './hermes';
import { type Choice, openSource } from './source';

export interface Imported extends ImportPreview {
  /** The team as a YAML file. */
  text: string;
  skills: Files;
  checks: Files;
  inner: Files;
}

type Candidate = [source: ImportPreview['source'], convert: () => Draft[]];

const KNOWN =
  'Muster imports CrewAI projects, AutoGen Studio JSON, Hermes-style agent folders, and its own files and bundles.';

function musterTeam(tree: Tree, path: string): Draft {
  const text = textOf(tree, path);
  const { agents, edges, ...rest } = parseTeam(text, path).team;
  const draft = new Draft(rest.name);
  Object.assign(draft.rest, rest);
  draft.agents.push(...agents);
  draft.edges.push(...edges);
  if (!/^\s*\{/.test(text)) draft.text = text;
  draft.path = path;
  for (const file of usedSkills(draft, tree, folderOf(path), draft)) draft.skills.set(...file);
  takeCompanions(draft, tree, path);
  return draft;
}

const autogenIn = (tree: Tree, path: string): Candidate => [
  'autogen',
  () => autogenTeams(readData(tree, path), path).map(autogenTeam),
];

/** A fault in the Python is that of its crews, and leaves the other teams there to be imported. */
function crewsIn(tree: Tree, code: string[], agentFiles: string[]): Candidate[] {
  try {
    return classicCrews(tree, code, agentFiles).map((convert) => ['crewai', () => [convert()]]);
  } catch (error) {
    return [
      [
        'crewai',
        () => {
          throw error;
        },
      ],
    ];
  }
}

function byName({ tree, chosen }: Choice): Candidate[] {
  const named = (pattern: RegExp, paths = chosen): string[] =>
    paths.filter(
      (path) => pattern.test(path.replace(/.*\//, '')) && !/((^|\/)skills|\.checks)\//i.test(path),
    );
  const holds = (pattern: RegExp) => (path: string) =>
    tree.sizeOf(path) <= MAX.teamFileBytes && pattern.test(tree.read(path).toString());
  // A crew's code, chosen by itself, stands for the YAML in `config` beside it.
  const beside = named(/\.py$/i).map((path) => `${folderOf(path)}config/`);
  const crewFolders = new Set([...beside, ...named(/^(agents|tasks)\.ya?ml$/i).map(folderOf)]);
  const crewFiles = named(/^crew\.jsonc?$/i, tree.paths).filter((path) =>
    chosen.some(
      (one) => one === path || folderOf(one).toLowerCase() === `${folderOf(path)}agents/`.toLowerCase(),
    ),
  );
  const agentFiles = named(/^agents\.ya?ml$/i, tree.paths).filter((path) => crewFolders.has(folderOf(path)));
  const configs = named(/^config\.ya?ml$/i);
  const isAgent = holds(/(^|\n)[^\w\n]*(agent|llm.?provider|collaboration)\W*:/i);
  const folders = (): Draft[] => {
    const draft = hermesTeam(tree, configs.filter(isAgent));
    for (const path of configs.filter((one) => !isAgent(one)))
      draft.note('It describes no agent, and is left out.', path);
    return [draft];
  };
  return [
    ...named(/\.team\.(ya?ml|json)$/i)
      .filter(holds(/\blead\b/i))
      .map((path): Candidate => ['muster', () => [musterTeam(tree, path)]]),
    ...crewFiles.map((path): Candidate => ['crewai', () => [jsonCrew(tree, path)]]),
    ...crewsIn(tree, named(/\.py$/i), agentFiles),
    ...(configs.some(isAgent) ? [['hermes', folders] satisfies Candidate] : []),
    ...named(/\.json$/i)
      .filter(holds(/"participants"\s*:/i))
      .map((path) => autogenIn(tree, path)),
  ];
}

function byContent(tree: Tree, path: string): Candidate {
  const value = readData(tree, path);
  const top = new Fields(isRecord(value) ? value : {}, path);
  const hasEntryWith = (key: string): boolean =>
    Object.values(top.raw).some((entry) => isRecord(entry) && top.wrap(entry, '').get(key));
  if (top.get('lead') || (top.get('version') && top.get('agents')))
    return ['muster', () => [musterTeam(tree, path)]];
  if (top.get('agents') && top.get('tasks')) return ['crewai', () => [jsonCrew(tree, path)]];
  if (top.get('llm_provider', 'collaboration')) return ['hermes', () => [hermesTeam(tree, [path])]];
  if (hasEntryWith('role')) return ['crewai', () => [yamlCrew(tree, path)]];
  if (hasEntryWith('expected_output'))
    fail('bad_input', `${path} has only a crew's tasks.`, {
      hint: 'Import it together with its agents.yaml.',
    });
  return typeof value === 'object' ? autogenIn(tree, path) : ['autogen', () => []];
}

/** Drops the secrets, and holds the result to the rules of any team file. */
async function finish(source: Imported['source'], draft: Draft): Promise<Imported> {
  const read = readBack(draft.team(), (cause) =>
    fail('team_invalid', `${draft.name} cannot be imported: ${cause}`),
  );
  const { team, text, skills, checks, inner, secrets } = await clearDraft(draft, read);
  for (const { message } of parseTeam(text, draft.name).issues) draft.note(message);
  const notes = draft.notes().map((note) => secrets.hideInText(note));
  const other_files = [...checks.keys(), ...inner.keys()];
  return { source, team, text, notes, skills, checks, inner, skill_files: [...skills.keys()], other_files };
}

/** At least one team. Where some can be read and others not, each of the former has a note on the latter. */
export async function importTeams(source: ImportSource): Promise<Imported[]> {
  const choice = await openSource(source);
  const candidates = byName(choice);
  const [only] = choice.single ? choice.chosen : [];
  if (candidates.length === 0 && only !== undefined) {
    if (/\.py$/i.test(only))
      fail('bad_input', `No crew is made in ${only}.`, { hint: "Import the crew's folder." });
    candidates.push(byContent(choice.tree, only));
  }
  const faults: ProblemError[] = [];
  const converted: { draft: Draft; imported: Imported }[] = [];
  for (const [kind, convert] of candidates) {
    try {
      converted.push(
        ...(await Promise.all(
          convert().map(async (draft) => ({ draft, imported: await finish(kind, draft) })),
        )),
      );
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      faults.push(error);
    }
  }
  // A team comes before those that it uses as nodes.
  const innerPaths = new Set(converted.flatMap(({ draft }) => draft.innerPaths));
  const teams = converted
    .toSorted((a, b) => Number(innerPaths.has(a.draft.path)) - Number(innerPaths.has(b.draft.path)))
    .map(({ imported }) => imported);
  if (teams.length === 0 && faults[0]) throw faults[0];
  if (teams.length === 0)
    fail('bad_input', `No team was found in ${only ?? choice.tree.name}.`, { hint: KNOWN });
  for (const { notes } of teams)
    notes.push(...faults.map(({ message }) => `Another team there cannot be read. ${message}`));
  return teams;
}
