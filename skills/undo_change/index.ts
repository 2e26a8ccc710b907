import { defineSkill } from 'muster/skill';
import { listed } from '../shared/text';

const MOST_NAMED = 20;

export default defineSkill<{ change: number; path?: string }>({
  name: 'undo_change',
  description: "Take back one of the team's changes to files, also one of an earlier turn.",
  parameters: {
    type: 'object',
    properties: {
      change: { type: 'integer', minimum: 1, description: 'Its number, from show_changes' },
      path: { type: 'string', description: 'Only this file of it' },
    },
    required: ['change'],
  },
  effect: 'write',
  preview: ({ change, path }, { workspace }) => workspace.previewUndo(change, path),
  async execute({ change, path }, { workspace }) {
    return `Undid change ${change}, in ${listed(await workspace.undo(change, path), MOST_NAMED)}.`;
  },
});
