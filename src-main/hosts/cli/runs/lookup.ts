import { fail } from '../../../domain/problem';
import type { Api } from '../../../protocol/api';
import type { RunSummary } from '../../../protocol/events/events';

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
