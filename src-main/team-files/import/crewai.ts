// Reads a CrewAI project: agents.yaml with tasks.yaml, or crew.jsonc with its agents folder.
import { posix } from 'node:path';
import { asText } from '../../domain/messages';
import { fail } from '../../domain/problem';
import { isRecord } from '../../domain/record';
import { foldWord } from '../shape';
import { type Tree, folderOf, textOf } from '../tree';
import { type Call, namesIn, readCrewCode } from './crew-code';
import { type Crew, crewAsTeam } from './crew-team';
import { Draft, titleOf } from './draft';
import { Fields, readData } from './fields';

const fieldsOf = (tree: Tree, path: string): Fields => new Fields(readData(tree, path), path);

/** The arguments that say what the YAML would, as its values. Any other is named as left out. */
function withCode(fields: Fields, call: Call | undefined, keyOf: (name: string) => string): Fields {
  const values = Array.from(call?.given ?? [], ([key, source]): [string, unknown][] => {
    if (key === 'config' || source.includes('_config[') || source === 'None') return [];
    if (['agent', 'manager_agent'].includes(key)) return [[key, namesIn(source).map(keyOf)[0]]];
    if (key === 'context') return [[key, namesIn(source).map(keyOf)]];
    if (key === 'tools') return [[key, namesIn(source)]];
    if (key === 'process') return [[key, /hierarchical/.test(source) ? 'hierarchical' : 'sequential']];
    const literal = /^(?:["'](.+)["']|(True|False|[\d.]+))$/.exec(source);
    return [literal ? [key, literal[1] ?? literal[2]] : [`${key} (in Python)`, true]];
  });
  return fields.wrap({ ...fields.raw, ...Object.fromEntries(values.flat()) }, '');
}

export function classicCrew(tree: Tree, agentsPath: string): Draft {
  const folder = folderOf(agentsPath);
  const project = /(^|\/)config\/$/i.test(folder) ? folderOf(folder) : folder;
  const draft = new Draft(titleOf(posix.basename(project) || tree.name));
  const tasksPath = tree.paths.find((path) => folderOf(path) === folder && /(^|\/)tasks\.ya?ml$/i.test(path));
  if (!tasksPath) draft.note('There is no tasks.yaml beside agents.yaml, so the agents have no tasks.');

  const source = tree.paths
    .filter((path) => folderOf(path) === project && /\.py$/i.test(path))
    .map((path) => textOf(tree, path))
    .find((text) => /(agents|tasks)_config\[/.test(text));
  const code = readCrewCode(source ?? '');
  if (source === undefined)
    draft.note('No crew.py that uses the YAML files was found, so the process is taken to be sequential.');
  for (const { name, key } of [...code.agents, ...code.tasks])
    if (!key) draft.note('It is defined only in Python, and is left out.', name);

  const keyOf = (name: string): string =>
    [...code.agents, ...code.tasks].findLast((call) => call.name === name)?.key ?? name;
  const read = (path: string | undefined, calls: Call[]): [string, Fields][] =>
    (path ? fieldsOf(tree, path).entries() : []).map(([key, fields]) => {
      const call = calls.findLast((one) => foldWord(one.key ?? '') === foldWord(key));
      return [key, withCode(fields, call, keyOf)];
    });
  // A crew does its tasks in the order of their methods.
  const place = ([key]: [string, Fields]): number => code.tasks.findIndex((call) => call.key === key);
  const tasks = read(tasksPath, code.tasks);
  if (tasks.every((task) => place(task) >= 0)) tasks.sort((a, b) => place(a) - place(b));
  for (const key of ['agents', 'tasks']) code.crew?.given.delete(key);
  const settings = withCode(new Fields({}, 'crew.py'), code.crew, keyOf);
  const agents = read(agentsPath, code.agents);
  if (agents.length === 0) fail('bad_input', `${agentsPath} has no agents.`);
  return crewAsTeam(draft, { agents, tasks, settings, keyOf });
}

export function jsonCrew(tree: Tree, path: string): Draft {
  const settings = fieldsOf(tree, path);
  const draft = new Draft(settings.text('name') ?? titleOf(posix.basename(folderOf(path)) || tree.name));
  const agentOf = (entry: unknown, index: number): [string, Fields] => {
    if (isRecord(entry)) {
      const fields = settings.wrap(entry, `agents[${index}]`);
      return [fields.text('name') ?? fields.text('role') ?? `agent_${index + 1}`, fields];
    }
    const name = asText(entry).trim();
    const wanted = foldWord(`${folderOf(path)}agents/${name.replace(/\.jsonc?$/i, '')}`);
    const file = tree.paths.find((one) => foldWord(one.replace(/\.jsonc?$/i, '')) === wanted);
    const hint = "Import the crew's whole folder.";
    if (!file)
      fail('bad_input', `${path} names the agent "${name}", but there is no agents/${name}.jsonc.`, { hint });
    return [name, fieldsOf(tree, file)];
  };
  const listed = settings.list('agents');
  if (listed.length === 0) settings.refuse('agents', 'must list the agents');
  const manager = settings.get('manager_agent');
  const isApart =
    typeof manager === 'string' && !listed.some((one) => foldWord(asText(one)) === foldWord(manager));
  const crew: Crew = {
    agents: (isApart ? [manager, ...listed] : listed).map(agentOf),
    tasks: settings.children('tasks').map((task, index) => [task.text('name') ?? `task_${index + 1}`, task]),
    settings,
    keyOf: (name) => name,
  };
  return crewAsTeam(draft, crew);
}
