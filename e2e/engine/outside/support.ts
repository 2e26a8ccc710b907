import { once } from 'node:events';
import { type IncomingMessage, type ServerResponse, createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished, vi } from 'vitest';
import { type TeamSketch, type bench, teamFrom } from '../../support/engine-bench';
import type { Script, ToolCall } from '../../support/scripted-model';

type Host = Awaited<ReturnType<typeof bench>>;

/** Another team of the same user, on the same model. */
export async function addTeam(host: Host, file: string, sketch: TeamSketch, trust = true) {
  const model = { name: 'scripted', base_url: host.model.url, concurrency: 16 };
  host.write(file, JSON.stringify(teamFrom({ model, ...sketch })));
  return (await host.api.call('team.open', { path: join(dirname(host.path), file), trust })).path;
}

/** A lead that makes these calls, a round at a time, and answers with their results as JSON. */
export const calling =
  (...rounds: ToolCall[][]): Script =>
  ({ results }) => {
    let made = 0;
    return (
      rounds.find((round) => (made += round.length) > results.length) ?? `[${results.map(asJson).join()}]`
    );
  };

const asJson = (result: string) => (result.startsWith('{') ? result : JSON.stringify({ response: result }));

export function setEnv(name: string, value: string) {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

export interface Seen {
  request: IncomingMessage;
  body: string;
}

/** An HTTP server on loopback that keeps what it is sent. */
export async function serve(handle: (seen: Seen, response: ServerResponse) => unknown) {
  const seen: Seen[] = [];
  const server = createServer(async (request, response) => {
    const one = { request, body: await text(request) };
    seen.push(one);
    await handle(one, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, seen };
}

export const message = (words: string, more = {}) => ({
  message: { messageId: crypto.randomUUID(), role: 'ROLE_USER', parts: [{ text: words }], ...more },
});

export const rpcBody = (method: string, params: unknown) =>
  JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });

export function post(url: string, credential: string | undefined, body: string, headers = {}) {
  const authorization = credential && { authorization: `Bearer ${credential}` };
  return fetch(url, {
    method: 'POST',
    body,
    headers: { 'content-type': 'application/json', 'a2a-version': '1.0', ...authorization, ...headers },
  });
}

/** Calls an agent over JSON-RPC, as any A2A client would. */
export const caller =
  (base: string, key: string) =>
  async (method: string, params: unknown): Promise<{ result?: any; error?: any }> =>
    (await post(`${base}/rpc`, key, rpcBody(method, params))).json() as any;
