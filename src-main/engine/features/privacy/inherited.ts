import type { EventOf } from '../../../protocol/events';
import { LOCAL_ONLY, PRIVATE, type PrivateText } from '../../../protocol/private-text';
import { ProblemError } from '../../../protocol/problem';
import type { Context } from '../../commands/context';
import { foldTurn, privateTextOfChat } from './earlier-turns';
import { keptHere } from './local-only';

type Parts = Pick<Context, 'store' | 'runtime'>;

/** Another host may own it. */
function textOfCaller({ store, runtime }: Parts, runId: string): PrivateText[] {
  const state = runtime.owned(runId)?.state ?? foldTurn(store.journal, runtime.summary(runId));
  return state?.heldText() ?? [{ kind: PRIVATE, from: 'the team that asked' }];
}

/** What a new run holds from its start: that of its chat, and of the run of another team that asks it. */
export function inheritedText(
  parts: Parts,
  chatId: string,
  at: number,
  { mcp_client, visit }: Pick<EventOf<'run_started'>, 'mcp_client' | 'visit'>,
): PrivateText[] {
  const earlier = privateTextOfChat(parts.store.journal, chatId, at);
  const kept = earlier.find(({ kind }) => kind === LOCAL_ONLY);
  if (kept && mcp_client) throw new ProblemError(keptHere(kept, mcp_client));
  return visit?.from_run ? [...earlier, ...textOfCaller(parts, visit.from_run)] : earlier;
}
