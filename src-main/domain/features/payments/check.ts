// What is wrong with a team's `payments`, as far as that shows without a chain.
import { EVM_ADDRESS } from '../../../protocol/events/money';
import type { PaymentSettings } from '../../../protocol/team/payments';
import type { Agent, Team, TeamIssue } from '../../../protocol/team/team';
import { isSecretReference, namesReferredTo } from '../../secrets/names';
import { isStandIn, nameOf } from '../../team/agents';
import { tokenPlaceOf } from './networks';

const isWeb = (text: string): boolean =>
  isSecretReference(text) || /^https?:\/\/[^\s/]\S*$/i.test(text.trim());

/** Each gives what its value should be, unless it is. None repeats the value, which may be a key. */
export const PAYMENT_CHECKS = {
  network: (text) =>
    /^eip155:[1-9]\d{0,14}$/.test(text) ? undefined : 'An EVM network, such as eip155:8453.',
  asset: (text) =>
    EVM_ADDRESS.test(text) ? undefined : "The token's address: 0x and 40 hexadecimal digits.",
  rpc: (text) => (isWeb(text) ? undefined : "The http or https address of one of the network's nodes."),
  facilitator: (text) => (isWeb(text) ? undefined : 'An http or https address.'),
  wallet: (text) =>
    isSecretReference(text) ? undefined : '${env:NAME} or ${secret:NAME}, and never the key itself.',
} satisfies Record<string, (text: string) => string | undefined>;

/** Whether a task for this agent must be paid before it begins. */
export const isForSale = ({ payments }: Team, { price }: Agent): boolean =>
  Boolean(payments?.facilitator && price?.amount);

/** `key` is the setting that it is about, if the team has that. */
function blocking(message: string, key?: string): TeamIssue {
  return { severity: 'blocking', message, path: key ? ['payments', key] : ['payments'] };
}

export function* checkPayments(team: Team): Iterable<TeamIssue> {
  const { payments } = team;
  if (!payments) return;
  const values: PaymentSettings = { ...payments, ...tokenPlaceOf(payments) };
  for (const [key, check] of Object.entries(PAYMENT_CHECKS)) {
    const wanted = typeof values[key] === 'string' && check(values[key]);
    if (!wanted) continue;
    yield values[key]
      ? blocking(`"${key}" of the payments is not valid. ${wanted}`, key)
      : blocking(`"${key}" of the payments is needed on this network. ${wanted}`);
  }
  // By default it would sell real work for a test token.
  if (payments.facilitator && payments.network === undefined)
    yield blocking(
      'A team with a facilitator must name its "network": eip155:8453 for Base, or eip155:84532 to test.',
    );
  // Windows does not tell variables apart by case.
  const wallet = namesReferredTo(payments.wallet ?? '')[0]?.toUpperCase();
  const others = namesReferredTo({ ...team, payments: { ...payments, wallet: undefined } });
  if (others.some((name) => name.toUpperCase() === wallet))
    yield blocking(
      `The wallet's key is for the engine alone, so nothing else in the team may refer to ${wallet}.`,
      'wallet',
    );
  for (const [index, agent] of team.agents.entries()) {
    if (!isForSale(team, agent) || isStandIn(agent) || EVM_ADDRESS.test(agent.payment_address ?? ''))
      continue;
    yield {
      severity: 'warning',
      message: `${nameOf(agent)} takes no task from outside until its payment address is 0x and 40 hexadecimal digits.`,
      path: ['agents', index],
      agent_id: agent.id,
    };
  }
}
