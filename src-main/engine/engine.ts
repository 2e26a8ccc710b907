import { join } from 'node:path';
import { version } from '../../package.json';
import { Hub } from '../bus/hub';
import { codeCacheIn } from '../disk/code-cache';
import { apiOver } from '../domain/api';
import { fail, toProblem } from '../domain/problem';
import { Gateway } from '../models/embedded/gateway';
import { COMMANDS, type CommandName, type Transport } from '../protocol/api';
import { TIMINGS, type Timings } from '../supervisor/supervised';
import { AgentSetup } from './agents/agent-setup';
import { type SecretStore, Secrets } from './agents/secrets';
import { Cancellations } from './cancellations';
import { parseInput } from './command-input';
import type { Context, Handlers } from './feature';
import { attachmentCommands } from './features/attachments/results';
import { uploadCommands } from './features/attachments/uploads';
import { changeCommands } from './features/changes';
import { checkCommands } from './features/checks';
import { describeCommands } from './features/describe';
import { doctorCommands } from './features/doctor';
import { exchangeCommands } from './features/exchange';
import { TeamWatch } from './features/exchange/team-watch';
import { outsideCommands } from './features/federation';
import { OutboundCalls } from './features/federation/outbound';
import { forkCommands } from './features/forks';
import { feedCommands } from './features/mcp-server/feed';
import { mcpSetupCommands } from './features/mcp-server/setup';
import { modelCommands } from './features/models';
import { Downloads } from './features/models/downloads';
import { privacyCommands } from './features/privacy/hosted-notice';
import { networkCommands, refreshTeam } from './features/remote-agents';
import { Network } from './features/remote-agents/listeners';
import { Records } from './features/remote-agents/records';
import { secretCommands } from './features/secrets';
import { skillCommands } from './features/skills';
import { SkillFolders } from './features/skills/library';
import { starterCommands } from './features/starter';
import { storageCommands } from './features/storage';
import { Upkeep } from './features/storage/maintenance';
import { subteamCommands } from './features/subteams';
import { traceCommands } from './features/timeline';
import { followLongRuns } from './features/timeline/follow';
import type { ReadingThread } from './features/timeline/jobs';
import { traceFileCommands } from './features/trace-files';
import { Clerk } from './features/trace-files/transfers';
import { waitCommands } from './features/waits';
import { JobThread } from './job-thread';
import { OtherHosts } from './other-hosts';
import { ActiveRuns } from './runs/active-runs';
import { runCommands } from './runs/commands';
import { steeringCommands } from './runs/steering';
import { teamCommands } from './teams/commands';
import { Teams, realPath } from './teams/teams';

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
  const outfitter = new AgentSetup(home, store, secrets, embedded.endpoint);
  const hub = await Hub.open();
  const agentProgram = { entry: join(options.buildFolder, 'agent.js'), codeCache: codeCacheIn(home) };
  const runtime = new ActiveRuns({
    hub,
    store,
    teams,
    secrets,
    outfitter,
    outside: (): OutboundCalls => outside,
    agentProgram,
    timings: { ...TIMINGS, ...options.timings },
  });
  const workshop = new SkillFolders(options.buildFolder, () => {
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
    errands: new Cancellations(),
    network: new Network(new Records(home), () => ({
      context,
      invoke,
      refresh: (team) => refreshTeam(context, team),
    })),
    outside: (): OutboundCalls => outside,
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
  const outside = new OutboundCalls(context, apiOver({ invoke, subscribe }));
  const neighbours = new OtherHosts(store, invoke, (runId) => runtime.notices.runChanged(runId));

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
