// A team's wallet, and its standing budgets.
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { describeNetwork } from '../../domain/features/payments/networks';
import { describeMoney } from '../../domain/money';
import type { Api } from '../../protocol/api';
import { type WithEngine, withApi } from './host';
import { type JsonOption, numberThat, commandOnTeam } from './options';
import { printJson, printTable, tell } from './output';
import { openToRun } from './runs/open';

const toAmount = numberThat((_, text) => /^\d+(\.\d{1,6})?$/.test(text), 'Give an amount, such as 2.50.');

async function showPayments(api: Api, file: string, { json }: JsonOption): Promise<void> {
  const team_path = resolve(file);
  const status = await api.call('payments.status', { team_path, trust: true });
  await api.call('payments.reconcile', {});
  const budgets = await api.call('payments.budgets', { team_path });
  if (json) return printJson({ ...status, budgets });
  const { network, asset, currency, wallet, problems } = status;
  printTable([
    ['Network', describeNetwork(network)],
    ['Asset', `${currency}, ${asset}`],
    ...(wallet
      ? [['Wallet', `${wallet.address} holds ${describeMoney({ amount: wallet.balance, currency })}`]]
      : []),
    ...budgets.map((one) => [
      'Budget',
      `${one.payment_address}: ${describeMoney({ ...one, amount: one.spent })} used of ${describeMoney(one)}`,
    ]),
  ]);
  for (const problem of problems) tell(`Warning: ${problem}`);
}

async function setBudget(api: Api, file: string, payment_address: string, amount: number): Promise<void> {
  const team_path = amount > 0 ? (await openToRun(api, file)).path : resolve(file);
  await api.call('payments.set_budget', { team_path, payment_address, amount });
  const budget = amount > 0 && (await api.call('payments.budgets', { team_path })).at(-1);
  tell(
    budget
      ? `The team may pay ${payment_address} ${describeMoney(budget)} in all without asking.`
      : `Each payment to ${payment_address} is asked about again.`,
  );
}

export function addPaymentCommands(program: Command, withEngine: WithEngine): void {
  commandOnTeam(program, 'payments', "show a team's wallet and budgets, and check its payment settings")
    .option('--json', 'print one JSON object')
    .action(withApi(withEngine, showPayments));

  commandOnTeam(program, 'budget', 'let a team pay one address without asking, up to an amount in all')
    .argument('<address>', "the payee's payment address")
    .argument('<amount>', "in the team's token; 0 ends the budget", toAmount)
    .action(withApi(withEngine, setBudget));
}
