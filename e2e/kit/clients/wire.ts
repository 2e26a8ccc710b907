// A remote agent's side of the wire, played by the test.
import { once } from 'node:events';
import { type AddressInfo, type Socket, connect, createServer } from 'node:net';
import { expect, onTestFinished } from 'vitest';
import { Dealer, curveKeyPair } from 'zeromq';
import type { WireAddress } from '../../../src-main/bus/remote/client';
import { decodeInvitation, keyPairOf, passOf } from '../../../src-main/bus/remote/keys';
import type { TeamDriver } from '../engine-driver';
import { freePorts } from '../servers/loopback';

/** Invites an agent to the team, which then listens on loopback. */
export async function invite(team: TeamDriver, agent_id: string, more = {}) {
  const known = await team.api.call('network.status', { team_path: team.path });
  const port = known?.port ?? (await freePorts(1))[0];
  await team.api.call('team.activate', { path: team.path });
  const input = { team_path: team.path, agent_id, address: '127.0.0.1', port, ...more };
  const { invitation: text } = await team.api.call('network.invite', input);
  await team.api.call('network.status', { team_path: team.path });
  const { host, server_key, secret_key } = decodeInvitation(text);
  return { text, port, dial: { host, port, serverKey: server_key, keys: keyPairOf(secret_key) } };
}

export const statusOf = async (team: TeamDriver, id: string) =>
  (await team.registry()).find(({ agent_id }) => agent_id === id)?.status;

/** A peer that sends whatever it is told to, with no help from the product's client. */
export function rawPeer({ host, port, serverKey, keys }: WireAddress, pass = passOf(keys.secretKey)) {
  const socket = new Dealer({
    routingId: `${pass}:${Math.random().toString(36).slice(2)}`,
    linger: 0,
    curveServerKey: serverKey,
    curvePublicKey: keys.publicKey,
    curveSecretKey: keys.secretKey,
  });
  onTestFinished(() => socket.close());
  const events: string[] = [];
  for (const name of ['handshake', 'handshake:error:auth', 'disconnect'] as const)
    socket.events.on(name, () => events.push(name));
  socket.connect(`tcp://${host}:${port}`);
  const packets: any[] = [];
  void (async () => {
    for await (const [bytes] of socket) packets.push(JSON.parse(String(bytes)));
  })();
  let seq = 0;
  const send = (packet: unknown) => socket.send(typeof packet === 'string' ? packet : JSON.stringify(packet));
  /** Waits for a packet that passes the test, and takes it. */
  const next = async (test: (packet: any) => boolean) => {
    await expect.poll(() => packets.some(test)).toBe(true);
    return packets.splice(packets.findIndex(test), 1)[0];
  };
  const answer = () => next(({ type }) => type === 'welcome' || type === 'end');
  return {
    socket,
    events,
    packets,
    send,
    next,
    answer,
    hello: (hello: object, version = 1) => send({ type: 'hello', version, hello }).then(answer),
    frame: (frame: unknown) => send({ type: 'data', seq: ++seq, frame }),
  };
}

/** Swaps an invitation for a new key, and gives the way to dial with that. */
export async function enrol(dial: WireAddress): Promise<WireAddress> {
  const keys = curveKeyPair();
  const hello = { role: 'enrol', public_key: keys.publicKey, pass: passOf(keys.secretKey) };
  expect(await rawPeer(dial).hello(hello)).toMatchObject({ type: 'welcome' });
  return { ...dial, keys };
}

/** Stands between an agent and its team's port. While it is cut, what it is given is lost. */
export async function startRelay(port: number) {
  const sockets = new Set<Socket>();
  const relay = { isCut: false, lost: 0, seen: [] as Buffer[] };
  const server = createServer((near) => {
    const far = connect(port, '127.0.0.1');
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on('data', (bytes) =>
        relay.isCut ? (relay.lost += bytes.length) : (relay.seen.push(bytes), to.write(bytes)),
      );
      from.on('error', () => undefined).on('close', () => to.destroy());
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const heal = () => {
    for (const socket of sockets) socket.destroy();
    relay.isCut = false;
  };
  onTestFinished(() => void (heal(), server.close()));
  return Object.assign(relay, { heal, address: `127.0.0.1:${(server.address() as AddressInfo).port}` });
}
