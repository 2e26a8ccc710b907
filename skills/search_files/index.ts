import { defineSkill } from 'muster/skill';
import { isWithheld, leftOutNote, readText } from '../shared/read';
import { undecodedNote } from '../shared/text';

const MAX_MATCHES = 50;
const MAX_MIB = 10;
const MARGIN_CHARS = 100;
const FILES_AT_ONCE = 16;

/** One more than fit, at most, which tells that there are more. */
function matchesIn(path: string, text: string, wanted: string): string[] {
  const matches: string[] = [];
  for (const [index, line] of text.normalize().split('\n').entries()) {
    const at = line.toLowerCase().indexOf(wanted);
    if (at < 0) continue;
    const excerpt = line.slice(Math.max(0, at - MARGIN_CHARS), at + wanted.length + MARGIN_CHARS);
    if (matches.push(`${path}:${index + 1}: ${excerpt.replace(/\p{Cs}/gu, '').trim()}`) > MAX_MATCHES) break;
  }
  return matches;
}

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
    const { files, withheld } = await workspace.list(path);
    const found: { file: string; line: string }[] = [];
    let unread = 0;
    const search = (file: string): Promise<typeof found> =>
      readText(workspace, file, MAX_MIB, true).then(
        ({ text }) => matchesIn(file, text, wanted).map((line) => ({ file, line })),
        (error: unknown) => {
          if (isWithheld(error)) withheld.push(file);
          else unread += 1;
          return [];
        },
      );
    for (let at = 0; at < files.length && found.length <= MAX_MATCHES; at += FILES_AT_ONCE)
      found.push(...(await Promise.all(files.slice(at, at + FILES_AT_ONCE).map(search))).flat());

    const shown = found.slice(0, MAX_MATCHES);
    for (const file of new Set(shown.map((match) => match.file))) await workspace.shown(file, 'part');
    const lines = shown.map(({ line }) => line).join('\n');
    return [
      lines || `No line contains "${query}".`,
      undecodedNote(lines),
      found.length > MAX_MATCHES ? '\n[There are more. Narrow the query or the path.]' : '',
      unread ? `\n[Files not searched: ${unread} that are not text or are larger than ${MAX_MIB} MiB.]` : '',
      leftOutNote(withheld),
    ].join('');
  },
});
