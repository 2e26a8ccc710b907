import { isUtf8 } from 'node:buffer';
import { readFile, stat, writeFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { formatOf, formatShownBy, needsReader } from '../../../documents/formats';
import { OWNER_ONLY } from '../../../disk/private-folder';
import { fail, toProblem } from '../../../domain/problem';
import { MAX } from '../../../protocol/limits';
import type { LocalPaths } from '../../../protocol/team/skill';
import type { Core } from '../../core';
import type { Handlers } from '../../feature';
import { realPath } from '../../teams/teams';
import { AttachmentFolders } from './folders';

interface Parts extends Pick<Core, 'teams' | 'agentSetup' | 'starter'> {
  folders: AttachmentFolders;
}

/** A copy would not be known as local only, and a short text is quoted to every model. */
async function refuseLocalOnly(name: string, path: string, rules: LocalPaths[] | undefined): Promise<void> {
  const matches = rules && (await (await import('../../../workspace/guards/local-paths')).matcherOf(rules));
  if (matches?.(path) || matches?.(realPath(path)))
    fail('local_only', `${name} is local only, so it cannot be attached.`, {
      hint: 'Name its path in the message. An agent that may see it can then read it.',
    });
}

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
async function store(folder: string, name: string, bytes: Buffer): Promise<string> {
  const { name: stem, ext } = posix.parse(name.replace(/[\p{C}/\\:*?"<>|`]|[. ]+$/gu, '_'));
  for (let count = 1; ; count++) {
    const path = join(folder, `${stem}${count > 1 ? `-${count}` : ''}${ext}`);
    const there = await stat(path).catch(() => undefined);
    if (!there) {
      await writeFile(path, bytes, { flag: 'wx', mode: OWNER_ONLY.file }).catch((error: unknown) =>
        fail('save_failed', `${name} cannot be kept: ${toProblem(error).message}`),
      );
      return path;
    }
    if (there.isFile() && there.size === bytes.length && bytes.equals(await readFile(path))) return path;
  }
}

export const uploadCommands: Handlers<'chat.attach', Parts> = {
  async 'chat.attach'(
    { teams, agentSetup, starter, folders },
    { team_path, chat_id, workspace, name, source },
  ) {
    const place = starter.placeOf(await teams.readTrusted(team_path), { chat_id, workspace });
    if ('path' in source)
      await refuseLocalOnly(name, source.path, agentSetup.skillsFor(place).setup.local_only);
    const bytes = await readSource(name, source);
    const path = await store(folders.open(chat_id), name, bytes);
    // A PDF or an e-mail may be ASCII, and is still not its text.
    const isDocument = needsReader(formatShownBy(bytes) ?? formatOf(name));
    const isShortText =
      !isDocument && bytes.length <= MAX.quotedFileBytes && isUtf8(bytes) && !bytes.includes(0);
    return { path, text: isShortText ? new TextDecoder().decode(bytes).replaceAll('\r\n', '\n') : undefined };
  },
};
