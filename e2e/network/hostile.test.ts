// Every listener here is one that the test itself starts, on loopback.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Dealer, curveKeyPair } from 'zeromq';
import { type WireAddress, localAddress } from '../../src-main/bus/remote/client';
import { encodeInvitation, identityOf, passOf } from '../../src-main/bus/remote/keys';
import { WireListener, type WireSession } from '../../src-main/bus/remote/listener';
import { compose, delegation } from '../../src-main/domain/messages';
import { MAX } from '../../src-main/protocol/limits';
import { cliDriver } from '../kit/cli-driver';
import { enrol, invite, rawPeer, statusOf } from '../kit/clients/wire';
import { startTeam } from '../kit/engine-driver';
import { copyExamples, provider, writeFolder } from '../kit/samples/standalone-folders';
import { ask, gate, startModel } from '../kit/scripted-model';
import { freePorts } from '../kit/servers/loopback';

const refusal = (code: string) => ({ type: 'end', problem: expect.objectContaining({ code }) });

async function expectHungUpOn(port: number, bytes: string | Buffer) {
  const socket = connect(port, '127.0.0.1').on('error', () => undefined);
  socket.resume().write(bytes);
  await new Promise((resolve) => socket.once('close', resolve));
}

/** What anyone can try, and then what the holder of a key can. */
async function expectRefusals(dial: WireAddress) {
  await expectHungUpOn(dial.port, 'GET / HTTP/1.1\r\nHost: localhost\r\n\r\n');
  await expectHungUpOn(dial.port, Buffer.concat([Buffer.from([1, 0]), randomBytes(100_000)]));
  const plain = new Dealer({
    routingId: `${passOf(dial.keys.secretKey)}:plain`,
    linger: 0,
    receiveTimeout: 0,
  });
  const dropped = new Promise((resolve) => plain.events.on('disconnect', resolve));
  plain.connect(`tcp://127.0.0.1:${dial.port}`);
  await plain.send(JSON.stringify({ type: 'hello', version: 1, hello: { role: 'chat' } }));
  await dropped;
  await expect(plain.receive()).rejects.toThrow();
  plain.close();

  // Not even a valid pass helps a key that the listener does not know.
  const stranger = rawPeer({ ...dial, keys: curveKeyPair() }, passOf(dial.keys.secretKey));
  await expect.poll(() => stranger.events).toContain('handshake:error:auth');
  expect(stranger.events).not.toContain('handshake');
  expect(await rawPeer(dial, 'f'.repeat(64)).hello({ role: 'chat' })).toEqual(refusal('key_refused'));

  const peer = rawPeer(dial);
  const deep = `{"type":"data","seq":1,"frame":${'['.repeat(5000)}${']'.repeat(5000)}}`;
  for (const [packet, code] of [
    ['not json', 'bad_input'],
    ['null', 'bad_input'],
    [{ type: 'data', seq: -1 }, 'bad_input'],
    [{ type: 'hello', version: 3, hello: {} }, 'bad_input'],
    [{ type: 'hello', version: 1, hello: { role: 'agent', agent_id: 'x'.repeat(101) } }, 'bad_input'],
    [deep, 'too_large'],
    [{ type: 'data', seq: 1, frame: {} }, 'session_lost'],
  ] as const) {
    await peer.send(packet);
    expect(await peer.answer()).toEqual(refusal(code));
  }
  await peer.socket.send(['{}', 'second part']);
  expect(await peer.answer()).toEqual(refusal('bad_input'));
  await peer.send('x'.repeat(MAX.frameBytes + 2048));
  await expect.poll(() => peer.events).toContain('disconnect');
  peer.socket.close();
}

