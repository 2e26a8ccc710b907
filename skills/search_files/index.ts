import { defineSkill } from 'muster/skill';
import { leftOutNote, someOf } from '../shared/read';
import { MAX_MIB, searchPlain } from './plain';

const MAX_MATCHES = 50;

export default defineSkill<{ query: string; path?: string; regex?: boolean }>({
  name: 'search_files',
  description: 'Find the lines that contain some text, in the files of the workspace.',
  parameters: {
    type: 'object',
    properties: {
      query: { type: 'string', minLength: 1, maxLength: 1000, description: 'Plain text, in any letter case' },
      path: { type: 'string', description: 'Only this folder or file' },
      regex: {
        type: 'boolean',
        description: 'For code: the query is a regular expression, and files in .gitignore are skipped',
      },
    },
    required: ['query'],
  },
  effect: 'read',
  async execute({ query, path = '.', regex }, context) {
    const { workspace } = context;
    const { matches, more, withheld, unread, missed } = regex
      ? { ...(await workspace.search(query, { path, most: MAX_MATCHES })), unread: 0, missed: [] }
      : await searchPlain(workspace, query, path, MAX_MATCHES);
    const files = new Set(matches.map((match) => match.path));
    await Promise.all([...files].map((file) => workspace.shown(file, 'part')));
    const lines = matches.map((match) => `${match.path}:${match.line}: ${match.text}`).join('\n');
    const gaps = missed.length > 0 ? `Not searched, or not whole: ${someOf(missed)}.` : '';
    if (gaps) await context.warn(gaps);
    const nothing = regex
      ? `No line matches ${query}\n[Secret files, and those in .gitignore, are not searched.]`
      : `No line contains "${query}".`;
    return [
      lines || nothing,
      more ? '\n[There are more. Narrow the query or the path.]' : '',
      unread ? `\n[Files not searched: ${unread} that are not text or are larger than ${MAX_MIB} MiB.]` : '',
      gaps && `\n[${gaps} read_document says why, and reads scans.]`,
      leftOutNote(withheld),
    ].join('');
  },
});
