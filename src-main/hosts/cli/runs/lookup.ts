import { fail } from '../../../domain/problem';
import type { Api } from '../../../protocol/api';
import type { RunEvent, RunSummary } from '../../../protocol/events/events';

/** The one item whose id is `wanted`, or starts with it. */
export function byPrefix<T>(
  items: T[],
  idOf: (item: T) => string,
  wanted: string,
  noun: string,
  command: string,
): T {
  const prefix = wanted.trim().toLowerCase();
  const exact = items.find((item) => idOf(item).toLowerCase() === prefix);
  if (exact) return exact;
  const matches = prefix ? items.filter((item) => idOf(item).toLowerCase().startsWith(prefix)) : [];
  const [match, rival] = matches;
  if (!match) return fail('not_found', `There is no ${noun} "${wanted}".`, { command });
  if (rival)
    fail('bad_input', `"${wanted}" starts ${matches.length} ids, such as ${idOf(match)} and ${idOf(rival)}.`);
  return match;
}

export function allRuns(api: Api): Promise<RunSummary[]> {
  return api.call('run.list', { limit: Number.MAX_SAFE_INTEGER });
}

export async function findRun(api: Api, wanted: string): Promise<RunSummary> {
  const exact = await api.call('run.get', { run_id: wanted }).catch(() => undefined);
  return exact ?? byPrefix(await allRuns(api), (run) => run.run_id, wanted, 'run', 'muster runs');
}

/** A run's events after sequence number `after`, up to the last one stored. */
export async function* eventsOf(api: Api, run_id: string, after = 0): AsyncIterable<RunEvent> {
  for (let seq = after; ;) {
    const page = await api.call('run.events', { run_id, after: seq });
    const last = page.at(-1);
    if (!last) return;
    yield* page;
    seq = last.seq;
  }
}
