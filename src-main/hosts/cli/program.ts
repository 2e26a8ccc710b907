import { Command } from 'commander';
import { addImproveCommand } from './checks/improve';
import { addScoresCommand } from './checks/scores';
import { addCheckCommands } from './checks/test';
import { version } from '../../../package.json';
import { pageFolder } from '../page';
import { addBatchCommand } from './batches/commands';
import { addDebuggerCommands } from './debugger/commands';
import { engineHost } from './host';
import { addHostingCommands } from './hosting/commands';
import { addMcpCommands } from './mcp';
import { addModelCommands } from './models';
import { addNetworkCommands } from './network/commands';
import { toAnyPort } from './options';
import { addOutsideCommands } from './outside';
import { addPaymentCommands } from './payments';
import { addChangeCommands } from './runs/changes';
import { addRunCommands } from './runs/commands';
import { addInspectCommands } from './runs/inspect';
import { addRespondCommands } from './runs/respond';
import { addTraceCommands } from './runs/trace-files';
import { serve } from './serve';
import { addStorageCommands } from './storage';
import { addChatsCommand } from './teams/chats';
import { addTeamCommands } from './teams/commands';
import { addExchangeCommands } from './teams/exchange';
import { addMemoryCommand } from './teams/memory';
import { addNewTeamCommands } from './teams/new-team';
import { addIndexCommand } from './teams/search-index';

/** The `muster` command. An action fails by throwing, or by setting `process.exitCode`. */
export function createProgram(buildFolder: string): Command {
  const withEngine = engineHost(buildFolder);

  const program = new Command('muster')
    .description('Run teams of AI agents, and see every message between them.')
    .version(version)
    .addHelpText('after', '\nMUSTER_HOME sets the data folder.')
    .addHelpText(
      'after',
      'Exit codes: 0 done, 1 the run or check failed, 2 bad input, 3 paused for a person.',
    )
    .exitOverride();

  addRunCommands(program, withEngine);
  addBatchCommand(program, withEngine);
  addTraceCommands(program, withEngine);
  addInspectCommands(program, withEngine);
  addDebuggerCommands(program, withEngine);
  addChangeCommands(program, withEngine);
  addRespondCommands(program, withEngine);
  addTeamCommands(program, withEngine);
  addChatsCommand(program, withEngine);
  addMemoryCommand(program, withEngine);
  addIndexCommand(program, withEngine);
  addExchangeCommands(program, withEngine);

  program
    .command('serve')
    .description('show the app in a browser on this machine')
    .option('--port <port>', 'the port on 127.0.0.1 (default: a free one)', toAnyPort)
    .action(({ port = 0 }: { port?: number }) =>
      engineHost(buildFolder, { withWindow: true })((_, transport) =>
        serve(transport, pageFolder(buildFolder), port),
      ),
    );

  addHostingCommands(program, withEngine);
  addMcpCommands(program, withEngine);
  addNewTeamCommands(program, withEngine);
  addCheckCommands(program, withEngine);
  addScoresCommand(program, withEngine);
  addImproveCommand(program, withEngine);
  addOutsideCommands(program, withEngine);
  addPaymentCommands(program, withEngine);
  addStorageCommands(program, withEngine, buildFolder);
  addModelCommands(program, withEngine);
  addNetworkCommands(program, withEngine, buildFolder);
  return program;
}
