import { stat } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { type Context, defineSkill } from 'muster/skill';
import { formatOf } from '../../src-main/documents/formats';
import { readText, someOf } from '../shared/read';
import { sinceIn } from './since';

const MAX_MIB = 50;

/** Newest first. A file that was copied or moved here keeps its time of writing, so its time of change counts too. */
async function changedSince({ workspace, settings }: Context, since: number): Promise<string[]> {
  const { files } = await workspace.list('.', String(settings.files ?? ''));
  const changed: { path: string; at: number }[] = [];
  for (const path of files) {
    if (isAbsolute(path) || /(^|\/)(\.|~\$)/.test(path)) continue;
    const stats = await stat(join(workspace.root, path)).catch(() => undefined);
    const at = stats?.size ? Math.max(stats.mtimeMs, stats.ctimeMs) : 0;
    if (at >= since) changed.push({ path, at });
  }
  return changed.toSorted((a, b) => b.at - a.at).map(({ path }) => path);
}

/** A log or a diary has its news at the end. */
function excerptOf(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most / 2)}\n[…]\n${text.slice(-most / 2)}`;
}

const named = (path: string): string => `\`${path.replace(/[`\n]/g, ' ')}\``;

export default defineSkill<{ request: string }>({
  name: 'digest_files',
  description: 'Make a digest of the files that are new or changed since a time. A teammate sums up each.',
  parameters: {
    type: 'object',
    properties: {
      request: { type: 'string', description: 'With a date, or a span such as "the last 7 days"' },
    },
    required: ['request'],
  },
  effect: 'read',
  settings: {
    teammate: { type: 'string', default: 'summariser', description: 'The agent that sums up each file.' },
    files: { type: 'string', description: 'Only the files that match this glob.' },
    most_files: { type: 'number', default: 20, description: 'The most files to sum up. The rest are named.' },
    most_chars: { type: 'number', default: 6000, description: 'Of a longer file, only both ends are read.' },
  },
  async execute({ request }, context) {
    const { workspace, settings, signal } = context;
    const since = sinceIn(request, Date.now());
    const paths = await changedSince(context, since);
    const from = new Date(since).toLocaleString('sv').slice(0, -3);
    if (paths.length === 0) return `No file is new or changed since ${from}.`;

    const [mostFiles, mostChars] = [
      Math.max(1, Number(settings.most_files)),
      Math.max(200, Number(settings.most_chars)),
    ];
    const [sections, unread, more]: [string[], string[], string[]] = [[], [], []];
    for (const path of paths) {
      if (sections.length >= mostFiles) {
        more.push(path);
        continue;
      }
      const read =
        formatOf(path) !== 'picture' &&
        (await readText(workspace, path, MAX_MIB, { signal }).catch(() => undefined));
      const text = read ? read.text.trim() : '';
      if (!text) {
        unread.push(path);
        continue;
      }
      const task = `Sum up the file ${path}. Its text:\n\n${excerptOf(text, mostChars)}`;
      const summary = await context.agent(String(settings.teammate)).run(task);
      const cut = text.length > mostChars ? ' (Only its start and end were read.)' : '';
      sections.push(
        `**${named(path)}**\n\n${(typeof summary === 'string' ? summary : JSON.stringify(summary)).trim()}${cut}`,
      );
    }
    const rest = [
      unread.length > 0 && `No text could be read from: ${someOf(unread.map(named))}.`,
      more.length > 0 &&
        `Not summed up, since a digest takes ${mostFiles} files: ${someOf(more.map(named))}.`,
    ].filter((line) => line !== false);
    for (const line of rest) await context.warn(line);
    const count = paths.length === 1 ? '1 file is' : `${paths.length} files are`;
    return [`${count} new or changed since ${from}.`, ...sections, ...rest].join('\n\n');
  },
});
