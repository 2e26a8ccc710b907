import { Hub } from '../bus/local';
import type { Store } from '../journal/store';
import { Gateway } from '../models/embedded/gateway';
import { ModelSlots } from '../models/slots';
import type { Notice } from '../protocol/api';
import type { Program, Timings } from '../supervisor/supervised';
import { AgentSetup } from './agents/agent-setup';
import { AgentRegistry } from './agents/registry';
import { Secrets } from './agents/secrets';
import { Cancellations } from './cancellations';
import type { Feature } from './feature';
import { Notices } from './notices';
import { ActiveRuns } from './runs/active-runs';
import type { OutlineJobs } from './runs/jobs';
import type { RunRules } from './runs/rules/settle';
import { RunStarter } from './runs/start';
import { OpenTeam } from './teams/open-team';
import { Teams } from './teams/teams';
import { Threads } from './threads';

/** What a host has once, whichever journal it writes. */
export interface Shared {
  /** The build's `out/main` folder. */
  buildFolder: string;
  hub: Hub;
  agentProgram: Program;
  timings: Timings;
  secrets: Secrets;
  embedded: Gateway;
  rules: RunRules[];
}

/** The engine without its features. */
export interface Core extends Pick<Shared, 'buildFolder' | 'secrets' | 'embedded'> {
  /** The data folder. */
  home: string;
  shared: Shared;
  store: Store;
  notices: Notices;
  teams: Teams;
  openTeam: OpenTeam;
  agentSetup: AgentSetup;
  agents: AgentRegistry;
  modelSlots: ModelSlots;
  runs: ActiveRuns;
  starter: RunStarter;
  threads: Threads;
  outlines: OutlineJobs;
  cancellations: Cancellations;
  /** Ends every agent. Open runs stay in the journal, as paused or interrupted. */
  close(): Promise<void>;
}

/** `hooks` may be filled later, since features are made from the core's parts. */
export function createCore(shared: Shared, home: string, store: Store, hooks: Feature[]): Core {
  const { buildFolder, secrets, embedded, hub, agentProgram, timings, rules } = shared;
  const notices = new Notices((runId): Notice | undefined => runs.noticeOf(runId));
  const teams = new Teams(home, store.preferences);
  const agentSetup = new AgentSetup(home, store, secrets, embedded.endpoint, hooks);
  const modelSlots = new ModelSlots();
  const agents: AgentRegistry = new AgentRegistry(notices, hooks, {
    hub,
    agentProgram,
    timings,
    hide: (value) => secrets.hide(value),
    work: (instance, frame) => runs.dispatcher.receive(instance, frame),
    online: (instance) => runs.revisitTasksOf(instance),
    silent: (instance) => runs.dispatcher.instanceSilent(instance),
    lost(instance, reason) {
      for (const one of hooks) one.instanceLost?.(instance);
      runs.dispatcher.instanceLost(instance, reason);
      runs.revisitTasksOf(instance);
    },
  });
  const runs = new ActiveRuns({ store, secrets, notices, agentSetup, agents, modelSlots, hooks, rules });
  const cancellations = new Cancellations();
  const threads = new Threads(home, buildFolder);
  return {
    home,
    buildFolder,
    shared,
    store,
    secrets,
    embedded,
    notices,
    teams,
    agentSetup,
    modelSlots,
    agents,
    runs,
    cancellations,
    starter: new RunStarter({ home, store, teams, secrets, agentSetup, runs, hooks }),
    openTeam: new OpenTeam({ teams, agentSetup, agents, runs, hooks }),
    threads,
    outlines: threads.shared('runs'),
    async close() {
      cancellations.close();
      runs.close();
      await agents.close();
      notices.close();
    },
  };
}
