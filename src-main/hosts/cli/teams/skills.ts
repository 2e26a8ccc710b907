import { resolve } from 'node:path';
import { asText } from '../../../domain/messages';
import { describeProblem, valueOf } from '../../../domain/problem';
import type { Api } from '../../../protocol/api';
import type { JsonOption } from '../options';
import { oneLine, print, printJson, printTable, tell } from '../output';

export async function listSkills(api: Api, file: string, { json }: JsonOption): Promise<void> {
  const catalog = await api.call('skill.list', { team_path: resolve(file), trust: true });
  if (json) return printJson(catalog);
  printTable([
    ['SKILL', 'KIND', 'EFFECT', 'DESCRIPTION'],
    ...catalog.skills.map(({ name, source, effect, description }) => [
      name,
      source,
      effect,
      oneLine(description, 64),
    ]),
  ]);
  for (const { name, problem } of catalog.faults) tell(`${name} did not load: ${describeProblem(problem)}`);
}

export async function trySkill(
  api: Api,
  file: string,
  name: string,
  given: string,
  { agent: agent_id }: { agent?: string },
): Promise<void> {
  const { path } = await api.call('team.open', { path: resolve(file), trust: true });
  const { outcome, log } = await api.call('skill.try', { team_path: path, name, arguments: given, agent_id });
  for (const { text } of log) tell(text);
  print(asText(valueOf(outcome).result));
}
