// The official TypeScript client, on the built server.
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished } from 'vitest';
import type { CliDriver } from '../cli-driver';
import { CLI } from '../paths';

type Transport = StdioClientTransport | StreamableHTTPClientTransport;

/** `auto` takes the 2026 protocol, and `legacy` that of 2025. */
export async function connect(transport: Transport, mode: 'auto' | 'legacy' = 'legacy') {
  const client = new Client({ name: 'Test assistant', version: '1' }, { versionNegotiation: { mode } });
  await client.connect(transport);
  onTestFinished(() => client.close());

  async function use(name: string, args: Record<string, unknown> = {}, options?: object) {
    const { content, isError } = await client.callTool({ name, arguments: args }, options);
    expect(isError, JSON.stringify(content)).toBeFalsy();
    expect(content).toHaveLength(1);
    return JSON.parse((content[0] as { text: string }).text);
  }

  /** Waits for the first event after the cursor that has these fields. */
  async function until(after_cursor: number, fields: Record<string, unknown>) {
    for (;;) {
      const { event } = await use('events_wait', { after_cursor });
      if (!event) continue;
      if (Object.entries(fields).every(([key, value]) => event[key] === value)) return event;
      after_cursor = event.cursor;
    }
  }
  const endOf = ({ cursor }: { cursor: number }) => until(cursor, { role: 'assistant' });
  return { client, use, until, endOf };
}

export async function overStdio({ home, folder }: CliDriver, ...options: string[]) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [CLI, 'mcp', 'serve', ...options],
    cwd: folder,
    env: { MUSTER_HOME: home },
  });
  return { ...(await connect(transport)), pid: transport.pid! };
}

export async function serveHttp(cli: CliDriver, ...options: string[]) {
  const server = cli.start('mcp', 'serve', '--port', '0', ...options);
  const url = await server.shows('stdout', /(http:\S+)\n/);
  const token = (await cli.muster('mcp', 'token')).stdout.trim();
  const open = (mode?: 'auto' | 'legacy', bearer = token) => {
    const requestInit = { headers: { Authorization: `Bearer ${bearer}` } };
    return connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }), mode);
  };
  return { ...server, url, token, open };
}
