import { isForSale } from '../../../domain/features/payments/check';
import { describeNetwork, tokenPlaceOf } from '../../../domain/features/payments/networks';
import { currencyOf } from '../../../domain/money';
import { fail, resultOf } from '../../../domain/problem';
import { isStandIn, nameOf } from '../../../domain/team/agents';
import type { PaymentStatus } from '../../../protocol/events/money';
import type { Handlers, Prefixed } from '../../feature';
import { realPath } from '../../teams/teams';
import { moneyOf } from './amounts';
import { type Parts, x402 } from './parts';
import type { Reconciler } from './reconciler';
import { priceFor } from './selling';
import { walletKeyOf } from './wallet-key';

async function openChain({ teams, secrets }: Parts, teamPath: string, trust?: boolean) {
  const { team, path, issues } = await teams.readTrusted(teamPath, trust);
  const { payments = fail('bad_input', `${team.name} has no payments.`) } = team;
  const fault = issues.find((issue) => issue.severity !== 'warning' && issue.path[0] === 'payments');
  if (fault) fail('team_invalid', fault.message);
  const chain = await (await x402()).Chain.open(secrets.resolve(tokenPlaceOf(payments)));
  return { team, path, payments, chain, token: await chain.token() };
}

async function statusOf(parts: Parts, teamPath: string, trust?: boolean): Promise<PaymentStatus> {
  const { secrets } = parts;
  const { team, payments, chain, token } = await openChain(parts, teamPath, trust);
  const { Facilitator, Wallet } = await x402();
  const { network, asset, currency } = token;
  const status: PaymentStatus = { network, asset, currency, problems: [] };
  const check = async (subject: string, work: () => unknown): Promise<void> => {
    const result = await resultOf(work);
    if (!result.ok) status.problems.push(secrets.hide(`${subject}: ${result.problem.message}`));
  };
  const { wallet, facilitator } = payments;
  if (wallet) {
    await check('The wallet', async () => {
      const { address } = new Wallet(walletKeyOf(secrets, wallet));
      status.wallet = { address, balance: moneyOf(await chain.balanceOf(address), token).amount };
    });
    if (!team.spending_limit || currencyOf(team.spending_limit) !== currency)
      status.problems.push(`The team pays nothing until it has a spending limit in ${currency}.`);
  }
  if (facilitator)
    await check('The facilitator', async () => {
      if (!(await new Facilitator(secrets.resolve(facilitator)).serves(network)))
        fail('payment_failed', `It settles no exact payments on ${describeNetwork(network)}.`);
    });
  for (const agent of team.agents)
    if (isForSale(team, agent) && !isStandIn(agent)) await check(nameOf(agent), () => priceFor(agent, token));
  return status;
}

export const paymentCommands: Handlers<Prefixed<'payments'>, Parts & { reconciler: Reconciler }> = {
  'payments.reconcile': ({ reconciler }) => reconciler.advanceAll().then(() => null),

  'payments.status': (parts, { team_path, trust }) => statusOf(parts, team_path, trust),

  'payments.budgets': ({ store }, { team_path }) => store.payments.budgets(realPath(team_path)),

  async 'payments.set_budget'(parts, { team_path, payment_address, amount }) {
    const { payments } = parts.store;
    if (amount > 0) {
      const { path, token } = await openChain(parts, team_path);
      payments.setBudget({ ...token, team_path: path, payment_address, amount });
    } else if (!payments.endBudget(realPath(team_path), payment_address)) {
      fail('not_found', `The team has no budget for ${payment_address}.`);
    }
    parts.notices.post({ type: 'payments' });
    return null;
  },
};
