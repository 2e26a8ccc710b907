// Files that go with the next message. They are copied into the data folder only when it is sent.
import { type Attached, joinMessage } from '@domain/files/attached';
import { fail, problem } from '@domain/problem';
import { isAskTeam } from '@domain/team/ask-team';
import { MAX } from '@protocol/limits';
import { api, desktop } from '../../../bridge/api';
import { base64Of } from '../../../bridge/base64';
import { unsentChoices } from '../../../entities/chat/choices';
import { chatKey, focusMessage, useChat, useChatKey } from '../../../entities/chat/store';
import { type UnsentFile, filesOf, setFiles, useFilesOf } from '../../../entities/chat/unsent-files';
import { syncTeam, teamPath, useTeam } from '../../../entities/team/store';

export const useUploads = (): UnsentFile[] => useFilesOf(useChatKey());

/** A file with no path travels inside a command. */
const limitOf = ({ path }: UnsentFile): number => (path ? MAX.attachmentBytes : MAX.uploadBytes);

function unsent(file: File): UnsentFile {
  const { name, type, size, lastModified } = file;
  return { name, type, size, lastModified, path: desktop?.pathOf(file) || undefined, bytes: file };
}

export const readUpload = async ({ name, bytes }: UnsentFile): Promise<string> =>
  bytes
    ? base64Of(bytes)
    : fail('too_large', `${name} is too large to show after a reload. It can still be sent.`);

function refusal(files: UnsentFile[]): string | undefined {
  if (isAskTeam(useTeam.getState().team))
    return 'This team answers from its folder alone, so it takes no files.';
  if (files.length > MAX.uploads) return `A message may have at most ${MAX.uploads} files.`;
  const large = files.find((file) => file.size > limitOf(file));
  return large && `${large.name} is too large: a file for the chat may have ${limitOf(large) / 2 ** 20} MiB.`;
}

export function addFiles(added: File[]): void {
  const keyOf = ({ name, size, lastModified }: UnsentFile): string => [name, size, lastModified].join('/');
  const files = [
    ...new Map([...filesOf(chatKey()), ...added.map(unsent)].map((file) => [keyOf(file), file])).values(),
  ];
  const refused = refusal(files);
  useChat.setState({ problem: refused ? problem('bad_input', refused) : null });
  if (!refused) setFiles(chatKey(), files);
  focusMessage();
}

/** The message, with each file's path. */
export async function withFiles(
  message: string,
  files: UnsentFile[],
  chat_id: string | undefined,
): Promise<string> {
  const team_path = teamPath();
  const refused = refusal(files);
  if (refused) fail('bad_input', refused);
  await syncTeam();
  const { workspace } = unsentChoices(chat_id ?? null);
  const attached: Attached[] = [];
  for (const file of files) {
    const source = file.path ? { path: file.path } : { base64: await readUpload(file) };
    attached.push(await api.call('chat.attach', { team_path, chat_id, workspace, name: file.name, source }));
  }
  return joinMessage(message, attached);
}
