import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { curveKeyPair } from 'zeromq';
import { encodeInvitation, identityOf, passOf, sha256 } from '../../../bus/remote/keys';
import { formatAddress, isLoopback } from '../../../domain/addresses';
import { fail, toProblem } from '../../../domain/problem';
import { isStandIn } from '../../../domain/team/agents';
import type { ParsedInput } from '../../../protocol/api';
import { TEAM_VERSION, type Team } from '../../../protocol/team/team';
import { writeTeamFile } from '../../../team-files/file';
import type { Handlers, Prefixed } from '../../feature';
import { realPath } from '../../teams/teams';
import { Listeners } from './listeners';
import type { Parts } from './parts';
import type { ListenerRecord } from './records';
import { editTeam, findAgent, withChange, withEdges, withNewcomer } from './team-edits';

const FIRST_PORT = 7700;
const PORTS_TRIED = 100;
const EVERYWHERE = '0.0.0.0';

type CommandParts = Parts & { network: Listeners };

function ownAddresses(): string[] {
  const all = Object.values(networkInterfaces()).flatMap((entries) => entries ?? []);
  const outward = all.filter(({ internal, family }) => !internal && family === 'IPv4');
  return [...outward.map(({ address }) => address), '127.0.0.1'];
}

async function isFree(host: string, port: number): Promise<boolean> {
  const server = createServer();
  try {
    await once(server.listen(port, host), 'listening');
    return await once(server.close(), 'close').then(() => true);
  } catch {
    return false;
  }
}

async function freePort({ records }: Parts, host: string): Promise<number> {
  const taken = new Set(records.all().map(({ port }) => port));
  for (let port = FIRST_PORT; port < FIRST_PORT + PORTS_TRIED; port++)
    if (!taken.has(port) && (await isFree(host, port))) return port;
  return fail('port_in_use', `The ports from ${FIRST_PORT} on are in use.`, { hint: 'Name another.' });
}

/** Where the team is to listen. It listens beyond loopback only once an invitation names such an address. */
async function listenerFor(
  parts: Parts,
  team_path: string,
  address: string,
  { agent_id, port: wanted }: ParsedInput<'network.invite'>,
): Promise<ListenerRecord> {
  const known = parts.records.listener(team_path);
  const needed = isLoopback(address) ? address : address.includes(':') ? '::' : EVERYWHERE;
  if (known?.registry) {
    if (isLoopback(known.host) && !isLoopback(address))
      fail('bad_input', `This registry listens on ${known.host} only, so no other machine can reach it.`, {
        hint: `Start it on the host ${EVERYWHERE}.`,
      });
    if (wanted !== undefined && wanted !== known.port)
      fail('bad_input', `This registry's port is ${known.port}.`);
    return known;
  }
  const others = known?.keys.filter((key) => key.agent_id !== agent_id) ?? [];
  const keepsHost = known && others.length > 0 && (isLoopback(address) || known.host === '::');
  const host = keepsHost ? known.host : needed;
  const port = wanted ?? known?.port ?? (await freePort(parts, host));
  if (port !== known?.port) {
    if (others.length > 0)
      fail('bad_input', `The team's other agents know it by port ${known?.port}.`, {
        hint: 'Keep that port, or revoke their keys first.',
      });
    // An agent that reached another team there would take its key to be revoked.
    const rival = parts.records
      .all()
      .find((one) => one.port === port && (one.registry || one.keys.length > 0));
    if (rival) fail('port_in_use', `Port ${port} is that of ${rival.team_path}.`, { hint: 'Name another.' });
    if (!(await isFree(host, port)))
      fail('port_in_use', `Port ${port} is in use.`, { hint: 'Name another.' });
  }
  return { team_path, registry: false, host, port, keys: known?.keys ?? [] };
}

async function openRegistryTeam({ teams }: Parts, path: string, port: number): Promise<void> {
  const name = `Registry on port ${port}`;
  if (!existsSync(path))
    await writeTeamFile(path, { version: TEAM_VERSION, name, lead: '', agents: [], edges: [] }, null).catch(
      (error: unknown) => toProblem(error).code === 'conflict' || Promise.reject(error),
    );
  await teams.open(path, true);
}

