// Every search finds the same files unread. A chat names them once, and again when they are others.
import { NOT_SEARCHED } from '../../../documents/search/faults';
import { attempt } from '../../../domain/attempt';
import type { RunState } from '../../../domain/run/run-state';
import type { Journal } from '../../../journal/journal';
import { MAX } from '../../../protocol/limits';
import type { Problem } from '../../../protocol/problem';

/** Without the name of the agent that searched. */
function listIn({ code, message }: Problem): string | undefined {
  const at = message.indexOf(`: ${NOT_SEARCHED}`);
  return code === 'not_read' && at >= 0 ? message.slice(at) : undefined;
}

export function repeatsUnsearched(journal: Journal, { start }: RunState, warning: Problem): boolean {
  const list = listIn(warning);
  if (!list) return false;
  const turns = journal.turnsBefore(start.chat_id, start.at, MAX.historyTurns);
  for (const turn of turns.toReversed()) {
    const { warnings = [] } = attempt(() => journal.endOf(turn)) ?? {};
    const told = warnings.flatMap((one) => listIn(one) ?? []);
    if (told.length > 0) return told.includes(list);
  }
  return false;
}
