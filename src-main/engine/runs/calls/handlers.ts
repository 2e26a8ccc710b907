import { ProblemError } from '../../../domain/problem';
import type { ModelSlots } from '../../../models/slots';
import type { Preview } from '../../../protocol/events/approval';
import type { Worked } from '../../../protocol/events/events';
import type { CallInput, CallName, CallResults } from '../../../protocol/frames/agent';
import type { SearchQuery, SearchResult } from '../../../protocol/frames/registry';
import type { Problem } from '../../../protocol/problem';
import type { OutboundCalls } from '../../features/federation/outbound';
import type { Privacy } from '../../features/privacy';
import type { AssignedTask } from '../assigned-task';

/** What the engine's other parts do for an agent's calls. */
export interface CallServices {
  slots: ModelSlots;
  outside(): OutboundCalls;
  search(posting: AssignedTask, query: SearchQuery): Promise<SearchResult>;
  /** Whether the user has allowed this beforehand: by "allow always", or by the run's allow-list. */
  isAllowed(posting: AssignedTask, skill: string, preview: Preview): boolean;
  privacy: Privacy;
  readClock(posting: AssignedTask): Worked | undefined;
}

/** Each records what it must before it first waits, so that an agent's calls take effect in the order sent. */
export type CallHandlers<Names extends CallName> = {
  [Name in Names]: (
    posting: AssignedTask,
    input: CallInput<Name>,
    services: CallServices,
  ) => CallResults[Name] | Promise<CallResults[Name]>;
};

export function refuseIf(cause: Problem | undefined): void {
  if (cause) throw new ProblemError(cause);
}
