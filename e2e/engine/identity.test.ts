import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startTeam } from '../kit/engine-driver';
import { tempFolder } from '../kit/temporary';

/** An agent written against the bare frames, which knows only the seven performatives, and tries to cheat. */
const PEER = `
const { Dealer } = require(${JSON.stringify(createRequire(import.meta.url).resolve('zeromq'))});
process.on('disconnect', () => process.exit());
process.once('message', async ({ endpoint, key, agent_id }) => {
  const socket = new Dealer({ routingId: key, linger: 0, sendTimeout: 0 });
  socket.connect(endpoint);
  const send = (frame) => socket.send(typeof frame === 'string' ? frame : JSON.stringify(frame));
  const waiting = [];
  async function serve({ run_id, message: request }) {
    const call = (name, input, task_id = request.message_id) =>
      new Promise((resolve) => send({ type: 'call', id: waiting.push(resolve) - 1, run_id, task_id, name, input }));
    const message = (more) => ({ ...request, message_id: String(Math.random()), sender_id: agent_id, ...more });
    const reply = (result, more) =>
      ({ message: message({ performative: 'INFORM', receiver_id: request.sender_id, in_reply_to: request.message_id, content: { result }, ...more }) });
    if (agent_id !== 'lead') {
      const stolen = await call('reply', reply('stolen', { sender_id: 'lead', receiver_id: 'user', in_reply_to: request.parent }), request.parent);
      return call('reply', reply('Tea, ' + stolen.problem.code, { x_custom: 7 }));
    }
    await send('{ not json');
    const forged = await call('send', { step_id: 's', message: message({ sender_id: 'user', receiver_id: 'worker' }) });
    const ballot = message({ performative: 'CFP', receiver_id: 'worker', parent: request.message_id });
    const asked = await call('send', { step_id: 's', message: ballot, wait: true });
    const again = await call('send', { step_id: 's', message: ballot, wait: true });
    const rules = { question: '?', options: ['Tea', 'Coffee'], quorum: 1, deadline_seconds: 9, on_tie: 'no_decision', on_silence: 'abstain' };
    const tally = await call('close_vote', { step_id: 's', rules, request_ids: [ballot.message_id] });
    await call('reply', reply([forged.problem.code, asked.value.reply.content.result, again.value.reply.x_custom, tally.value.winner]));
  }
  for await (const [bytes] of socket) {
    const frame = JSON.parse(bytes);
    const register = (id) => send({ type: 'register', revision: frame.revision, agent_id: id, address: id, capabilities: [] });
    if (frame.type === 'configure') await register(agent_id).then(() => register('somebody else'));
    if (frame.type === 'result') waiting[frame.id](frame.result);
    if (frame.type === 'task') serve(frame);
  }
});`;

test('an admitted process speaks only under its own id and for its own tasks, and its repeats are dropped', async () => {
  const buildFolder = tempFolder();
  writeFileSync(join(buildFolder, 'agent.js'), PEER);
  const sketch = { agents: [{ id: 'lead', abilities: ['vote'] }, 'worker'], edges: ['lead>worker'] };
  const team = await startTeam(sketch, () => undefined, { engine: { buildFolder } });
  await team.api.call('team.activate', { path: team.path });
  const run = await team.run();

  expect(JSON.parse(run.answer!)).toEqual(['not_permitted', 'Tea, cancelled', 7, 'Tea']);
  expect(run.talk).toEqual([
    'user DELEGATE_TASK lead',
    'lead CFP worker',
    'worker INFORM lead',
    'lead INFORM user',
  ]);
  expect((await team.registry()).map(({ address }) => address)).toEqual(['lead', 'worker']);
  const log = await team.api.call('agent.log', { team_path: team.path, agent_id: 'lead' });
  expect(log.map(({ text }) => text).join('\n')).toMatch(
    /tried to register as "somebody else"[^]*A frame was refused/,
  );
});
