// Reads a CrewAI project that is a crew.jsonc with its agents folder.
import { posix } from 'node:path';
import { asText } from '../../../domain/messages';
import { fail } from '../../../domain/problem';
import { isRecord } from '../../../domain/record';
import { foldWord } from '../../shape';
import { type Tree, folderOf } from '../../tree';
import { Draft, titleOf } from '../draft';
import { Fields, fieldsIn } from '../fields';
import { type Crew, crewAsTeam } from './team';

export function jsonCrew(tree: Tree, path: string): Draft {
  const settings = fieldsIn(tree, path);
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
    return [name, fieldsIn(tree, file)];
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
  };
  return crewAsTeam(draft, crew);
}
