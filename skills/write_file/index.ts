import { type LocalContext, defineSkill } from 'muster/skill';
import { type Change, MAX_CHANGED_MIB, applyChange, previewChange } from '../shared/changes';
import { readBytes } from '../shared/files';

interface Parameters {
  path: string;
  content: string;
}

async function plan({ path, content }: Parameters, { workspace }: LocalContext): Promise<Change> {
  const real = await workspace.resolve(path, 'write');
  return { real, before: (await readBytes(real, path, MAX_CHANGED_MIB))?.toString(), after: content };
}

export default defineSkill<Parameters>({
  name: 'write_file',
  description: 'Create a file, or replace all of its text.',
  parameters: {
    type: 'object',
    properties: {
      path: { type: 'string', description: 'Relative to the workspace' },
      content: { type: 'string', description: 'The whole text' },
    },
    required: ['path', 'content'],
  },
  effect: 'idempotent',
  preview: async (parameters, context) => previewChange('Write', await plan(parameters, context), context),
  async execute(parameters, context) {
    return `Wrote ${await applyChange(await plan(parameters, context), context)}.`;
  },
});
