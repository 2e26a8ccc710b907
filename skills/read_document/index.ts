import { defineSkill } from 'muster/skill';
import { readText } from '../shared/read';
import { PAGE_PARAMETER, PAGE_SETTING, cutPage, pageSize } from '../shared/text';
import { numberedLines } from './lines';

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

interface Parameters {
  path: string;
  page?: number;
  source?: boolean;
  from_line?: number;
  to_line?: number;
}

export default defineSkill<Parameters>({
  name: 'read_document',
  description: 'Read a file: text, code, Markdown, HTML, PDF, DOCX or CSV.',
  parameters: {
    type: 'object',
    properties: {
      path: { type: 'string', description: 'Relative to the workspace' },
      ...PAGE_PARAMETER,
      source: { type: 'boolean', description: 'Keep the tags of HTML' },
      from_line: { type: 'integer', minimum: 1, description: 'For code: read from this line, with numbers' },
      to_line: { type: 'integer', minimum: 1 },
    },
    required: ['path'],
  },
  effect: 'read',
  settings: PAGE_SETTING,
  async execute({ path: given, page = 1, source, from_line, to_line }, context) {
    const byLines = from_line !== undefined || to_line !== undefined;
    // The numbers are those of a search, which sees the tags.
    const {
      path,
      text,
      converted,
      note = '',
    } = await readText(context.workspace, given, MAX_MIB, source || byLines);
    if (byLines && text) {
      const lines = numberedLines(text, from_line ?? 1, to_line ?? Infinity, pageSize(context));
      await context.workspace.shown(path, converted ? 'converted' : lines.part);
      return lines.text + note;
    }
    const { text: shown, ...range } = cutPage(
      text,
      page,
      context,
      /\.[ct]sv$/i.test(path) ? headerOf(text) : '',
    );
    await context.workspace.shown(path, converted ? 'converted' : { ...range, length: text.length });
    return shown + note || `${path} is empty.`;
  },
});
