import { resolve } from 'node:path';
import type { Command } from 'commander';
import { fail } from '../../../domain/problem';
import { clipped } from '../../../domain/words/figures';
import type { Api } from '../../../protocol/api';
import type { ChatMatch } from '../../../protocol/commands/chats';
import { type WithEngine, withApi } from '../host';
import { type JsonOption, commandOnTeam } from '../options';
import { output, printJson, printTable, tell } from '../output';
import { byPrefix } from '../runs/lookup';

interface Options extends JsonOption {
  search?: string;
  name?: string;
  pin?: boolean;
  export?: boolean;
}

function show(chats: ChatMatch[], { json }: Options): void {
  if (json) return printJson(chats);
  if (chats.length === 0) return tell('There is no such chat.');
  printTable([
    ['ID', 'DATE', 'PINNED', 'CHAT'],
    ...chats.map(({ chat_id, updated_at, pinned, title }) => [
      chat_id,
      new Date(updated_at).toLocaleDateString('sv'),
      pinned ? 'yes' : '',
      clipped(title, 80),
    ]),
  ]);
}

async function chats(api: Api, file: string, wanted: string | undefined, options: Options): Promise<void> {
  const team_path = resolve(file);
  const { search: text, name, pin: pinned } = options;
  const all = await (text === undefined
    ? api.call('chat.list', { team_path })
    : api.call('chat.search', { team_path, text }));
  const changes = name !== undefined || pinned !== undefined;
  if (wanted === undefined && !changes && !options.export) return show(all, options);
  const chat =
    wanted === undefined
      ? fail('bad_input', 'Name the chat, by its id.')
      : byPrefix(all, (one) => one.chat_id, wanted, 'chat', 'muster chats TEAM');
  const { chat_id } = chat;
  const changed = changes ? await api.call('chat.change', { chat_id, name, pinned }) : chat;
  if (!options.export) return show([changed], options);
  const { text: markdown, note } = await api.call('chat.export', { chat_id });
  output(markdown);
  if (note) tell(note);
}

export function addChatsCommand(program: Command, withEngine: WithEngine): void {
  commandOnTeam(program, 'chats', 'list or search a team’s chats, or rename, pin or export one')
    .argument('[chat]', 'a chat id, or the start of one')
    .option('--search <text>', 'only chats whose name, messages or answers hold this')
    .option('--name <name>', 'rename the chat')
    .option('--pin', 'keep the chat at the top of the window’s list')
    .option('--no-pin', 'take the pin away')
    .option('--export', 'print the chat as Markdown')
    .option('--json', 'print JSON')
    .action(withApi(withEngine, chats));
}
