import { defineSkill } from 'muster/skill';

interface Parameters {
  path: string;
  old_text: string;
  new_text: string;
}

export default defineSkill<Parameters>({
  name: 'edit_file',
  description: 'Replace one piece of text in a file.',
  parameters: {
    type: 'object',
    properties: {
      path: { type: 'string', description: 'Relative to the workspace' },
      old_text: { type: 'string', description: 'Exactly as in the file' },
      new_text: { type: 'string' },
    },
    required: ['path', 'old_text', 'new_text'],
  },
  effect: 'write',
  preview: ({ path, old_text, new_text }, { workspace }) => workspace.previewEdit(path, old_text, new_text),
  async execute({ path, old_text, new_text }, { workspace }) {
    return `Edited ${(await workspace.edit(path, old_text, new_text)).path}.`;
  },
});