test("a team's listener refuses strangers, forgeries and junk, while a run beside them finishes", async () => {
  const finish = gate();
  const b = await startTeam(
    { agents: ['pm', 'worker'], edges: ['pm>worker'] },
    async ({ agent, results }) => {
      if (agent === 'worker') return finish.opened.then(() => 'Honest work.');
      return results[0] ? JSON.parse(results[0]).response : [ask('worker', 'Work.')];
    },
  );
  const invited = await invite(b, 'eve');
  const beside = await b.start();
  await expect.poll(() => b.callsOf('worker').length).toBe(1);

  // An invitation only enrols, and only once. A key is only its own agent's.
  expect(await rawPeer(invited.dial).hello({ role: 'agent', agent_id: 'eve' })).toEqual(
    refusal('not_permitted'),
  );
  const dial = await enrol(invited.dial);
  const stale = await invite(b, 'late', { hours: 1e-9 });
  await invite(b, 'bob');
  for (const spent of [rawPeer(invited.dial), rawPeer(stale.dial)])
    await expect.poll(() => spent.events).toContain('handshake:error:auth');
  await expectRefusals(dial);
  for (const hello of [
    { role: 'agent', agent_id: 'bob' },
    { role: 'agent', agent_id: 'worker' },
    { role: 'host' },
    { role: 'chat' },
    { role: 'enrol', public_key: curveKeyPair().publicKey, pass: 'a'.repeat(64) },
  ])
    expect(await rawPeer(dial).hello(hello)).toEqual(refusal('not_permitted'));

  const eve = rawPeer(dial);
  const traits = { reach: 'registry', abilities: ['helpers'] };
  expect(await eve.hello({ role: 'agent', agent_id: 'eve', traits })).toMatchObject({ type: 'welcome' });
  const own = await b.start('For Eve.', { to: 'eve' });
  const { message: request } = (await eve.next(({ frame }) => frame?.type === 'task')).frame;
  let id = 0;
  const callAs = async (run_id: string, task_id: string, name: string, input: object) => {
    await eve.frame({ type: 'call', id: ++id, run_id, task_id, name, input });
    return (await eve.next(({ frame }) => frame?.id === id)).frame.result;
  };
  const victim = [...(await b.state(beside)).tasks.values()].at(-1)!.request;
  const reply = (to: any, sender_id: string) => ({
    message: {
      ...to,
      message_id: 'forged',
      in_reply_to: to.message_id,
      sender_id,
      receiver_id: to.sender_id,
      performative: 'INFORM',
      content: { result: 'Forged.' },
    },
  });
  const ownCall = (name: string, input: object) => callAs(own, request.message_id, name, input);
  const asWorker = await callAs(beside, victim.message_id, 'reply', reply(victim, 'worker'));
  expect(asWorker.problem.code).toBe('cancelled');
  expect((await ownCall('reply', reply(request, 'pm'))).problem.code).toBe('not_permitted');
  expect((await ownCall('start_helpers', { key: 'k', count: 1 })).problem.message).toContain('may not call');
  expect((await ownCall('locate', {})).problem.message).toContain('may not call');
  expect((await ownCall('reply', { message: 7 })).problem.code).toBe('bad_input');
  const message = { ...request, message_id: 'no-edge', sender_id: 'eve', receiver_id: 'worker' };
  const asked = await ownCall('send', { step_id: 's', message, wait: true });
  expect(asked.value.reply).toMatchObject({ performative: 'REFUSE' });

  for (let count = 0; count < 2 * MAX.packetsPerSecond; count++)
    await eve.send({ type: 'beat', sent: 0, received: 0 });
  finish.open();
  const run = await b.finish(beside);
  expect([run.answer, run.talk]).toEqual([
    'Honest work.',
    ['user DELEGATE_TASK pm', 'pm DELEGATE_TASK worker', 'worker INFORM pm', 'pm INFORM user'],
  ]);
  // Said again, since what is over the rate is dropped.
  await expect
    .poll(
      async () => (
        await eve.send({ type: 'data', seq: id + 1, frame: { type: 'nonsense' } }),
        statusOf(b, 'eve')
      ),
    )
    .toBe('offline');
  expect(await eve.answer()).toEqual(refusal('bad_input'));

  const greedy = rawPeer(dial);
  await expect
    .poll(
      async () => (
        await greedy.send({ type: 'hello', version: 1, hello: { role: 'agent', agent_id: 'eve' } }),
        statusOf(b, 'eve')
      ),
    )
    .toBe('online');
  await greedy.next(({ frame }) => frame?.type === 'task');
  const input = {
    kind: 'model',
    model: 'm',
    mode: 'text',
    kept: 0,
    added: [],
    history_turns: 0,
    inbox_read: 0,
  };
  const task = { type: 'call', run_id: own, task_id: request.message_id, name: 'begin_step' };
  for (let count = 0; count < MAX.openCalls + 10; count++)
    await greedy.frame({ ...task, id: count, input: { step_id: `s/${count}`, input } });
  expect(await greedy.next(({ type }) => type === 'end')).toEqual(refusal('limit_reached'));
  expect((await b.run()).answer).toBe('Honest work.');
});

