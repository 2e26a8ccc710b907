// The message of `muster run`: its words, from the argument or stdin, and its attached files.
import { basename, resolve } from 'node:path';
import { type Attached, joinMessage } from '../../../domain/files/attached';
import { fail } from '../../../domain/problem';
import type { Api, Input } from '../../../protocol/api';
import { MAX } from '../../../protocol/limits';
import { pipedMessages } from '../network/piped';
import { tell } from '../output';

async function readStdin(): Promise<string> {
  if (process.stdin.isTTY) tell('Type the task, and end it with Ctrl-D.');
  let words = '';
  for await (const text of pipedMessages(process.stdin, true)) words += text;
  return words.trim();
}

export async function messageOf(
  api: Api,
  chat: Pick<Input<'chat.attach'>, 'team_path' | 'chat_id' | 'workspace'>,
  prompt: string,
  files: string[] = [],
): Promise<string> {
  if (files.length > MAX.uploads) fail('bad_input', `A message may have at most ${MAX.uploads} files.`);
  const words = prompt === '-' ? await readStdin() : prompt;
  const attached: Attached[] = [];
  for (const file of files) {
    const path = resolve(file);
    attached.push(await api.call('chat.attach', { ...chat, name: basename(path) || path, source: { path } }));
  }
  return joinMessage(words, attached);
}
