import { defineSkill } from 'muster/skill';

interface Parameters {
  path: string;
  content: string;
}

export default defineSkill<Parameters>({
  name: 'write_file',
  description: 'Create a file, or replace all of its text.',
  parameters: {
    type: 'object',
    properties: {
      path: { type: 'string', description: 'Relative to the workspace' },
      content: { type: 'string', description: 'The whole text. Markdown for .docx, CSV for .xlsx' },
    },
    required: ['path', 'content'],
  },
  effect: 'idempotent',
  preview: ({ path, content }, { workspace }) => workspace.previewWrite(path, content),
  async execute({ path, content }, { workspace }) {
    return `Wrote ${(await workspace.write(path, content)).path}.`;
  },
});