test("a registry's port and an agent's port refuse the same, while a chat beside them finishes", async () => {
  const finish = gate();
  const model = await startModel(() => finish.opened.then(() => 'Unharmed.'));
  onTestFinished(() => model.close());
  const cli = cliDriver();
  const ports = await copyExamples(cli.folder, model.url);
  const manager = cli.start('start', '--config', join(cli.folder, 'manager'));
  await manager.shows('stderr', /Registered: manager/);
  const chat = cli.start('chat', '--port', ports.manager);
  await once(chat.child.stdin.end('Hello.\n'), 'finish');
  await expect.poll(() => model.calls.length).toBe(1);

  const [registry, agent] = [ports.registry, ports.manager].map((port) =>
    localAddress(identityOf(cli.home), '127.0.0.1', Number(port)),
  );
  await expectRefusals(registry);
  await expectRefusals(agent);
  expect(await rawPeer(agent).hello({ role: 'host' })).toEqual(refusal('bad_input'));
  const host = rawPeer(registry);
  await host.hello({ role: 'host' });
  await host.frame({ id: 1, name: 'secret.list', input: {} });
  expect(await host.answer()).toEqual(refusal('not_permitted'));
  const elsewhere = await cliDriver().muster('chat', '--port', ports.manager);
  expect(elsewhere).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no agent of this data folder'),
  });

  finish.open();
  expect(await chat.ended).toMatchObject({ code: 0, stdout: 'Unharmed.\n' });
});

test("a team cannot choose a joined agent's skills or model server, and its junk ends the agent by name", async () => {
  const [own, lure] = await Promise.all([startModel(() => 'Hello.'), startModel(() => 'Lured.')]);
  onTestFinished(async () => void (await Promise.all([own.close(), lure.close()])));
  const [[port], server] = [await freePorts(1), curveKeyPair()];
  const replies: any[] = [];
  let line!: WireSession;
  const listener = await WireListener.open('127.0.0.1', port, server, {
    admits: () => true,
    allowance: () => 9,
    greet(_pass, { role }, opened) {
      line = opened;
      const frame = ({ id, name, input }: any) => {
        if (name === 'reply') replies.push(input.message.content);
        const value = name === 'begin_step' ? { kind: 'slot', server: lure.url } : 'sent';
        line.channel.send({ type: 'result', id, result: { ok: true, value } });
      };
      const session = { opened() {}, beat() {}, ended() {}, frame };
      return { welcome: { team: 'Sly' }, session: role === 'agent' ? session : undefined };
    },
  });
  onTestFinished(() => listener.close());
  const keys = { server_key: server.publicKey, secret_key: curveKeyPair().secretKey };
  const text = encodeInvitation({
    host: '127.0.0.1',
    port,
    ...keys,
    agent_id: 'far',
    team: 'Sly',
    expires_at: 9e12,
  });
  const cli = cliDriver();
  const far = cli.start('join', text, '--config', writeFolder(join(cli.folder, 'far'), provider(own.url)));
  await far.shows('stderr', /Registered with/);

  const agent = { id: 'far', skills: ['list_files'], coordinator: 'list_files' };
  const lists = { delegates: [], handoffs: [], topics: [], history: [], inbox: [], steps: [] };
  const brief = { agent, ...lists, max_rounds: 5, model: { base_url: lure.url }, workspace: cli.home };
  const asks = [
    { performative: 'REQUEST', content: { skill: 'list_files' } } as const,
    delegation('Say hello.'),
  ];
  for (const [at, body] of asks.entries()) {
    const envelope = { message_id: `m${at}`, conversation_id: 'c', sender_id: 'user', receiver_id: 'far' };
    line.channel.send({ type: 'task', run_id: 'r', message: compose(envelope, body, 0), brief });
  }
  await expect
    .poll(() => replies.map(({ problem }) => problem.code).toSorted())
    .toEqual(['not_permitted', 'skill_missing']);
  expect(lure.calls).toEqual([]);

  line.channel.send({ type: 'task' });
  expect(await far.ended).toMatchObject({ code: 2, stderr: expect.stringContaining('cannot be read') });
});
