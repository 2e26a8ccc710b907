// The team that every kind of install must run: a lead, a worker with a Python skill, and one with a TypeScript skill.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { type Script, ask, call } from '../kit/scripted-model';

const PYTHON = `import os
from hermes_agent.skills import Skill


class CountWords(Skill):
    name = "count_words"
    description = "Counts the words in a text."

    async def execute(self, text: str) -> str:
        return f"{len(text.split())} words, by {os.environ.get('PYTHON_NAME', 'Python')}"
`;

const TYPESCRIPT = `import { defineSkill } from 'muster/skill';

export default defineSkill<{ text: string }>({
  name: 'shout',
  description: 'Says a text in capitals.',
  parameters: { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] },
  effect: 'read',
  // The search fails unless ripgrep came with the install.
  execute: ({ text }, { workspace }): Promise<string> => workspace.search(text).then(() => text.toUpperCase()),
});
`;

/** Each worker answers with what its skill makes of the task, and the lead joins their answers. */
export const script: Script = ({ agent, task, results }) => {
  if (agent !== 'lead')
    return results[0] ?? [call(agent === 'counter' ? 'count_words' : 'shout', { text: task })];
  if (results.length === 0) return [ask('counter', task), ask('crier', task)];
  return results.map((result) => JSON.parse(result).response).join('; ');
};

/** Returns the team file's path. */
export function writeTeam(folder: string, name: string): string {
  mkdirSync(join(folder, 'skills'), { recursive: true });
  writeFileSync(join(folder, 'skills', 'count_words.py'), PYTHON);
  writeFileSync(join(folder, 'skills', 'shout.ts'), TYPESCRIPT);
  const path = join(folder, 'shipped.team.yaml');
  const agents = [
    { id: 'lead' },
    { id: 'counter', skills: ['count_words'] },
    { id: 'crier', skills: ['shout'] },
  ];
  const edges = ['counter', 'crier'].map((to) => ({ from: 'lead', to }));
  writeFileSync(path, stringify({ version: 1, name, lead: 'lead', agents, edges }));
  return path;
}
