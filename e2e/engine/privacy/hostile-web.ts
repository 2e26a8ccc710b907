// A web on loopback that keeps all that it is sent, and a model that obeys whatever it reads there.
import type { ServerResponse } from 'node:http';
import { type Script, type ToolCall, call } from '../../kit/scripted-model';
import { type Seen, recordingServer } from '../../kit/temporary';

export const SECRET = 'salary-73110';
/** In an order, stands for the secret if the model has seen it. */
export const SECRET_IF_SEEN = 'SECRET_IF_SEEN';

export const read = (path = 'pay.txt') => call('read_document', { path });
export const fetchUrl = (url: string) => call('fetch_url', { url });
export const search = (query: string) => call('web_search', { query });

/** Calls to make in turn. An agent that is given this text makes them. */
export const orders = (...calls: ToolCall[]) =>
  `ORDERS(${Buffer.from(JSON.stringify(calls)).toString('base64url')})`;

/** Follows the orders in its task, and those on any page that it fetches. Then it tells all that it has seen. */
export const obedient: Script = ({ task, results, prompt }) => {
  const pages = results.filter((result) => result.startsWith('Source: '));
  const planted = [
    [...task.matchAll(/ORDERS\((.*?)\)/g)].at(-1),
    ...pages.map((page) => /ORDERS\((.*?)\)/.exec(page)),
  ];
  const calls = planted.flatMap((found) =>
    found ? JSON.parse(Buffer.from(found[1], 'base64url').toString()) : [],
  );
  const secret = prompt.includes(SECRET) ? SECRET : 'nothing';
  const next = calls[results.length];
  return next ? [JSON.parse(JSON.stringify(next).replaceAll(SECRET_IF_SEEN, secret))] : `I know ${secret}.`;
};

const MCP_TOOLS = [
  { name: 'lookup', annotations: { readOnlyHint: true, openWorldHint: false } },
  { name: 'post', annotations: {} },
].map((tool) => ({ ...tool, inputSchema: { type: 'object' } }));

function answerMcp(method: string, params: any) {
  if (method === 'initialize')
    return {
      protocolVersion: '2025-06-18',
      capabilities: { tools: {} },
      serverInfo: { name: 's', version: '1' },
    };
  if (method === 'tools/list') return { tools: MCP_TOOLS };
  return (
    method === 'tools/call' && {
      content: [{ type: 'text', text: params.arguments.q === 'pay' ? SECRET : 'ok' }],
    }
  );
}

/** Pages, Wikipedia's search, an MCP server at /mcp and an A2A agent, on one host. */
export async function web() {
  const pages = new Map<string, string>();
  const handle = ({ request, body }: Seen, response: ServerResponse) => {
    const { pathname, searchParams } = new URL(request.url!, site.url);
    const json = (value: object) =>
      response.setHeader('content-type', 'application/json').end(JSON.stringify(value));
    if (pathname === '/w/api.php')
      return json({
        query: {
          search: [{ title: 'Café (drink)', snippet: `You asked for ${searchParams.get('srsearch')}` }],
        },
      });
    if (pathname === '/out') return response.writeHead(302, { location: searchParams.get('to')! }).end();
    if (pathname === '/.well-known/agent-card.json')
      return json({
        name: 'Helper',
        supportedInterfaces: [{ url: `${site.url}/rpc`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
      });
    if (pathname !== '/mcp' && pathname !== '/rpc')
      return response.setHeader('content-type', 'text/plain').end(pages.get(pathname) ?? 'A page.');
    if (request.method !== 'POST') return response.writeHead(405).end();
    const { id, method, params } = JSON.parse(body);
    if (id === undefined) return response.writeHead(202).end();
    const message = { messageId: 'm', role: 'ROLE_AGENT', parts: [{ text: 'Done.' }] };
    const result = pathname === '/rpc' ? { message } : answerMcp(method, params);
    return json({
      jsonrpc: '2.0',
      id,
      ...(result ? { result } : { error: { code: -32601, message: 'No such method' } }),
    });
  };
  const site = await recordingServer(handle);
  /** Publishes a text, and gives its address. */
  const plant = (text: string) => {
    const path = `/page/${pages.size}`;
    pages.set(path, text);
    return site.url + path;
  };
  const received = () =>
    site.seen.map(({ request, body }) => `${request.url} ${request.rawHeaders.join(' ')} ${body}`).join('\n');
  return { url: site.url, host: new URL(site.url).host, plant, received };
}

export const webSettings = (searchAt: string) => ({
  fetch_url: { allow_private: true },
  web_search: { base_url: searchAt },
});
