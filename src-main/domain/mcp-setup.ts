// What a coding assistant must be told in order to reach Muster's MCP server.
import type { McpLaunch } from '../protocol/commands/mcp';

export const MCP_PORT = 7337;

export const MCP_CLIENTS = {
  'claude-code': { name: 'Claude Code', file: '.mcp.json, in your project' },
  cursor: { name: 'Cursor', file: '~/.cursor/mcp.json' },
  gemini: { name: 'Gemini CLI', file: '~/.gemini/settings.json' },
} as const;
export type McpClient = keyof typeof MCP_CLIENTS;

interface McpAddress {
  port: number;
  token: string;
}

export const mcpUrl = (port: number): string => `http://127.0.0.1:${port}/mcp`;

function serverEntry(client: McpClient, way: McpLaunch | McpAddress): object {
  if ('command' in way) return way;
  const url = mcpUrl(way.port);
  const address = { 'claude-code': { type: 'http', url }, cursor: { url }, gemini: { httpUrl: url } }[client];
  return { ...address, headers: { Authorization: `Bearer ${way.token}` } };
}

/** The text of the client's configuration file. */
export function clientConfig(client: McpClient, way: McpLaunch | McpAddress): string {
  return JSON.stringify({ mcpServers: { muster: serverEntry(client, way) } }, null, 2);
}
