import { join } from 'node:path';
import { version } from '../../package.json';
import { Hub } from '../bus/hub';
import { codeCacheIn } from '../disk/code-cache';
import { Gateway } from '../models/embedded/gateway';
import { COMMANDS, type CommandName, type Transport, apiOver } from '../protocol/api';
import { fail, toProblem } from '../protocol/problem';
import { TIMINGS, type Timings } from '../supervisor/supervised';
import { Clerk } from './clerk/clerk';
import { attachmentCommands } from './commands/attachments';
import { checkCommands } from './commands/checks';
import type { Context, Handlers } from './commands/context';
import { describeCommands } from './commands/describe';
import { doctorCommands } from './commands/doctor';
import { exchangeCommands } from './commands/exchange';
import { feedCommands } from './commands/feed';
import { forkCommands } from './commands/forks';
import { parseInput } from './commands/input';
import { mcpSetupCommands } from './commands/mcp-setup';
import { modelCommands } from './commands/models';
import { networkCommands, refreshTeam } from './commands/network';
import { outsideCommands } from './commands/outside';
import { runCommands } from './commands/runs';
import { secretCommands } from './commands/secrets';
import { skillCommands } from './commands/skills';
import { starterCommands } from './commands/starter';
import { steeringCommands } from './commands/steering';
import { storageCommands } from './commands/storage';
import { subteamCommands } from './commands/subteams';
import { teamCommands } from './commands/teams';
import { traceFileCommands } from './commands/trace-files';
import { uploadCommands } from './features/attachments/commands';
import { waitCommands } from './commands/waits';
import { Downloads } from './downloads';
import { traceCommands } from './commands/traces';
import { Errands } from './errands';
import { privacyCommands } from './features/privacy/hosted-notice';
import { changeCommands } from './features/changes/commands';
import { JobThread } from './job-thread';
import { Neighbours } from './neighbours';
import { Network } from './network/network';
import { Records } from './network/records';
import { Outfitter } from './outfitter';
import { Outside } from './outside/outside';
import { followLongRuns } from './reading/follow';
import type { ReadingThread } from './reading/jobs';
import { Runtime } from './runtime';
import { type SecretStore, Secrets } from './secrets';
import { TeamWatch } from './team-watch';
import { Teams, realPath } from './teams';
import { Upkeep } from './upkeep/jobs';
import { Workshop } from './workshop';

export interface EngineOptions {
  /** The data folder. */
  home: string;
  /** The build's `out/main` folder, which holds the agent's entry. */
  buildFolder: string;
  secretStore?: SecretStore;
  timings?: Partial<Timings>;
}

export interface Engine extends Transport {
  /** Ends every agent. Open runs stay in the journal, as paused or interrupted. */
  close(): Promise<void>;
}

/** A repair needs the engine closed, so it is the keeper's. */
type OwnCommand = Exclude<CommandName, 'journal.repair'>;

const HANDLERS: Handlers<OwnCommand> = {
  'app.info': ({ home }) => ({ version, home }),
  'settings.get': ({ store }) => store.preferences.settings(),
  'settings.set': ({ store }, changes) => store.preferences.changeSettings(changes),
  cancel: ({ errands }, { ticket }) => (errands.cancel(ticket), null),
  ...checkCommands,
  ...describeCommands,
  ...subteamCommands,
  ...teamCommands,
  ...exchangeCommands,
  ...modelCommands,
  ...networkCommands,
  ...runCommands,
  ...steeringCommands,
  ...forkCommands,
  ...changeCommands,
  ...feedCommands,
  ...mcpSetupCommands,
  ...storageCommands,
  ...skillCommands,
  ...attachmentCommands,
  ...secretCommands,
  ...traceCommands,
  ...starterCommands,
  ...doctorCommands,
  ...traceFileCommands,
  ...uploadCommands,
  ...waitCommands,
  ...outsideCommands,
  ...privacyCommands,
};

function isCommand(name: string): name is OwnCommand {
  return Object.hasOwn(HANDLERS, name);
}

export async function createEngine(options: EngineOptions): Promise<Engine> {
  const upkeep = new Upkeep(options.home, options.buildFolder);
  const store = await upkeep.openStore();
  const home = realPath(options.home);
  const teams = new Teams(home, store.preferences);
  const secrets = new Secrets(options.secretStore);
  const embedded = await Gateway.open(join(home, 'models'), join(options.buildFolder, 'model-worker.js'));
  const outfitter = new Outfitter(home, store, secrets, embedded.endpoint);
  const hub = await Hub.open();
  const agentProgram = { entry: join(options.buildFolder, 'agent.js'), codeCache: codeCacheIn(home) };
  const runtime = new Runtime({
    hub,
    store,
    teams,
    secrets,
    outfitter,
    outside: (): Outside => outside,
    agentProgram,
    timings: { ...TIMINGS, ...options.timings },
  });
  const workshop = new Workshop(options.buildFolder, () => {
    for (const member of runtime.crew.members()) member.configure();
    runtime.notices.post({ type: 'skills' });
  });
  const teamWatch = new TeamWatch(async (path) => {
    const file = await teams.read(path).catch(() => undefined);
    runtime.notices.post({ type: 'team', path, revision: file?.revision });
  });
  const clerk = new Clerk(options.buildFolder, home);
  const downloads = new Downloads(() => runtime.notices.post({ type: 'downloads' }));
  const reading: ReadingThread = new JobThread(
    home,
    join(options.buildFolder, 'reading-worker.js'),
    'reads the journal',
  );
  followLongRuns(runtime, reading);
  const context: Context = {
    home,
    buildFolder: options.buildFolder,
    reading,
    versions: new JobThread(home, join(options.buildFolder, 'versions-worker.js'), 'keeps file versions'),
    store,
    upkeep,
    teams,
    teamWatch,
    secrets,
    outfitter,
    runtime,
    workshop,
    embedded,
    downloads,
    clerk,
    errands: new Errands(),
    network: new Network(new Records(home), () => ({
      context,
      invoke,
      refresh: (team) => refreshTeam(context, team),
    })),
    outside: (): Outside => outside,
  };
  let closing: Promise<void> | undefined;

  const invoke: Transport['invoke'] = async (name, input) => {
    try {
      if (closing) fail('run_not_active', 'Muster is closing.');
      if (!isCommand(name)) fail('bad_input', `There is no command "${name}".`);
      const parsed = parseInput(COMMANDS[name].input, input);
      const here = (): unknown => HANDLERS[name](context, parsed as never);
      return { ok: true, value: await context.network.route(name, parsed, here) };
    } catch (error) {
      return { ok: false, problem: secrets.hide(toProblem(error)) };
    }
  };
  const subscribe: Transport['subscribe'] = (listener) => runtime.notices.subscribe(listener);
  const outside = new Outside(context, apiOver({ invoke, subscribe }));
  const neighbours = new Neighbours(store, invoke, (runId) => runtime.notices.runChanged(runId));

  async function close(): Promise<void> {
    neighbours.close();
    context.errands.close();
    teamWatch.close();
    await Promise.all([runtime.close(), workshop.close(), downloads.close(), clerk.close()]);
    await Promise.all([embedded.close(), reading.close(), context.network.close(), outside.close()]);
    await context.versions.close();
    hub.close();
    await upkeep.close();
    store.close();
  }
  return {
    invoke,
    subscribe,
    close: () => (closing ??= close()),
  };
}
