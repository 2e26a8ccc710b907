import { describeNetwork, tokenPlaceOf } from '@domain/features/payments/networks';
import { describeTrigger } from '@domain/features/triggers/kinds';
import { describeMoney } from '@domain/money';
import { namedServer } from '@domain/providers';
import { hasAbility } from '@domain/team/agents';
import { mergeModel } from '@domain/team/model-layers';
import type { TeamDocument } from '@protocol/api';

/** All that a team would reach outside itself once it is trusted, by heading. */
export function usesOf({ team, workspace }: Pick<TeamDocument, 'team' | 'workspace'>): [string, string[]][] {
  const servers = team.agents.map(
    ({ model }) => namedServer(mergeModel({}, team.model, model)) ?? "The app's default",
  );
  const shared = namedServer(team.model ?? {});
  const uses: [string, string[]][] = [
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
  if (team.allow_secret_files?.length) uses.push(['Secret files that it may read', team.allow_secret_files]);
  const programs = team.agents.flatMap(({ id, acp }) => (acp ? `${id}: ${JSON.stringify(acp)}` : []));
  if (programs.length > 0) uses.push(['Coding agents', programs]);
  const inner = team.agents.flatMap((agent) => agent.team ?? []);
  if (inner.length > 0) uses.push(['Other teams', inner]);
  const addresses = [...team.agents.flatMap(({ a2a }) => a2a ?? []), ...Object.values(team.partners ?? {})];
  const outside = [
    ...addresses.flatMap(({ url, endpoint }) => (endpoint ? [url, endpoint] : url)),
    ...team.agents.flatMap((agent) => agent.stands_for ?? []),
    ...(team.agents.some((agent) => hasAbility(agent, 'other_teams'))
      ? ['Any agent of your other teams']
      : []),
  ];
  if (outside.length > 0) uses.push(['Outside agents', outside]);
  if (team.triggers?.length)
    uses.push(['Triggers, off until you switch them on', team.triggers.map(describeTrigger)]);
  if (team.spending_limit)
    uses.push([
      `May ${team.payments?.wallet ? 'pay' : 'owe'}, each run`,
      [describeMoney(team.spending_limit)],
    ]);
  if (team.payments) {
    const { wallet, facilitator } = team.payments;
    const { network, asset, rpc } = tokenPlaceOf(team.payments);
    const roles = [
      wallet && `Pays from ${wallet}, if you allow it`,
      facilitator && `Is paid through ${facilitator}`,
    ];
    uses.push([
      'Payments',
      [...roles.flatMap((role) => role || []), `${asset} on ${describeNetwork(network)}, read from ${rpc}`],
    ]);
  }
  const offered = team.agents.flatMap((agent) => (agent.public ? agent.id : []));
  if (offered.length > 0) uses.push(['Public agents', offered]);
  return uses.map(([heading, items]) => [heading, [...new Set(items)]]);
}
