import { type Command, Option } from 'commander';
import { DEFAULT_REGISTRY_PORT } from '../../../protocol/views/network';
import { type WithEngine, withApi } from '../host';
import { allowOption, numberThat, toPort } from '../options';
import type { ChatOptions } from './chat';
import type { JoinOptions } from './join';
import { invite, listKeys, revoke } from './keys';
import type { RegistryOptions, StartOptions } from './standalone';

const TEAM = 'a team file, or the port of a registry';
const CONFIG = 'the agent’s config.yml, or its folder';
const WORKSPACE = 'the folder that its file skills may touch';
const LOOPBACK = '127.0.0.1';

const toHours = numberThat(
  (hours) => hours > 0 && hours <= 720,
  'Give a number of hours above 0, up to 720.',
);

/** Each loads its code when it runs, so that other commands start no later for them. */
export function addNetworkCommands(program: Command, withEngine: WithEngine, buildFolder: string): void {
  program
    .command('start')
    .description('run one agent from its Hermes-style folder, and join it to a registry')
    .option('--config <file>', CONFIG, '.')
    .option('--workspace <folder>', `${WORKSPACE} (default: the team’s)`)
    .action(async (options: StartOptions) =>
      (await import('./standalone')).startAgent(withEngine, buildFolder, options),
    );

  program
    .command('chat')
    .description('talk to a standalone agent; each line of piped input is a message')
    .requiredOption('--port <port>', 'the agent’s port, or a registry’s for its lead', toPort)
    .option('--host <host>', 'the address of this machine that it listens on', LOOPBACK)
    .option('--new', 'begin a new chat in place of going on with the latest')
    .option('--whole', 'send all of the input as one message')
    .addOption(allowOption())
    .action(async (options: ChatOptions) => withApi(withEngine, (await import('./chat')).chat)(options));

  program
    .command('registry')
    .description('run a registry and its bus, with no agent of its own')
    .option('--port <port>', 'the port', toPort, DEFAULT_REGISTRY_PORT)
    .option('--host <host>', 'the address to listen on; 0.0.0.0 is all', LOOPBACK)
    .addOption(
      new Option('--team <file>', 'listen for this team’s invited agents instead').conflicts([
        'port',
        'host',
      ]),
    )
    .action(async (options: RegistryOptions) =>
      withApi(withEngine, (await import('./standalone')).runRegistry)(options),
    );

  program
    .command('invite')
    .description('print the command with which an agent on another machine joins a team')
    .argument('<team>', TEAM)
    .argument('<agent>', 'its id; a new one is added to the team')
    .option('--address <host>', 'how the other machine reaches this one (default: its first address)')
    .option('--port <port>', 'the port to listen on (default: the team’s, or a free one from 7700)', toPort)
    .option('--hours <hours>', 'how long the invitation lasts (default: 24)', toHours)
    .option('--json', 'print one JSON object')
    .action(withApi(withEngine, invite));

  program
    .command('join')
    .description('run an agent here for a team on another machine')
    .argument('<invitation>', 'what `muster invite` or the app gave')
    .option('--config <file>', `${CONFIG} (default: no skills, and the default model)`)
    .option('--workspace <folder>', `${WORKSPACE} (default: "workspace" beside the config)`)
    .option('--address <host[:port]>', 'where the team is, if not where the invitation says')
    .action(async (invitation: string, options: JoinOptions) =>
      (await import('./join')).joinTeam(invitation, buildFolder, options),
    );

  program
    .command('keys')
    .description('list a team’s invitations and keys')
    .argument('<team>', TEAM)
    .option('--json', 'print a JSON array')
    .action(withApi(withEngine, listKeys));

  program
    .command('revoke')
    .description('take an agent’s key or invitation back, and disconnect it')
    .argument('<team>', TEAM)
    .argument('<agent>', 'its id')
    .action(withApi(withEngine, revoke));
}
