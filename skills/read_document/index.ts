import { defineSkill } from 'muster/skill';
import { textOf } from '../shared/documents';
import { noSuchFile, readBytes } from '../shared/files';
import { PAGE_PARAMETER, PAGE_SETTING, pageOf } from '../shared/text';

const MAX_MIB = 50;
const MAX_HEADER_CHARS = 2000;

/** A table's later pages mean nothing without the names of its columns, which may follow a title or comments. */
function headerOf(table: string): string {
  const lines = table.slice(0, MAX_HEADER_CHARS).split('\n').slice(0, -1);
  const header = lines.find(
    (line) => !line.startsWith('# ') && line.split(/[,;\t]/).filter(Boolean).length > 1,
  );
  return header ? `${header}\n` : '';
}

export default defineSkill<{ path: string; page?: number; source?: boolean }>({
  name: 'read_document',
  description: 'Read a file: text, code, Markdown, HTML, PDF, DOCX or CSV.',
  parameters: {
    type: 'object',
    properties: {
      path: { type: 'string', description: 'Relative to the workspace' },
      ...PAGE_PARAMETER,
      source: { type: 'boolean', description: 'Keep the tags of HTML' },
    },
    required: ['path'],
  },
  effect: 'read',
  settings: PAGE_SETTING,
  async execute({ path, page = 1, source }, context) {
    const real = await context.workspace.resolve(path, 'read');
    const bytes = (await readBytes(real, path, MAX_MIB)) ?? noSuchFile(path);
    const { media_type } = await context.workspace.file(path);
    const text = await textOf(bytes, source && /html/.test(media_type) ? 'text/plain' : media_type, path);
    const header = /\.[ct]sv$/i.test(real) ? headerOf(text) : '';
    return pageOf(text, page, context, header) || `${path} is empty.`;
  },
});
