// Files that go with the next message. They are copied into the data folder only when it is sent.
import { create } from 'zustand';
import { type Attached, joinMessage } from '@domain/files/attached';
import { fail, problem } from '@domain/problem';
import { isAskTeam } from '@domain/team/ask-team';
import { MAX } from '@protocol/limits';
import { api, desktop } from '../../../bridge/api';
import { base64Of } from '../../../bridge/base64';
import { unsentChoices } from '../../../entities/chat/choices';
import { chatKey, focusMessage, useChat, useChatKey } from '../../../entities/chat/store';
import { syncTeam, teamPath, useTeam } from '../../../entities/team/store';

const NONE: File[] = [];
/** By chat, as drafts are. */
const useAllUploads = create<Record<string, File[] | undefined>>(() => ({}));

export function useUploads(): File[] {
  const key = useChatKey();
  return useAllUploads((all) => all[key] ?? NONE);
}

/** A file with no path, as in a browser or from the clipboard, travels inside a command. */
const limitOf = (file: File): number => (desktop?.pathOf(file) ? MAX.attachmentBytes : MAX.uploadBytes);

function refusal(files: File[]): string | undefined {
  if (isAskTeam(useTeam.getState().team))
    return 'This team answers from its folder alone, so it takes no files.';
  if (files.length > MAX.uploads) return `A message may have at most ${MAX.uploads} files.`;
  const large = files.find((file) => file.size > limitOf(file));
  return large && `${large.name} is too large: a file for the chat may have ${limitOf(large) / 2 ** 20} MiB.`;
}

export function addFiles(added: File[]): void {
  const keyOf = ({ name, size, lastModified }: File): string => [name, size, lastModified].join('/');
  const files = [
    ...new Map(
      [...(useAllUploads.getState()[chatKey()] ?? []), ...added].map((file) => [keyOf(file), file]),
    ).values(),
  ];
  const refused = refusal(files);
  useChat.setState({ problem: refused ? problem('bad_input', refused) : null });
  if (!refused) useAllUploads.setState({ [chatKey()]: files });
  focusMessage();
}

export function removeFiles(gone: File[]): void {
  for (const [key, files] of Object.entries(useAllUploads.getState()))
    useAllUploads.setState({ [key]: files?.filter((file) => !gone.includes(file)) });
}

/** The message, with each file's path. */
export async function withFiles(
  message: string,
  files: File[],
  chat_id: string | undefined,
): Promise<string> {
  const team_path = teamPath();
  const refused = refusal(files);
  if (refused) fail('bad_input', refused);
  await syncTeam();
  const { workspace } = unsentChoices(chat_id ?? null);
  const attached: Attached[] = [];
  for (const file of files) {
    const own = desktop?.pathOf(file);
    const source = own ? { path: own } : { base64: await base64Of(file) };
    attached.push(await api.call('chat.attach', { team_path, chat_id, workspace, name: file.name, source }));
  }
  return joinMessage(message, attached);
}
