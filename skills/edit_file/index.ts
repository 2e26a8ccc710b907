import { isUtf8 } from 'node:buffer';
import { type LocalContext, defineSkill } from 'muster/skill';
import { type Change, MAX_CHANGED_MIB, applyChange, previewChange } from '../shared/changes';
import { noSuchFile, readBytes } from '../shared/files';
import { replaceOnce } from './replace';

interface Parameters {
  path: string;
  old_text: string;
  new_text: string;
}

async function plan({ path, old_text, new_text }: Parameters, { workspace }: LocalContext): Promise<Change> {
  const real = await workspace.resolve(path, 'write');
  const bytes = (await readBytes(real, path, MAX_CHANGED_MIB)) ?? noSuchFile(path);
  if (!isUtf8(bytes)) throw new Error(`${path} is not UTF-8 text, and an edit would damage it.`);
  const before = bytes.toString();
  return { real, before, after: replaceOnce(before, old_text, new_text, path) };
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
  preview: async (parameters, context) => previewChange('Edit', await plan(parameters, context), context),
  async execute(parameters, context) {
    return `Edited ${await applyChange(await plan(parameters, context), context)}.`;
  },
});
