import type { Store } from '../../journal/store';
import type { Gateway } from '../../models/embedded/gateway';
import type { CommandName, Output, ParsedInput } from '../../protocol/api';
import type { Clerk } from '../clerk/clerk';
import type { Downloads } from '../downloads';
import type { Errands } from '../errands';
import type { VersionsThread } from '../features/changes/jobs';
import type { Network } from '../network/network';
import type { Outfitter } from '../outfitter';
import type { Outside } from '../outside/outside';
import type { ReadingThread } from '../reading/jobs';
import type { Runtime } from '../runtime';
import type { Secrets } from '../secrets';
import type { TeamWatch } from '../team-watch';
import type { Teams } from '../teams';
import type { Upkeep } from '../upkeep/jobs';
import type { Workshop } from '../workshop';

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
  outfitter: Outfitter;
  runtime: Runtime;
  workshop: Workshop;
  embedded: Gateway;
  downloads: Downloads;
  clerk: Clerk;
  errands: Errands;
  network: Network;
  outside(): Outside;
  /** The team whose agents are kept running between runs. */
  activeTeam?: string;
}

export type Handlers<Names extends CommandName> = {
  [Name in Names]: (context: Context, input: ParsedInput<Name>) => Output<Name> | Promise<Output<Name>>;
};

export type Prefixed<Prefix extends string> = Extract<CommandName, `${Prefix}.${string}`>;
