// The crews of a CrewAI project that is written in Python, in YAML, or in both.
import { posix } from 'node:path';
import { fail } from '../../../domain/problem';
import { type Tree, folderOf } from '../../tree';
import { Draft, titleOf } from '../draft';
import { Fields, fieldsIn } from '../fields';
import { describeSite } from '../python/values';
import { readProject } from './find';
import { pythonCrew } from './from-python';
import { crewAsTeam } from './team';

const projectOf = (folder: string): string => (/(^|\/)config\/$/i.test(folder) ? folderOf(folder) : folder);
const nameFrom = (tree: Tree, path: string): string =>
  titleOf(posix.basename(projectOf(folderOf(path))) || tree.name);

export function yamlCrew(tree: Tree, agentsPath: string): Draft {
  const draft = new Draft(nameFrom(tree, agentsPath));
  const tasksPath = tree.paths.find(
    (path) => folderOf(path) === folderOf(agentsPath) && /(^|\/)tasks\.ya?ml$/i.test(path),
  );
  if (!tasksPath) draft.note('There is no tasks.yaml beside agents.yaml, so the agents have no tasks.');
  draft.note(
    'No Python that makes a crew of the YAML files was found, so all tasks are done, in their order.',
  );
  const [agents = [], tasks = []] = [agentsPath, tasksPath].map((path) =>
    path ? fieldsIn(tree, path).entries() : [],
  );
  if (agents.length === 0) fail('bad_input', `${agentsPath} has no agents.`);
  return crewAsTeam(draft, { agents, tasks, settings: new Fields({}, agentsPath) });
}

/** A way to convert each crew that the chosen Python files and `agents.yaml` files hold. */
export function classicCrews(tree: Tree, chosenCode: string[], agentFiles: string[]): (() => Draft)[] {
  const projects = new Set([...agentFiles, ...chosenCode].map((path) => projectOf(folderOf(path))));
  const code = tree.paths.filter((path) => /\.py$/i.test(path) && projects.has(folderOf(path)));
  const project = readProject(tree, code);
  const { crews, configs } = project;
  const inPython = crews.map((crew) => () => {
    const { site, self, name } = crew.made;
    const isAlone = crews.every(
      (other) => other === crew || folderOf(other.made.site.source.path) !== folderOf(site.source.path),
    );
    const own = [name, self?.type.name].find((one) => one && one !== 'crew');
    const title = isAlone
      ? nameFrom(tree, site.source.path)
      : own
        ? titleOf(own)
        : `Crew in ${posix.basename(describeSite(site))}`;
    return pythonCrew(project, crew, title);
  });
  const folders = new Set(crews.map(({ made }) => folderOf(made.site.source.path)));
  const isUsed = (path: string): boolean =>
    crews.length > 0 && (configs.files.has(path) || folders.has(projectOf(folderOf(path))));
  return [
    ...inPython,
    ...agentFiles.filter((path) => !isUsed(path)).map((path) => () => yamlCrew(tree, path)),
  ];
}
