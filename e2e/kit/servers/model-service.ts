// A loopback server for tests of one provider's protocol, and a call to it through the real provider.
import type { IncomingHttpHeaders } from 'node:http';
import { json } from 'node:stream/consumers';
import { message } from '../../../src-main/domain/parts';
import { type ChatRequest, providerFor } from '../../../src-main/models/provider';
import { resolveModel } from '../../../src-main/models/settings';
import type { ChatMessage, ModelCapabilities, ModelReply } from '../../../src-main/protocol/team/model';
import type { ModelSettings } from '../../../src-main/protocol/team/team';
import { serveOnLoopback } from '../temporary';

export interface Received {
  path: string;
  headers: IncomingHttpHeaders;
  /** Absent for a lookup. */
  body?: any;
}

/** A list is sent as server-sent events, a text as it is, and anything else as JSON. Nothing is a 404. */
type Answer = object[] | string | { status?: number; headers?: object; json: unknown } | undefined;

export const refusal = (status: number, text: string, more = {}) => ({
  status,
  json: { error: { message: text, ...more } },
});

export async function modelService(settings: ModelSettings, answer: (received: Received) => Answer) {
  const received: Received[] = [];
  const base_url = await serveOnLoopback(async (request, response) => {
    const body = request.method === 'POST' ? await json(request) : undefined;
    const one = { path: request.url!, headers: request.headers, body };
    received.push(one);
    const given = answer(one) ?? { status: 404, json: 'Not found' };
    if (typeof given === 'string') return void response.end(given);
    if (Array.isArray(given)) {
      response.setHeader('content-type', 'text/event-stream');
      return void response.end(given.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
    }
    response.writeHead(given.status ?? 200, { 'content-type': 'application/json', ...given.headers });
    response.end(JSON.stringify(given.json));
  });
  const own = { name: 'm', ...settings, base_url: base_url + (settings.base_url ?? '') };
  const model = resolveModel(own);
  const provider = await providerFor(model);
  const request = async (more: Partial<ChatRequest> = {}): Promise<ChatRequest> => ({
    capabilities: more.capabilities ?? (await provider.describe()),
    messages: [message('user', 'Hi')],
    signal: new AbortController().signal,
    onText() {},
    ...more,
  });
  return {
    settings: own,
    model,
    provider,
    received,
    request,
    chat: async (more?: Partial<ChatRequest>) => provider.chat(await request(more)),
    /** The body of the latest request. */
    sent: () => received.at(-1)!.body,
  };
}

export const IMAGE = { type: 'image' as const, media_type: 'image/png', data: 'iVBORw0KGgo=' };
export const TOOL = { name: 'files.read/one', description: 'Reads.', parameters: { type: 'object' } };

/** A second round: the reply as the journal would give it back, a result for each call, and an image. */
export function nextRound(reply: ModelReply): ChatMessage[] {
  const { parts } = JSON.parse(JSON.stringify(reply)) as ModelReply;
  const results = parts.flatMap((part) =>
    part.type === 'call'
      ? [{ type: 'result' as const, call_id: part.id, name: part.name, text: 'Inside' }]
      : [],
  );
  return [
    message('system', 'Be brief.'),
    message('user', 'Hi'),
    { role: 'assistant', parts },
    { role: 'tool', parts: [...results, IMAGE] },
  ];
}

/** A record for a test that calls a provider without asking it about the model first. */
export const capabilitiesOf = (name: string, more: Partial<ModelCapabilities> = {}): ModelCapabilities => ({
  name,
  tools: true,
  toolMode: 'native',
  small: false,
  schemas: true,
  vision: false,
  thinks: false,
  thinking: 'default',
  hosted: false,
  contextTokens: 4096,
  replyTokens: 1024,
  pageChars: 3000,
  ...more,
});
