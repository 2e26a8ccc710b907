import type { Command } from 'commander';
import { HTTP_PORT } from '../../../protocol/commands/unattended/http-api';
import { type WithEngine, withApi } from '../host';
import { allowOption, collect, commandOnTeam, toAnyPort } from '../options';
import { modeOption } from '../runs/mode';
import type { HostOptions } from './host-teams';
import { signInOption, signInToKeep, signOut } from './sign-in';
import { showTriggers } from './triggers';

export function addHostingCommands(program: Command, withEngine: WithEngine): void {
  program
    .command('host')
    .description('run the triggers of teams, and serve each as a model to OpenAI’s clients')
    .argument('<teams...>', 'team files; naming one trusts it, and switches its triggers on for this host')
    .option('--port <port>', `0 takes a free one (default: ${HTTP_PORT.host})`, toAnyPort)
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)')
    .option('--url <url>', 'the address at which others reach it, where a proxy stands in front')
    .option('--origin <origin>', 'let this web page call it; may be repeated', collect)
    .option('--new-key', 'replace the stored key, and show the new one')
    .addOption(modeOption())
    .addOption(allowOption())
    .addOption(signInOption())
    .action((teams: string[], options: HostOptions) =>
      withEngine(async (api) => (await import('./host-teams')).hostTeams(api, teams, options)),
    );

  commandOnTeam(program, 'triggers', 'list a team’s triggers, their next times and their history')
    .option('--resume <id>', 'end this trigger’s pause')
    .option('--json', 'print one JSON object')
    .action(withApi(withEngine, showTriggers));

  commandOnTeam(
    program,
    'sign-in',
    'sign in to one of a team’s MCP servers, and keep that with the system’s keyring',
  )
    .argument('<server>', 'its name under mcp_servers')
    .action(withApi(withEngine, signInToKeep));

  commandOnTeam(program, 'sign-out', 'forget the sign-in to one of a team’s MCP servers')
    .argument('<server>', 'its name under mcp_servers')
    .action(withApi(withEngine, signOut));
}
