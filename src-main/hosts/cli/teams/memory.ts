import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { WithEngine } from '../host';
import { type JsonOption, commandOnTeam } from '../options';
import { print, printJson, printTable, tell } from '../output';

export function addMemoryCommand(program: Command, withEngine: WithEngine): void {
  commandOnTeam(program, 'memory', 'list what a team remembers across its chats, or remove a note')
    .option('--remove <id>', 'delete this note')
    .option('--json', 'print JSON')
    .action((team: string, { remove, json }: JsonOption & { remove?: string }) =>
      withEngine(async (api) => {
        const team_path = resolve(team);
        if (remove !== undefined) {
          const note = await api.call('memory.remove', { team_path, id: remove });
          return json ? printJson(note) : print(`Removed: ${note.text}`);
        }
        const notes = await api.call('memory.list', { team_path });
        if (json) return printJson(notes);
        if (notes.length === 0) return tell('The team remembers nothing. Tell it: "Remember that ..."');
        return printTable([
          ['ID', 'DATE', 'FROM', 'NOTE'],
          ...notes.map(({ id, created_at, source, text }) => [
            id,
            new Date(created_at).toLocaleDateString('sv'),
            source ? `${source.agent_id}, in run ${source.run_id.slice(0, 8)}` : 'you',
            text,
          ]),
        ]);
      }),
    );
}
