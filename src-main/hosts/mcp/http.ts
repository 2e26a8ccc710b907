import { type IncomingMessage, type ServerResponse, createServer } from 'node:http';
import { localhostHostValidation, toNodeHandler } from '@modelcontextprotocol/node';
import { type McpServerFactory, createMcpHandler } from '@modelcontextprotocol/server';
import { mcpUrl } from '../../domain/mcp-setup';
import type { Api } from '../../protocol/api';
import { MAX } from '../../protocol/limits';
import { isSameSecret, listenOnLoopback } from '../loopback';

const REFUSED = -32_000;

function refuse(response: ServerResponse, status: number, message: string): void {
  response
    .writeHead(status, { 'Content-Type': 'application/json', Connection: 'close' })
    .end(JSON.stringify({ jsonrpc: '2.0', id: null, error: { code: REFUSED, message } }));
}

/** Serves Streamable HTTP on loopback. No body is read before its token has been checked. */
export async function listen(
  api: Api,
  factory: McpServerFactory,
  port: number,
): Promise<{ url: string; close(): Promise<void> }> {
  const limits = { maxRequestBodySize: MAX.mcpMessageBytes };
  const handler = createMcpHandler(factory, limits);
  const handle = toNodeHandler(handler, limits);
  const checkHost = localhostHostValidation();

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { origin, authorization = '' } = request.headers;
    if (!checkHost(request, response)) return;
    // This server has no page of its own.
    if (origin !== undefined && origin !== `http://${request.headers.host}`)
      return refuse(response, 403, 'Web pages may not use Muster.');
    if (request.url?.split('?')[0] !== '/mcp') return refuse(response, 404, 'The MCP server is at /mcp.');
    // Read for each request, so that a new token shuts out the old one at once.
    if (!isSameSecret(/^bearer +(.+)/i.exec(authorization)?.[1] ?? '', await api.call('mcp.token', {}))) {
      response.setHeader('WWW-Authenticate', 'Bearer realm="muster"');
      return refuse(
        response,
        401,
        'Send "Authorization: Bearer TOKEN". `muster mcp token` prints the token.',
      );
    }
    await handle(request, response);
  }

  await api.call('mcp.token', {});
  const server = createServer(
    (request, response) => void serve(request, response).catch(() => response.destroy()),
  );
  return {
    url: mcpUrl(await listenOnLoopback(server, port, 'Choose another with --port.')),
    async close() {
      server.close().closeAllConnections();
      await handler.close();
    },
  };
}