function withLead(team: Team, { lead, edges, limits }: ParsedInput<'network.host'>): Team {
  if (lead === undefined) return team;
  const led = { ...team, lead, ...(limits && { limits }) };
  const whole = findAgent(team, lead) ? led : withNewcomer(led, { id: lead }, edges);
  const followers = team.lead === lead ? [] : whole.agents;
  return withEdges(whole, edges ?? followers.map(({ id }) => ({ from: lead, to: id, kind: 'delegate' })));
}

export const networkCommands: Handlers<Prefixed<'network'>, CommandParts> = {
  'network.addresses': ownAddresses,

  async 'network.status'({ network }, { team_path }) {
    const team = network.of(realPath(team_path));
    await team.settle();
    return team.status();
  },

  'network.registries': ({ network }) => network.registries().flatMap((team) => team.status() ?? []),

  async 'network.host'(parts, input) {
    const { home, network, teams, records } = parts;
    const { host, port, edges } = input;
    const team_path = join(home, 'teams', `registry-${port}.team.yaml`);
    const keys = records.listener(team_path)?.keys ?? [];
    const team = network.of(team_path);
    await team.host({ team_path, registry: true, host, port, keys }, edges, async () => {
      await openRegistryTeam(parts, team_path, port);
      await editTeam(teams, team_path, (team) => withLead(team, input));
      parts.openTeam.path = team_path;
      await parts.openTeam.refresh(team_path);
    });
    return { team_path };
  },

  async 'network.invite'(parts, input) {
    const { home, teams, records, network } = parts;
    const { path, team } = await teams.readTrusted(input.team_path);
    const known = findAgent(team, input.agent_id);
    const agent_id = known?.id ?? input.agent_id;
    if (known?.team || isStandIn(known))
      fail('bad_input', `"${agent_id}" stands for another team or its agent, and cannot be invited.`);
    if (known?.acp) fail('bad_input', `"${agent_id}" is an outside coding agent, and cannot be invited.`);
    const bound = records.listener(path);
    const fixed = bound?.registry && ![EVERYWHERE, '::'].includes(bound.host) ? bound.host : undefined;
    const address = input.address ?? fixed ?? ownAddresses()[0] ?? '';
    const listener = await listenerFor(parts, path, address, { ...input, agent_id });
    await editTeam(teams, path, (now) =>
      findAgent(now, agent_id)
        ? withChange(now, agent_id, { remote: true })
        : withNewcomer(now, { id: agent_id, name: input.name }),
    );

    const { publicKey: public_key, secretKey: secret_key } = curveKeyPair();
    const issued_at = Date.now();
    const expires_at = issued_at + Math.round(input.hours * 3_600_000);
    const pass_hash = sha256(passOf(secret_key));
    // Read again, since another agent may have enrolled meanwhile.
    records.save({ ...listener, keys: records.listener(path)?.keys ?? [] });
    records.setKey(path, agent_id, { agent_id, public_key, pass_hash, issued_at, expires_at });
    network.of(path).listening?.reload();
    await parts.openTeam.refresh(path);
    const { port } = listener;
    const server_key = identityOf(home).server.publicKey;
    const invitation = { host: address, port, server_key, secret_key, agent_id, team: team.name, expires_at };
    return {
      agent_id,
      invitation: encodeInvitation(invitation),
      address: formatAddress(address, port),
      expires_at,
    };
  },

  'network.revoke'({ records, network, notices }, { team_path, agent_id }) {
    const path = realPath(team_path);
    const keys = records.listener(path)?.keys ?? [];
    const key = keys.find((one) => one.agent_id.toLowerCase() === agent_id.toLowerCase());
    if (!key) {
      const holders = keys.map((one) => one.agent_id).join(', ');
      fail('not_found', `"${agent_id}" has no key${holders && `. These have one: ${holders}`}.`);
    }
    records.setKey(path, key.agent_id);
    network.of(path).listening?.reload();
    notices.post({ type: 'network', team_path: path });
    return null;
  },
};
