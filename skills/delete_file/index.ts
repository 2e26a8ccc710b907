import { defineSkill } from 'muster/skill';

export default defineSkill<{ path: string }>({
  name: 'delete_file',
  description: 'Delete a file, or a folder with all that is in it.',
  parameters: {
    type: 'object',
    properties: { path: { type: 'string', minLength: 1, description: 'Relative to the workspace' } },
    required: ['path'],
  },
  effect: 'write',
  preview: ({ path }, { workspace }) => workspace.previewDelete(path),
  execute: async ({ path }, { workspace }) => `Deleted ${await workspace.delete(path)}.`,
});
