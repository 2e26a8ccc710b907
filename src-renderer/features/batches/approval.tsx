import { Hand } from 'lucide-react';
import type { MouseEvent, ReactElement } from 'react';
import { isUnderWay } from '@domain/features/batch-results';
import { batchScopeOf } from '@domain/features/batch-scope';
import type { Batch } from '@protocol/views/batch';
import { api } from '../../bridge/api';
import { useCall } from '../../bridge/use-call';
import { Button } from '../../ui/controls/button';
import { toned } from '../../ui/looks/tone';
import { Verbatim } from '../../ui/text/verbatim';
import { revealed } from '../../ui/text/verbatim-text';
import { REST_MS, runBatch } from './actions';

/** The oldest approval that a row waits for. One answer can cover the whole batch. */
export function RowApproval({
  batch,
  onOpen,
}: {
  batch: Batch;
  onOpen: (runId: string) => unknown;
}): ReactElement | null {
  const { batch_id } = batch;
  const rows =
    useCall('batch.rows', { batch_id, only: 'started', limit: 500 }, 'batches', REST_MS).value ?? [];
  const approvals = useCall('approval.list', {}, 'batches', REST_MS).value ?? [];
  const approval = approvals.find(({ run_id }) => rows.some((row) => row.run_id === run_id));
  if (!approval) return null;
  const { approval_id, run_id, kind, preview } = approval;
  const scope = batchScopeOf(approval);
  const answer = (give: () => Promise<null>) => async (event: MouseEvent) => {
    // The second half of a double click could land on the next row's approval.
    if (event.detail > 1) return;
    await give();
    if (!isUnderWay(batch)) await runBatch({ batch_id });
  };
  return (
    <section className="batch-approval stack box" aria-label="Approval" style={toned('amber')}>
      <h3 className="row">
        <Hand />
        Row {rows.find((row) => row.run_id === run_id)?.row}: {revealed(preview.title)}
      </h3>
      <Verbatim
        label="What it would do"
        text={preview.body}
        format={preview.format === 'files' ? 'text' : preview.format}
      />
      {preview.note && <p className="field-note">{preview.note}</p>}
      <div className="row">
        {scope && (
          <Button look="primary" onClick={answer(() => api.call('batch.allow', { batch_id, approval_id }))}>
            Allow for this batch
          </Button>
        )}
        {kind === 'permission' &&
          (['allow-once', 'deny'] as const).map((decision) => (
            <Button
              key={decision}
              onClick={answer(() => api.call('approval.respond', { approval_id, decision }))}
            >
              {decision === 'deny' ? 'Deny' : 'Allow once'}
            </Button>
          ))}
        <Button look="quiet" onClick={() => onOpen(run_id)}>
          Open the row
        </Button>
        {scope && (
          <span className="faint clip">
            For the batch, that covers {revealed(scope.words)}, whatever a row says.
          </span>
        )}
      </div>
    </section>
  );
}
