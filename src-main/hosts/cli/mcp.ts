import type { Command } from 'commander';
import { MCP_CLIENTS, MCP_PORT, type McpClient, clientConfig } from '../../domain/mcp-setup';
import { fail } from '../../domain/problem';
import type { Api } from '../../protocol/api';
import { type WithEngine, onceSignalled, withApi } from './host';
import { oneOf, toAnyPort } from './options';
import { print, tell } from './output';
import { openToRun } from './runs/open';

interface McpOptions {
  team?: string;
  http?: boolean;
  port?: number;
}

const CLIENTS = Object.keys(MCP_CLIENTS);

const portOf = ({ http, port }: McpOptions): number | undefined => port ?? (http ? MCP_PORT : undefined);

async function teamPathOf(api: Api, { team }: McpOptions): Promise<string | undefined> {
  return team === undefined ? undefined : (await openToRun(api, team)).path;
}

async function serve(api: Api, options: McpOptions): Promise<void> {
  const { startMcpHost } = await import('../mcp/host');
  const host = await startMcpHost(api, await teamPathOf(api, options), portOf(options));
  const stopListening = onceSignalled(['SIGINT', 'SIGTERM', 'SIGHUP'], host.close);
  if (host.url) {
    tell('The MCP server is at this address. `muster mcp token` prints its token. Ctrl-C ends it.');
    print(host.url);
  } else if (process.stdin.isTTY) {
    tell('This command is for an MCP client to start: see `muster mcp config`. Ctrl-C ends it.');
  }
  await host.closed;
  stopListening();
}

async function printConfig(api: Api, client: McpClient, options: McpOptions): Promise<void> {
  const port = portOf(options);
  if (port !== undefined && options.team !== undefined)
    fail('bad_input', 'Over HTTP, the server chooses the team.', {
      hint: 'Give --team to `muster mcp serve`.',
    });
  const way =
    port === undefined
      ? await api.call('mcp.launch', { team_path: await teamPathOf(api, options) })
      : { port, token: await api.call('mcp.token', {}) };
  tell(`For ${MCP_CLIENTS[client].name}, add this to ${MCP_CLIENTS[client].file}:`);
  print(clientConfig(client, way));
}

export function addMcpCommands(program: Command, withEngine: WithEngine): void {
  const mcp = program.command('mcp').description('let a coding assistant direct your teams');
  const withOptions = (name: string): Command =>
    mcp
      .command(name)
      .option('--team <team>', 'offer only this team file, and trust it (default: every trusted team)')
      .option('--http', 'Streamable HTTP on 127.0.0.1, behind a token, in place of stdio')
      .option('--port <port>', `implies --http (default: ${MCP_PORT})`, toAnyPort);

  withOptions('serve').description('run the MCP server').action(withApi(withEngine, serve));

  withOptions('config')
    .description('print the configuration for an MCP client')
    .argument('[client]', CLIENTS.join(', '), oneOf(CLIENTS), 'claude-code')
    .action(withApi(withEngine, printConfig));

  mcp
    .command('token')
    .description('print the token for --http')
    .option('--new', 'replace it, so that every server refuses the old one')
    .action((options: { new?: boolean }) =>
      withEngine(async (api) => print(await api.call('mcp.token', { renew: options.new }))),
    );
}
