// Other teams and organisations: the directory, A2A and the ledger.
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { describeNetwork } from '../../domain/features/payments/networks';
import { stateWord, totalsByState } from '../../domain/features/payments/words';
import { describeMoney } from '../../domain/money';
import { nameKey } from '../../domain/names';
import { describeProblem, fail } from '../../domain/problem';
import type { Api } from '../../protocol/api';
import type { Profile } from '../../protocol/frames/outside';
import { type WithEngine, withApi } from './host';
import { type JsonOption, RUN, allowOption, commandOnTeam, toAnyPort } from './options';
import { oneLine, print, printJson, printTable, tell } from './output';
import { publish } from './publish';
import { findRun } from './runs/lookup';
import { openToRun } from './runs/open';

const DEFAULT_PORT = 41241;

const timeOf = (at: number): string =>
  new Date(at).toLocaleString(undefined, { dateStyle: 'short', timeStyle: 'short' });

function priceOf({ price, paid_on }: Pick<Profile, 'price' | 'paid_on'>): string {
  if (paid_on === undefined) return price?.amount ? describeMoney(price) : 'free';
  const how = paid_on ? `x402 on ${oneLine(describeNetwork(paid_on))}` : 'x402';
  return `${price ? describeMoney(price) : 'named for each task'}, by ${how}`;
}

async function listDirectory(
  api: Api,
  files: string[],
  { json, from }: JsonOption & { from?: string },
): Promise<void> {
  for (const file of files) await openToRun(api, file);
  const team_path = from && (await openToRun(api, from)).path;
  const { agents, problems } = await api.call('directory.list', { team_path });
  for (const cause of problems) tell(describeProblem(cause));
  if (json) return printJson(agents);
  if (agents.length === 0) return tell('No agents yet. Name a team file to add its agents.');
  printTable([
    ['ADDRESS', 'PUBLIC', 'PRICE', 'DESCRIPTION'],
    ...agents.map((one) => [
      oneLine(one.address),
      one.public ? 'yes' : 'no',
      priceOf(one),
      oneLine(one.description, 60),
    ]),
  ]);
}

async function showCard(
  api: Api,
  url: string,
  { json, apiKey }: JsonOption & { apiKey?: string },
): Promise<void> {
  const card = await api.call('a2a.card', { url, api_key: apiKey });
  if (json) return printJson(card);
  const rows = [
    ['Name', card.name],
    ['Description', card.description],
    ['Price', priceOf(card)],
    ['Payment address', card.payment_address],
    ['Key', card.needs_key ? 'needed' : 'not needed'],
    ['Endpoint', card.endpoint],
    ...card.skills.map((one) => [one.public ? 'Public agent' : 'Skill', `${one.id}: ${one.description}`]),
  ];
  printTable(rows.flatMap(([label = '', text]) => (text ? [[label, oneLine(text, 200)]] : [])));
}

async function listKeys(api: Api, file: string, { json }: JsonOption): Promise<void> {
  const { path: team_path } = await api.call('team.open', { path: resolve(file) });
  const { keys } = await api.call('a2a.status', { team_path });
  if (json) return printJson(keys);
  if (keys.length === 0) return tell('This team has no access keys.');
  printTable([
    ['FOR', 'ID', 'MADE'],
    ...keys.map((key) => [oneLine(key.name), key.key_id, timeOf(key.created_at)]),
  ]);
}

async function addKey(api: Api, file: string, name: string): Promise<void> {
  const { key } = await api.call('a2a.add_key', { team_path: (await openToRun(api, file)).path, name });
  tell(`The access key for ${name}. It is shown only this once.`);
  print(key);
}

async function revokeKey(api: Api, file: string, wanted: string): Promise<void> {
  const team_path = resolve(file);
  const { keys } = await api.call('a2a.status', { team_path });
  const { key_id, name } =
    keys.find((key) => key.key_id === wanted || nameKey(key.name) === nameKey(wanted)) ??
    fail('not_found', `${file} has no key "${wanted}".`, { command: `muster a2a keys ${file}` });
  await api.call('a2a.revoke_key', { team_path, key_id });
  tell(`The key for ${name} is revoked.`);
}

/** An entry outlasts its run, so a deleted run's whole id is still understood. */
async function showLedger(api: Api, run: string | undefined, { json }: JsonOption): Promise<void> {
  await api.call('payments.reconcile', {});
  let entries = await api.call('ledger.list', { run_id: run });
  if (run && entries.length === 0)
    entries = await api.call('ledger.list', { run_id: (await findRun(api, run)).run_id });
  if (json) return printJson(entries);
  if (entries.length === 0) return tell('Nothing is owed, and nothing was paid.');
  printTable([
    ['WHEN', 'RUN', 'STATE', 'AMOUNT', 'TO OR FROM', 'PAYMENT ADDRESS', 'THEIR TASK', 'TRANSACTION'],
    ...entries.map((entry) => [
      timeOf(entry.at),
      entry.run_id,
      stateWord(entry),
      describeMoney(entry),
      ...[
        entry.side === 'seller' ? entry.payer : entry.payee,
        entry.payment_address,
        entry.reference,
        entry.transaction ?? entry.reason,
      ].map((text = '') => oneLine(text, 200)),
    ]),
  ]);
  tell(`${totalsByState(entries).join('. ')}.`);
}

export function addOutsideCommands(program: Command, withEngine: WithEngine): void {
  program
    .command('directory')
    .description('list the agents that your teams can ask of each other')
    .argument('[teams...]', 'team files to trust, and to list from now on')
    .option('--from <team>', 'list what this team can reach, with its partners’ public agents')
    .option('--json', 'print a JSON array')
    .action(withApi(withEngine, listDirectory));

  program
    .command('ledger')
    .description('list what is owed, paid and received for agents that have a price')
    .argument('[run]', RUN)
    .option('--json', 'print a JSON array')
    .action(withApi(withEngine, showLedger));

  const a2a = program.command('a2a').description('publish a team over A2A, and look at other A2A agents');
  commandOnTeam(a2a, 'publish', 'serve a team to those who have one of its access keys')
    .option('--port <port>', '0 takes a free one', toAnyPort, DEFAULT_PORT)
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)')
    .option('--url <url>', 'the address at which others reach it, where a proxy stands in front')
    .addOption(allowOption())
    .action(withApi(withEngine, publish));
  commandOnTeam(a2a, 'add-key', 'make an access key to a team, and print it')
    .argument('<name>', 'whom it is for')
    .action(withApi(withEngine, addKey));
  commandOnTeam(a2a, 'keys', 'list who has an access key to a team')
    .option('--json', 'print a JSON array')
    .action(withApi(withEngine, listKeys));
  commandOnTeam(a2a, 'revoke', 'revoke an access key, at once')
    .argument('<key>', 'whom it is for, or its id')
    .action(withApi(withEngine, revokeKey));
  a2a
    .command('card')
    .description('show what an A2A agent says of itself')
    .argument('<url>', 'its address, or that of its card')
    .option('--api-key <reference>', '${env:NAME}, for a card that needs a key')
    .option('--json', 'print one JSON object')
    .action(withApi(withEngine, showCard));
}
