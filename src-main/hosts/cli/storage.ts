import type { Command } from 'commander';
import { fail } from '../../domain/problem';
import { describeDeletion, describeRepair } from '../../domain/words/storage';
import type { Api } from '../../protocol/api';
import type { RunChoice } from '../../protocol/views/storage';
import { dataFolder } from '../home';
import type { WithEngine } from './host';
import { numberThat } from './options';
import { print, printJson } from './output';
import { allRuns, byPrefix, findRun } from './runs/lookup';

const DAY_MS = 86_400_000;

interface DeleteOptions {
  chat?: string;
  olderThan?: number;
  json?: boolean;
}

const toDays = numberThat((_, text) => /^\d+(\.\d+)?$/.test(text), 'Give a number of days, such as 30.');

async function choiceOf(api: Api, runs: string[], { chat, olderThan }: DeleteOptions): Promise<RunChoice> {
  if ([runs[0], chat, olderThan].filter((given) => given !== undefined).length !== 1)
    fail('bad_input', 'Say what to delete in one way: by run ids, by --chat or by --older-than.');
  if (olderThan !== undefined) return { ended_before: Date.now() - olderThan * DAY_MS };
  if (chat === undefined)
    return { run_ids: await Promise.all(runs.map(async (run) => (await findRun(api, run)).run_id)) };
  const chats = [...new Set((await allRuns(api)).map(({ chat_id }) => chat_id))];
  return { chat_id: byPrefix(chats, (id) => id, chat, 'chat', 'muster runs --json') };
}

export function addStorageCommands(program: Command, withEngine: WithEngine, buildFolder: string): void {
  program
    .command('delete')
    .description('delete runs or a chat for good, and give their space back')
    .argument('[runs...]', 'run ids, or enough of their starts to tell them apart')
    .option('--chat <id>', 'every run of this chat')
    .option('--older-than <days>', 'every run that ended more than this many days ago', toDays)
    .option('--json', 'print one JSON object')
    .action((runs: string[], options: DeleteOptions) =>
      withEngine(async (api) => {
        const deletion = await api.call('run.delete', { which: await choiceOf(api, runs, options) });
        if (options.json) printJson(deletion);
        else print(describeDeletion(deletion));
      }),
    );

  program
    .command('repair')
    .description('check the journal, and if it is damaged, save all that can be read')
    .option('--json', 'print one JSON object')
    .action(async ({ json }: { json?: boolean }) => {
      const { Maintenance } = await import('../../engine/maintenance');
      const report = await new Maintenance(dataFolder(), buildFolder).perform('repair');
      if (json) printJson(report);
      else print(describeRepair(report).join('\n'));
    });
}
