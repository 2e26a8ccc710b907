import { isUtf8 } from 'node:buffer';
import { mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import { dirname, posix } from 'node:path';
import { MAX } from '../../protocol/limits';
import { fail, toProblem } from '../../protocol/problem';
import type { WorkspacePaths } from '../../workspace/open';
import { inChatsCopy } from '../features/changes/places';
import type { Handlers } from './context';
import { prepareWorkspace } from './runs';
import { placeOf } from './teams';

const FOLDER = 'attachments';

async function readSource(name: string, source: { path: string } | { base64: string }): Promise<Buffer> {
  if ('base64' in source) return Buffer.from(source.base64, 'base64');
  const unreadable = (error: unknown): never =>
    fail('bad_input', `${name} cannot be read: ${toProblem(error).message}`);
  const stats = await stat(source.path).catch(unreadable);
  if (!stats.isFile())
    fail('bad_input', `${name} is not a file.`, { hint: "To use a folder, make it the team's workspace." });
  if (stats.size > MAX.attachmentBytes)
    fail(
      'too_large',
      `${name} is too large: a file for the chat may have ${MAX.attachmentBytes / 2 ** 20} MiB.`,
    );
  return readFile(source.path).catch(unreadable);
}

/** Never writes over a file. One that has these bytes already is used, so sending again makes no second copy. */
async function store(workspace: WorkspacePaths, name: string, bytes: Buffer): Promise<string> {
  const { name: stem, ext } = posix.parse(name.replace(/[\p{C}/\\:*?"<>|`]|[. ]+$/gu, '_'));
  for (let count = 1; ; count++) {
    const path = `${FOLDER}/${stem}${count > 1 ? `-${count}` : ''}${ext}`;
    const real = await workspace.resolve(path, 'write');
    const there = await stat(real).catch(() => undefined);
    if (!there) {
      await mkdir(dirname(real), { recursive: true });
      await writeFile(real, bytes, { flag: 'wx' });
      return path;
    }
    if (there.isFile() && there.size === bytes.length && bytes.equals(await readFile(real))) return path;
  }
}

export const uploadCommands: Handlers<'chat.attach'> = {
  async 'chat.attach'(context, { team_path, chat_id, name, source }) {
    const place = await inChatsCopy(context, placeOf(await context.teams.read(team_path)), chat_id);
    context.teams.requireTrust(place.team_path);
    const bytes = await readSource(name, source);
    await prepareWorkspace(context, place.workspace);
    const { boundsOf } = await import('../../workspace/bounds');
    const { openWorkspace } = await import('../../workspace/open');
    const path = await store(
      openWorkspace(await boundsOf(context.outfitter.skillsFor(place).setup)),
      name,
      bytes,
    );
    const isShortText = bytes.length <= MAX.quotedFileBytes && isUtf8(bytes) && !bytes.includes(0);
    return { path, text: isShortText ? new TextDecoder().decode(bytes).replaceAll('\r\n', '\n') : undefined };
  },
};
