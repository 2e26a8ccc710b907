import { describeNetwork, tokenPlaceOf } from '@domain/features/payments/networks';
import { describeTrigger } from '@domain/features/triggers/kinds';
import { describeMoney } from '@domain/money';
import { namedServer } from '@domain/providers';
import { hasAbility } from '@domain/team/agents';
import { mergeModel } from '@domain/team/model-layers';
import type { TeamDocument } from '@protocol/api';
import type { Team } from '@protocol/team/team';

type Use = [heading: string, items: string[]];

function describePayments(payments: NonNullable<Team['payments']>): string[] {
  const { network, asset, rpc } = tokenPlaceOf(payments);
  return [
    payments.wallet && `Pays from ${payments.wallet}, if you allow it`,
    payments.facilitator && `Is paid through ${payments.facilitator}`,
    `${asset} on ${describeNetwork(network)}, read from ${rpc}`,
  ].flatMap((line) => line || []);
}

/** All that a team would reach outside itself once it is trusted, by heading. */
export function usesOf({ team, workspace }: Pick<TeamDocument, 'team' | 'workspace'>): Use[] {
  const servers = team.agents.map(
    ({ model }) => namedServer(mergeModel({}, team.model, model)) ?? "The app's default",
  );
  const shared = namedServer(team.model ?? {});
  const always: Use[] = [
    ['Workspace', [workspace]],
    ['Model servers', shared ? [shared, ...servers] : servers],
    [
      'Skills',
      team.agents.flatMap(({ skills = [], coordinator }) =>
        coordinator ? [...skills, coordinator] : skills,
      ),
    ],
    // The whole entry is shown, since an argument or a variable can change what a command does.
    [
      'MCP servers',
      Object.entries(team.mcp_servers ?? {}).map(([name, server]) => `${name}: ${JSON.stringify(server)}`),
    ],
    ['Secrets', JSON.stringify(team).match(/\$\{(?:env|secret):[^}$]*\}/g) ?? []],
  ];
  const addresses = [...team.agents.flatMap(({ a2a }) => a2a ?? []), ...Object.values(team.partners ?? {})];
  const outside = [
    ...addresses.flatMap(({ url, endpoint }) => (endpoint ? [url, endpoint] : url)),
    ...team.agents.flatMap((agent) => agent.stands_for ?? []),
    ...(team.agents.some((agent) => hasAbility(agent, 'other_teams'))
      ? ['Any agent of your other teams']
      : []),
  ];
  const { payments, spending_limit } = team;
  const ifAny: Use[] = [
    ['Secret files that it may read', team.allow_secret_files ?? []],
    ['Coding agents', team.agents.flatMap(({ id, acp }) => (acp ? `${id}: ${JSON.stringify(acp)}` : []))],
    ['Other teams', team.agents.flatMap((agent) => agent.team ?? [])],
    ['Outside agents', outside],
    ['Triggers, off until you switch them on', team.triggers?.map(describeTrigger) ?? []],
    [
      `May ${payments?.wallet ? 'pay' : 'owe'}, each run`,
      spending_limit ? [describeMoney(spending_limit)] : [],
    ],
    ['Payments', payments ? describePayments(payments) : []],
    ['Public agents', team.agents.flatMap((agent) => (agent.public ? agent.id : []))],
  ];
  const uses = [...always, ...ifAny.filter(([, items]) => items.length > 0)];
  return uses.map(([heading, items]) => [heading, [...new Set(items)]]);
}
