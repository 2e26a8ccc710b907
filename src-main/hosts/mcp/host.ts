// The MCP server. Only `muster mcp serve` loads this folder, and with it the SDK.
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Api } from '../../protocol/api';
import { createServer } from './server';
import { LineTransport } from './stdio';
import { TeamAccess } from './team-access';

interface McpHost {
  /** Over HTTP. */
  url?: string;
  close(): void;
  /** After `close`, or once the client on stdio has gone. */
  closed: Promise<void>;
}

/** Serves on stdio, or with a port on HTTP. */
export async function startMcpHost(api: Api, onlyTeam?: string, port?: number): Promise<McpHost> {
  const access = new TeamAccess(api, onlyTeam);
  let close = (): void => {};
  const told = new Promise<void>((resolve) => (close = resolve));
  const listener: { url?: string; close(): Promise<void> } =
    port === undefined
      ? serveStdio(() => createServer(access), { transport: new LineTransport(close) })
      : await (await import('./http')).listen(api, () => createServer(access), port);
  const closed = told.then(() => {
    access.closing = true;
    return listener.close();
  });
  return { url: listener.url, close, closed };
}
