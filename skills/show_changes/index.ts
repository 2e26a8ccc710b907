import { type PastChange, defineSkill } from 'muster/skill';

const NONE = 'No file was changed.';

function lineOf({ change, turn, task, no_effect, agent_id, title, files, more }: PastChange): string {
  const named = files.map((file) => `${file.change} ${file.path}${file.undone ? ' (undone)' : ''}`);
  const rest = more > 0 ? `, and ${more} more` : '';
  const place = `Turn ${turn}${task ? `, task ${task}` : ''}`;
  return `${change}. ${place}, ${agent_id}, ${title.replace(/\s+/g, ' ').slice(0, 100)}: ${named.join(', ')}${rest}${no_effect ? ' [no lasting effect]' : ''}`;
}

export default defineSkill<{ change?: number; diff?: boolean }>({
  name: 'show_changes',
  description: "List the team's changes to files in this chat, numbered in order, or show a diff.",
  parameters: {
    type: 'object',
    properties: {
      change: { type: 'integer', minimum: 1, description: 'Show the diff of this one' },
      diff: { type: 'boolean', description: 'Show the diff of all work on this request' },
    },
  },
  effect: 'read',
  async execute({ change, diff }, { workspace }) {
    const list = async (): Promise<string> => (await workspace.changes()).map(lineOf).join('\n');
    if (change === undefined && !diff) return (await list()) || NONE;
    const text = await workspace.diff(change);
    if (text) return text;
    const earlier = await list();
    return earlier ? `The chat's other changes:\n${earlier}\n\nFor this request:\n${NONE}` : NONE;
  },
});
