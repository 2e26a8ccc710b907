import { Ellipsis, Pause, Pencil, Play, RotateCw, Save, Square, Trash } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { describeProgress, isUnderWay } from '@domain/features/batch-results';
import { type Batch, RESULT_FORMATS } from '@protocol/views/batch';
import { api } from '../../bridge/api';
import { Button, CopyButton } from '../../ui/controls/button';
import { Dialog } from '../../ui/overlays/dialog';
import { IconMenu, MenuItem, MenuLine } from '../../ui/overlays/menu';
import { toast } from '../../ui/overlays/toasts';
import { Callout } from '../../ui/states';
import { counted, oneLine } from '../../ui/text/format';
import { useAction } from '../../ui/use-action';
import { TRIAL_ROWS, runBatch, showRun } from './actions';
import { RowApproval } from './approval';
import { RowTable } from './table';

interface BatchProps {
  batch: Batch;
  onEdit: () => void;
  /** A row's run is shown behind the dialog. */
  onLeave: () => void;
}

export function BatchView({ batch, onEdit, onLeave }: BatchProps): ReactElement {
  const { batch_id, state, counts, notes, out } = batch;
  const { problem = batch.problem, run, busy } = useAction();
  const [asking, setAsking] = useState<'restart' | 'delete'>();
  const start = (order = {}): Promise<void> => run(() => runBatch({ batch_id, ...order }));
  const open = (runId: string): Promise<void> => showRun(runId).then(onLeave);
  const isLive = isUnderWay(batch);
  const left = counts.waiting + counts.started;
  const ended = counts.completed + counts.failed;
  const isTried = state === 'idle' && left > 0 && ended > 0 && ended <= TRIAL_ROWS;
  const confirmations = {
    restart: {
      title: 'Run every row again?',
      description: `The results of ${counted(ended, 'row')} are replaced, and what those rows did is done once more.`,
      action: { label: 'Run again', run: () => runBatch({ batch_id, again: 'all' }) },
    },
    delete: {
      title: 'Delete this batch?',
      description: 'Its results and the traces of its runs are erased. The files that it wrote stay.',
      action: { label: 'Delete', danger: true, run: () => api.call('batch.remove', { batch_id }) },
    },
  };

  return (
    <>
      <div className="batch-head stack">
        <div className="row">
          {isLive ? (
            <Button
              Icon={state === 'pausing' ? Square : Pause}
              onClick={() => api.call('batch.pause', { batch_id, now: state === 'pausing' })}
            >
              {state === 'pausing' ? 'Stop at once' : 'Pause'}
            </Button>
          ) : (
            left > 0 && (
              <Button look="primary" Icon={Play} disabled={busy} onClick={() => start()}>
                {isTried ? 'Run the rest' : 'Continue'}
              </Button>
            )
          )}
          {isTried && (
            <Button
              Icon={RotateCw}
              disabled={busy}
              onClick={() => start({ first: TRIAL_ROWS, again: 'all' })}
            >
              Try them again
            </Button>
          )}
          {counts.failed > 0 && !isTried && (
            <Button Icon={RotateCw} disabled={busy} onClick={() => start({ again: 'failed' })}>
              Retry {counted(counts.failed, 'failed row')}
            </Button>
          )}
          <output className="grow clip">
            {state === 'interrupted' && 'Interrupted · '}
            {state === 'pausing' && 'Finishing the rows under way · '}
            {describeProgress(batch)}
          </output>
          <Button look="quiet" Icon={Pencil} disabled={isLive} onClick={onEdit}>
            Change
          </Button>
          <IconMenu label="More" Icon={Ellipsis} align="end">
            {RESULT_FORMATS.map((format) => (
              <MenuItem
                key={format}
                icon={<Save />}
                label={`Save as ${format.toUpperCase()}`}
                onSelect={async () =>
                  toast({ text: `Saved ${await api.call('batch.save', { batch_id, format })}` })
                }
              />
            ))}
            <MenuLine />
            <MenuItem
              icon={<RotateCw />}
              label="Run every row again…"
              disabled={isLive}
              onSelect={() => setAsking('restart')}
            />
            <MenuItem
              icon={<Trash />}
              label="Delete…"
              disabled={isLive}
              onSelect={() => setAsking('delete')}
            />
          </IconMenu>
        </div>
        <progress aria-label="Rows that have ended" value={ended} max={counts.all} />
        <div className="row faint">
          <span className="clip grow">Prompt: {oneLine(batch.prompt)}</span>
          <span className="clip batch-out" title={out}>
            Results: {out}
          </span>
          <CopyButton label="Copy the path" text={() => out} />
        </div>
        {problem && <Callout {...problem} onRetry={isLive || left > 0 ? undefined : () => start()} />}
        {notes.length > 0 && <Callout tone="amber" message={notes.join(' ')} />}
        <RowApproval batch={batch} onOpen={open} />
      </div>
      <RowTable batch={batch} onOpen={open} />
      {asking && <Dialog {...confirmations[asking]} onClose={() => setAsking(undefined)} />}
    </>
  );
}
