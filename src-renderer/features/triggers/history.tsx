import { Square } from 'lucide-react';
import type { ReactElement } from 'react';
import { describeStart } from '@domain/features/triggers/kinds';
import type { Firing } from '@protocol/commands/unattended/triggers';
import { api } from '../../bridge/api';
import { type Activity, RUN_ACTIVITIES } from '../../entities/run/activity';
import { useWaitingRuns } from '../../entities/run/waits';
import { Button, IconButton } from '../../ui/controls/button';
import { PhaseStatus } from '../../ui/looks/phase';
import { showRun } from './actions';
import { dayAndTime } from './looks';

const LOOKS: Record<Firing['state'], Activity> = {
  ...RUN_ACTIVITIES,
  waiting: { phase: 'queued', label: 'Queued' },
  started: RUN_ACTIVITIES.running,
};
const LATE_MS = 60_000;

function causeOf({ kind, source, path, at, due_at }: Firing): string {
  if (kind !== 'schedule') return path ?? describeStart({ kind, name: source });
  if (due_at === null) return 'Run by hand';
  return at - due_at > LATE_MS
    ? `Caught up from ${dayAndTime(due_at)}`
    : describeStart({ kind, name: source });
}

export function History({ firings }: { firings: Firing[] }): ReactElement {
  const waiting = useWaitingRuns();
  if (firings.length === 0) return <p className="faint no-firings">No trigger has fired yet.</p>;
  return (
    <table className="data-table firings" aria-label="History">
      <thead>
        <tr>
          <th className="fired">Fired</th>
          <th>By</th>
          <th className="outcome">Run</th>
          <th className="more">
            <span className="unseen">Actions</span>
          </th>
        </tr>
      </thead>
      <tbody>
        {firings.map((firing) => {
          const { run_id, chat_id, at, state, error } = firing;
          const needsYou = state === 'started' && waiting.some((run) => run.run_id === run_id);
          const status: Activity = needsYou ? { phase: 'asking', label: 'Needs you' } : LOOKS[state];
          return (
            <tr key={run_id}>
              <td>{dayAndTime(at)}</td>
              <th scope="row" title={causeOf(firing)}>
                {causeOf(firing)}
              </th>
              <td title={error?.message}>
                <Button look="quiet" disabled={!chat_id} onClick={() => showRun(firing)}>
                  <PhaseStatus {...status} />
                </Button>
              </td>
              <td className="more">
                {(state === 'waiting' || state === 'started') && (
                  <IconButton
                    label="Stop this run"
                    Icon={Square}
                    onClick={() => api.call('trigger.cancel', { run_id })}
                  />
                )}
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
