import { defineSkill } from 'muster/skill';

export default defineSkill<{ path: string; to: string }>({
  name: 'move_file',
  description: 'Rename or move a file or a folder.',
  parameters: {
    type: 'object',
    properties: {
      path: { type: 'string', minLength: 1, description: 'Relative to the workspace' },
      to: { type: 'string', minLength: 1, description: 'Its new path' },
    },
    required: ['path', 'to'],
  },
  effect: 'write',
  preview: ({ path, to }, { workspace }) => workspace.previewMove(path, to),
  execute: async ({ path, to }, { workspace }) => `Moved ${path} to ${await workspace.move(path, to)}.`,
});
