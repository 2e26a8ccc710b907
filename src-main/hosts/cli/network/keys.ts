// `muster invite`, `muster keys` and `muster revoke`.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fail } from '../../../domain/problem';
import type { Api, Input } from '../../../protocol/api';
import type { JsonOption } from '../options';
import { print, printJson, printTable, tell } from '../output';

/** A team's file, or a registry's port. */
async function pathOf(api: Api, team: string): Promise<string> {
  if (!/^\d+$/.test(team) || existsSync(team)) return resolve(team);
  const registry = (await api.call('network.registries', {})).find(({ port }) => port === Number(team));
  return registry?.team_path ?? fail('not_found', `No registry has run on port ${team}.`);
}

export async function invite(
  api: Api,
  team: string,
  agent_id: string,
  { json, ...rest }: JsonOption & Pick<Input<'network.invite'>, 'address' | 'port' | 'hours'>,
): Promise<void> {
  const { path: team_path } = await api.call('team.open', { path: await pathOf(api, team), trust: true });
  const invited = await api.call('network.invite', { team_path, agent_id, ...rest });
  if (json) return printJson(invited);
  const { invitation, address, expires_at } = invited;
  tell(`On the other machine, run this before ${new Date(expires_at).toLocaleString()}. It works once.`);
  tell('Add --config FILE to give the agent a folder with its own model and skills.');
  print(`muster join ${invitation}`);
  const status = await api.call('network.status', { team_path });
  const when = status?.registry
    ? 'its registry runs'
    : `it runs, is open in the app, or "muster registry --team ${team}" runs`;
  tell(`${invited.agent_id} will reach the team at ${address}, whenever ${when}.`);
}

export async function listKeys(api: Api, team: string, { json }: JsonOption): Promise<void> {
  const { path: team_path } = await api.call('team.open', { path: await pathOf(api, team) });
  const keys = (await api.call('network.status', { team_path }))?.keys ?? [];
  if (json) return printJson(keys);
  if (keys.length === 0) return tell('Nobody has a key to this team.');
  const words = { invited: 'invited until', expired: 'invitation ran out', joined: 'joined' };
  printTable([
    ['AGENT', 'KEY', 'STATE'],
    ...keys.map(({ agent_id, fingerprint = '-', state, at }) => [
      agent_id,
      fingerprint,
      `${words[state]} ${new Date(at).toLocaleString()}`,
    ]),
  ]);
}

export async function revoke(api: Api, team: string, agent_id: string): Promise<void> {
  await api.call('network.revoke', { team_path: await pathOf(api, team), agent_id });
  tell(`The key of ${agent_id} is revoked.`);
}
