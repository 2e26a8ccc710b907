// The soak's team, and what its model says. The elder is never killed, so that a leak in an agent can add up.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Script, ask, call } from '../../e2e/support/scripted-model';

export const LEADS = ['elder', 'lead'];
const WORKERS = ['typescript', 'python'];

export const TEAM = {
  lead: 'lead',
  agents: [
    ...LEADS.map((id) => ({ id, skills: ['shout'], abilities: ['helpers'] })),
    { id: 'typescript', skills: ['shout'] },
    { id: 'python', skills: ['shout_in_python'] },
  ],
  edges: LEADS.flatMap((from) => WORKERS.map((to) => ({ from, to }))),
};

export const SKILLS = {
  'shout.js': `import { setTimeout as sleep } from 'node:timers/promises';
    export default { name: 'shout', description: '.', effect: 'read',
      parameters: { type: 'object', properties: { text: { type: 'string' }, attempt: { type: 'integer' } } },
      async execute({ text }, { log }) { log(text); await sleep(100); return text.toUpperCase(); } };`,
  'shout_in_python.py': `import asyncio
from hermes_agent.skills import Skill

class Shout(Skill):
    name = "shout_in_python"
    description = "."

    async def execute(self, text: str, attempt: int) -> str:
        print(text)
        await asyncio.sleep(0.1)
        return text.upper()
`,
};

/** Every eighth job takes a helper, which is a process of its own. The padding makes a kept message show. */
export function jobOf(number: number): { prompt: string; answer: string } {
  const helped = number % 8 < 1;
  const word = `${helped ? 'helped' : 'job'}-${number}`;
  return {
    prompt: `${word} ${'padding '.repeat(250)}`.trim(),
    answer: Array.from({ length: helped ? 4 : 3 }, () => word.toUpperCase()).join(' '),
  };
}

async function* slowly(text: string): AsyncIterable<string> {
  for (const piece of text.split(/(?= )/)) yield await sleep(20, piece);
}

/** Each agent calls its skill until a call gets through. A lead then asks the others, and lists what all said. */
export const script: Script = async ({ agent, task, results }) => {
  await sleep(50);
  const [word = ''] = /(helped|job)-\d+/.exec(task) ?? [];
  const [own, ...others] = results.filter((result) => !result.includes('"error":"skill_'));
  if (own === undefined)
    return [call(agent === 'python' ? 'shout_in_python' : 'shout', { text: word, attempt: results.length })];
  if (!LEADS.includes(agent)) return slowly(own);
  const helpers = word.startsWith('helped') ? [call('delegate_task', { goal: word })] : [];
  if (others.length === 0) return [...WORKERS.map((worker) => ask(worker, task)), ...helpers];
  const replies = others.map((text) => JSON.parse(text)).flatMap((result) => result.results ?? result);
  return slowly([own, ...replies.map(({ response }) => response)].join(' '));
};
