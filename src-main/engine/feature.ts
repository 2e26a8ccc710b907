import type { CommandName, Output, ParsedInput } from '../protocol/api';
import type { AgentHooks } from './agents/hooks';
import type { PassTo } from './other-hosts';
import type { RunHooks } from './runs/hooks';
import type { TeamHooks } from './teams/open-team';

type Outcome<Name extends CommandName> = Output<Name> | PassTo;
type Handler<Name extends CommandName> = (input: ParsedInput<Name>) => Outcome<Name> | Promise<Outcome<Name>>;

export type Commands<Names extends CommandName> = { [Name in Names]: Handler<Name> };

/** Commands that are still to be given the parts that they use. */
export type Handlers<Names extends CommandName, Parts> = {
  [Name in Names]: (parts: Parts, input: ParsedInput<Name>) => ReturnType<Handler<Name>>;
};

export type Prefixed<Prefix extends string> = Extract<CommandName, `${Prefix}.${string}`>;

export function withParts<Names extends CommandName, Parts>(
  parts: NoInfer<Parts>,
  handlers: Handlers<Names, Parts>,
): Commands<Names> {
  const all = Object.entries(handlers) as [string, (parts: Parts, input: unknown) => unknown][];
  return Object.fromEntries(all.map(([name, handler]) => [name, handler.bind(undefined, parts)])) as never;
}

export interface OwnRuns {
  /** Each names its team, by `team_path`, `run_id` or `batch_id`. Notices come back if they have a `team_path`. */
  startedBy: CommandName[];
  /** These ask about that work, or stop it. They follow it to that host, unless it `isHere`. */
  followedBy?: CommandName[];
  isHere?(teamPath: string): boolean;
}

/** All that a feature can add to the engine. The core knows a feature by nothing else. */
export interface Feature<Names extends CommandName = never> extends RunHooks, AgentHooks, TeamHooks {
  commands: Commands<Names>;
  /** For a feature that starts runs by itself. A team's remote agents can serve those only in the host that has its port. */
  ownRuns?: OwnRuns;
  /** Takes a command that may be another host's. Gives `PassTo`, or else what `here` gives, which carries it out. */
  route?(name: CommandName, input: unknown, here: () => unknown): Promise<unknown> | undefined;
  /**
   * Deletes what it keeps of these runs. May give the bytes that this freed. The journal has given its space back once
   * `reclaimed` resolves.
   */
  runsDeleted?(runIds: string[], reclaimed: Promise<void>): Promise<number | void>;
  /** Called once every feature has done that. */
  afterRunsDeleted?(): Promise<void>;
  /** Called first as the engine closes, so that it starts nothing more. */
  closing?(): void;
  /** Called once the runs have been let go. */
  close?(): unknown;
}

type NamesOf<One> = One extends { commands: infer Own } ? keyof Own & CommandName : never;

/** Its type names every command, so the compiler reports one that no feature has. */
export function commandsOf<All extends readonly Feature[]>(features: All): Commands<NamesOf<All[number]>> {
  return Object.assign({}, ...features.map(({ commands }) => commands));
}
