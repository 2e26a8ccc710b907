import { extname, join } from 'node:path';
import { defineSkill } from 'muster/skill';
import { DOCX, PDF, textOf } from '../shared/documents';
import { findFiles, readBytes } from '../shared/files';

const MAX_MATCHES = 50;
const MAX_MIB = 10;
const MARGIN_CHARS = 100;
const DOCUMENTS: Record<string, string> = { '.pdf': PDF, '.docx': DOCX };

export default defineSkill<{ query: string; path?: string }>({
  name: 'search_files',
  description: 'Find the lines that contain some text, in the files of the workspace.',
  parameters: {
    type: 'object',
    properties: {
      query: { type: 'string', minLength: 1, maxLength: 1000, description: 'Plain text, in any letter case' },
      path: { type: 'string', description: 'Only this folder or file' },
    },
    required: ['query'],
  },
  effect: 'read',
  async execute({ query, path = '.' }, { workspace }) {
    const wanted = query.normalize().toLowerCase();
    const matches: string[] = [];
    let unread = 0;
    for (const file of await findFiles(workspace, path)) {
      let text: string;
      try {
        const bytes = (await readBytes(join(workspace.root, file), file, MAX_MIB)) ?? Buffer.alloc(0);
        text = await textOf(bytes, DOCUMENTS[extname(file).toLowerCase()] ?? 'text/plain', file);
      } catch {
        unread += 1;
        continue;
      }
      for (const [index, line] of text.normalize().split('\n').entries()) {
        const at = line.toLowerCase().indexOf(wanted);
        if (at < 0) continue;
        if (matches.length === MAX_MATCHES)
          return `${matches.join('\n')}\n[There are more. Narrow the query or the path.]`;
        const excerpt = line.slice(Math.max(0, at - MARGIN_CHARS), at + wanted.length + MARGIN_CHARS);
        matches.push(`${file}:${index + 1}: ${excerpt.trim()}`);
      }
    }
    const note = unread
      ? `\n[Files not searched: ${unread} that are not text or are larger than ${MAX_MIB} MiB.]`
      : '';
    return (matches.join('\n') || `No line contains "${query}".`) + note;
  },
});
