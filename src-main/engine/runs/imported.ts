import { fail } from '../../domain/problem';
import type { EventOf } from '../../protocol/events/events';

/**
 * An imported run's events could hold agents, model servers and approved calls that its team file does not show, so
 * trusting the team is not enough to go on from them.
 */
export function refuseImported({ imported }: EventOf<'run_started'>): void {
  if (!imported) return;
  fail('not_permitted', 'This run was imported from a file, and is only a record.', {
    hint: 'To run it here, review and trust its team, and send the request again.',
  });
}
