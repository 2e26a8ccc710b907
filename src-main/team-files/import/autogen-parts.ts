// The parts of an AutoGen component tree that are not agents or teams.
import { asText } from '../../domain/messages';
import type { Agent, McpServer, ModelSettings } from '../../protocol/team/team';
import type { Draft } from './draft';
import type { Fields } from './fields';
import { modelOf } from './models';

export interface Component {
  /** The name of its class, such as `AssistantAgent`. */
  kind: string;
  outer: Fields;
  config: Fields;
}

/** Early versions of Studio wrote the settings beside a `*_type` key, with no `provider` and `config`. */
export function componentOf(outer: Fields): Component {
  const provider = outer.text('provider', 'team_type', 'agent_type', 'model_type', 'termination_type') ?? '';
  return {
    kind: provider.slice(provider.lastIndexOf('.') + 1),
    outer,
    config: outer.get('provider') ? outer.child('config') : outer,
  };
}

export const is = ({ kind }: Component, pattern: string): boolean => new RegExp(pattern, 'i').test(kind);

export function clientOf(draft: Draft, about: string, owner: Fields): ModelSettings | undefined {
  if (!owner.get('model_client')) return undefined;
  const { kind, config } = componentOf(owner.child('model_client'));
  return modelOf(draft, about, kind, config);
}

function addServer(draft: Draft, agent: Agent, params: Fields): void {
  const texts = (key: string): Record<string, string> | undefined => {
    const entries = Object.entries(params.child(key).raw).map(([name, value]) => [name, asText(value)]);
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  };
  const [command, url] = [params.text('command'), params.text('url')];
  const server: McpServer = command
    ? { command, args: params.list('args').map(String), env: texts('env') }
    : { url: url ?? params.refuse('command', 'is missing'), headers: texts('headers') };
  const servers = (draft.rest.mcp_servers ??= {});
  const known = Object.keys(servers).find((name) => JSON.stringify(servers[name]) === JSON.stringify(server));
  const name = known ?? `server_${Object.keys(servers).length + 1}`;
  servers[name] = server;
  draft.note(
    `Its MCP server is kept as ${name}, and was not started. Give the agent its tools as skills.`,
    agent.id,
  );
}

/** Gives the agent its tools, and returns those that are agents or teams themselves. */
export function takeTools(draft: Draft, agent: Agent, config: Fields): Fields[] {
  const parts = [...config.children('tools'), ...config.children('workbench')].map(componentOf);
  return parts.flatMap((part) => {
    if (part.config.get('server_params')) addServer(draft, agent, part.config.child('server_params'));
    else if (is(part, 'Workbench')) return takeTools(draft, agent, part.config);
    else if (is(part, '^(Agent|Team)Tool')) return [part.config.child(is(part, '^Agent') ? 'agent' : 'team')];
    else draft.giveTool(agent, part.config.text('name') ?? part.kind);
    return [];
  });
}

/** A run ends when its lead has answered, so only the rules that bound it have a counterpart. */
export function takeStopRule(draft: Draft, fields: Fields): void {
  const rule = componentOf(fields);
  const { config, kind } = rule;
  const max_seconds = config.number('timeout_seconds');
  const max_tokens = config.number('max_total_token');
  const text = config.text('text');
  if (config.get('conditions')) for (const inner of config.children('conditions')) takeStopRule(draft, inner);
  else if (max_seconds) draft.rest.limits = { ...draft.rest.limits, max_seconds };
  else if (max_tokens) draft.rest.limits = { ...draft.rest.limits, max_tokens };
  else if (text)
    draft.note(`A run ends with its answer, not at "${text}". Take that word out of the instructions.`);
  else if (kind)
    draft.note(`The stop rule ${kind} is left out: a run ends with its answer, or at the team's limits.`);
}
