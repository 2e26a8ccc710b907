import type { Store } from '../journal/store';
import type { Gateway } from '../models/embedded/gateway';
import type { CommandName, Output, ParsedInput } from '../protocol/api';
import type { AgentSetup } from './agents/agent-setup';
import type { Secrets } from './agents/secrets';
import type { Cancellations } from './cancellations';
import type { VersionsThread } from './features/changes/jobs';
import type { TeamWatch } from './features/exchange/team-watch';
import type { OutboundCalls } from './features/federation/outbound';
import type { Downloads } from './features/models/downloads';
import type { Network } from './features/remote-agents/listeners';
import type { SkillFolders } from './features/skills/library';
import type { Upkeep } from './features/storage/maintenance';
import type { ReadingThread } from './features/timeline/jobs';
import type { Clerk } from './features/trace-files/transfers';
import type { ActiveRuns } from './runs/active-runs';
import type { Teams } from './teams/teams';

/** The engine's parts, as commands use them. */
export interface Context {
  home: string;
  buildFolder: string;
  store: Store;
  reading: ReadingThread;
  versions: VersionsThread;
  upkeep: Upkeep;
  teams: Teams;
  teamWatch: TeamWatch;
  secrets: Secrets;
  outfitter: AgentSetup;
  runtime: ActiveRuns;
  workshop: SkillFolders;
  embedded: Gateway;
  downloads: Downloads;
  clerk: Clerk;
  errands: Cancellations;
  network: Network;
  outside(): OutboundCalls;
  /** The team whose agents are kept running between runs. */
  activeTeam?: string;
}

export type Handlers<Names extends CommandName> = {
  [Name in Names]: (context: Context, input: ParsedInput<Name>) => Output<Name> | Promise<Output<Name>>;
};

export type Prefixed<Prefix extends string> = Extract<CommandName, `${Prefix}.${string}`>;
