// What a skill call would send out, and where its result comes from. The engine decides by both.
import { addressOf } from '../../skills/fetch_url/address';
import { isAllowed } from '../../skills/fetch_url/guard';
import { isNearby } from '../../skills/shared/nearby';
import { serviceOf } from '../../skills/web_search/service';
import { fail } from '../domain/problem';
import type { Outbound } from '../protocol/events/private-text';
import type { CallInput } from '../protocol/frames/agent';
import type { SkillInfo, SkillSetup } from '../protocol/team/skill';
import { settingsFor } from './catalog/definition';

type Arguments = Record<string, unknown>;

/** Their results say nothing but what their arguments did. */
const ONLY_WRITE = ['write_file', 'write_tests'];

function page(skill: SkillInfo, { url }: Arguments, setup: SkillSetup): Outbound {
  const address = addressOf(String(url)) ?? fail('invalid_call', `${url} is not a web address.`);
  const { allowed_hosts = '', only_allowed_hosts } = settingsFor(skill, setup);
  // A company's own site may have a public name. With `only_allowed_hosts`, the list holds public ones too.
  const nearby = isNearby(address) || (!only_allowed_hosts && isAllowed(address, String(allowed_hosts)));
  return { kind: 'page', host: address.host, nearby, address: address.href, text: address.href };
}

function search(skill: SkillInfo, { query }: Arguments, setup: SkillSetup): Outbound | undefined {
  const settings = settingsFor(skill, setup);
  const service = serviceOf(settings);
  if (!service) return undefined;
  const url = new URL(service);
  const relays = settings.provider !== 'wikipedia';
  return { kind: 'search', host: url.host, nearby: isNearby(url), relays, text: String(query) };
}

function tool(skill: SkillInfo, given: Arguments, setup: SkillSetup): Outbound | undefined {
  const url = setup.mcp_servers[skill.server ?? '']?.url;
  const server = typeof url === 'string' && URL.canParse(url) ? new URL(url) : undefined;
  const host = server?.host ?? skill.sends_to;
  const text = JSON.stringify({ tool: skill.name, arguments: given }, null, 2);
  return host ? { kind: 'tool', host, nearby: server && isNearby(server), text } : undefined;
}

export function reachOf(
  skill: SkillInfo,
  given: Arguments,
  setup: SkillSetup,
): Pick<CallInput<'authorize'>, 'outbound' | 'reads_nothing'> {
  if (skill.source === 'skill_md') return { reads_nothing: true };
  if (skill.source !== 'builtin') return { outbound: tool(skill, given, setup) };
  if (skill.name === 'fetch_url') return { outbound: page(skill, given, setup) };
  if (skill.settings.network && settingsFor(skill, setup).network === true)
    return { outbound: { kind: 'tool', host: 'the network', text: JSON.stringify(given) } };
  if (skill.name !== 'web_search') return { reads_nothing: ONLY_WRITE.includes(skill.name) };
  const outbound = search(skill, given, setup);
  return { outbound, reads_nothing: !outbound };
}
