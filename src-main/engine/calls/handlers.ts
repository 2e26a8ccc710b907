import type { ModelSlots } from '../../models/slots';
import type { Preview } from '../../protocol/approval';
import type { CallInput, CallName, CallResults } from '../../protocol/bus';
import type { Worked } from '../../protocol/events';
import { type Problem, ProblemError } from '../../protocol/problem';
import type { SearchQuery, SearchResult } from '../../protocol/registry';
import type { Privacy } from '../features/privacy/privacy';
import type { Outside } from '../outside/outside';
import type { Posting } from '../posting';

/** What the engine's other parts do for an agent's calls. */
export interface CallServices {
  slots: ModelSlots;
  outside(): Outside;
  search(posting: Posting, query: SearchQuery): Promise<SearchResult>;
  /** Whether the user has allowed this beforehand: by "allow always", or by the run's allow-list. */
  isAllowed(posting: Posting, skill: string, preview: Preview): boolean;
  privacy: Privacy;
  readClock(posting: Posting): Worked | undefined;
}

/** Each records what it must before it first waits, so that an agent's calls take effect in the order sent. */
export type CallHandlers<Names extends CallName> = {
  [Name in Names]: (
    posting: Posting,
    input: CallInput<Name>,
    services: CallServices,
  ) => CallResults[Name] | Promise<CallResults[Name]>;
};

export function refuseIf(cause: Problem | undefined): void {
  if (cause) throw new ProblemError(cause);
}
