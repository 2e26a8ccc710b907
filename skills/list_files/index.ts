import { defineSkill } from 'muster/skill';
import { leftOutNote } from '../shared/read';
import { PAGE_PARAMETER, PAGE_SETTING, pageOf } from '../shared/text';

export default defineSkill<{ path?: string; pattern?: string; page?: number }>({
  name: 'list_files',
  description: 'List the files in the workspace.',
  parameters: {
    type: 'object',
    properties: {
      path: { type: 'string', description: 'Only this folder' },
      pattern: { type: 'string', description: 'Such as *.md' },
      ...PAGE_PARAMETER,
    },
  },
  effect: 'read',
  settings: PAGE_SETTING,
  async execute({ path = '.', pattern, page = 1 }, context) {
    const { files, withheld } = await context.workspace.list(path, pattern);
    return (pageOf(files.join('\n'), page, context) || 'No files.') + leftOutNote(withheld);
  },
});
