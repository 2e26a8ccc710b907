// A coding agent that speaks the Agent Client Protocol, and plays the turns in FOLDER/turns.json. See ../acp-driver.ts.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';

const [folder, ...flags] = process.argv.slice(2);
const log = (entry) =>
  appendFileSync(join(folder, 'log.jsonl'), `${JSON.stringify({ pid: process.pid, ...entry })}\n`);
const cancels = new EventTarget();
const OPTIONS = ['allow_always', 'allow_once', 'reject_once'].map((kind) => ({
  kind,
  name: kind,
  optionId: kind,
}));
let cwd;

/** The first turn that fits the prompt and has not been played, by this process or another. */
function turnFor(text) {
  const turns = JSON.parse(readFileSync(join(folder, 'turns.json'), 'utf8'));
  const at = turns.findIndex(
    ([when], index) => text.includes(when) && !existsSync(join(folder, `played-${index}`)),
  );
  if (at < 0) throw new Error(`No turn fits: ${text}`);
  writeFileSync(join(folder, `played-${at}`), '');
  return turns[at].slice(1);
}

function textAt(path) {
  try {
    return readFileSync(join(cwd, path), 'utf8');
  } catch {
    return null;
  }
}

async function play(action, client, sessionId) {
  const update = (sessionUpdate, rest) =>
    client.notify('session/update', { sessionId, update: { sessionUpdate, ...rest } });
  const say = (text) => update('agent_message_chunk', { content: { type: 'text', text } });
  async function tool(call, work) {
    const toolCall = { toolCallId: randomUUID(), ...call };
    const end = (status, rawOutput) =>
      update('tool_call_update', { toolCallId: toolCall.toolCallId, status, rawOutput });
    await update('tool_call', { ...toolCall, status: 'pending' });
    if (action.ask) {
      const { outcome } = await client.request('session/request_permission', {
        sessionId,
        toolCall,
        options: OPTIONS,
      });
      log({ chose: outcome.optionId ?? outcome.outcome });
      if (outcome.optionId !== 'allow_once') return end('failed');
    }
    try {
      return await end('completed', work());
    } catch (error) {
      return end('failed', error.code);
    }
  }

  if (typeof action === 'string') return say(action);
  if (action.plan)
    return update('plan', {
      entries: action.plan.map((content) => ({ content, priority: 'high', status: 'pending' })),
    });
  if (action.read) return say(`${action.read}=${textAt(action.read) ?? ''};`);
  if (action.env) return say(`${action.env}=${process.env[action.env] ?? ''};`);
  if (action.remove) return rmSync(join(cwd, action.remove));
  if (action.run)
    return tool({ kind: 'execute', title: action.run, rawInput: { command: action.run } }, () => 'ran');
  if (action.write) {
    const path = join(cwd, action.write);
    const content = [{ type: 'diff', path, oldText: textAt(action.write), newText: action.text }];
    return tool({ kind: 'edit', title: 'Write', content }, () => writeFileSync(path, action.text));
  }
  if (action.crash) {
    console.error(action.crash);
    process.exit(3);
  }
  log({ waiting: action.wait });
  await (action.wait === 'for_cancel' ? once(cancels, 'cancel') : new Promise(() => {}));
  return 'cancelled';
}

acp
  .agent({ name: 'scripted' })
  .onRequest('initialize', () => ({
    protocolVersion: acp.PROTOCOL_VERSION,
    agentCapabilities: { loadSession: flags.includes('--loads') },
    authMethods: [{ id: 'web', name: 'Sign in on the web' }],
  }))
  .onRequest('session/new', ({ params }) => {
    if (flags.includes('--wants-login')) throw acp.RequestError.authRequired();
    ({ cwd } = params);
    return { sessionId: randomUUID() };
  })
  .onRequest('session/load', async ({ params, client }) => {
    ({ cwd } = params);
    await play('Said long ago.', client, params.sessionId);
    return {};
  })
  .onRequest('session/prompt', async ({ params: { sessionId, prompt }, client }) => {
    log({ session: sessionId, prompt: prompt[0].text, cwd });
    for (const action of turnFor(prompt[0].text))
      if ((await play(action, client, sessionId)) === 'cancelled') return { stopReason: 'cancelled' };
    return { stopReason: 'end_turn' };
  })
  .onNotification('session/cancel', () => {
    log({ cancelled: true });
    cancels.dispatchEvent(new Event('cancel'));
  })
  .connect(acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
