// The top bar's button, and the dialog with a team's batches.
import { Plus, Rows3 } from 'lucide-react';
import { type ReactElement, useEffect, useEffectEvent, useRef, useState } from 'react';
import { describeProgress, isUnderWay } from '@domain/features/batch-results';
import type { Batch } from '@protocol/views/batch';
import { desktop } from '../../bridge/api';
import { useCall } from '../../bridge/use-call';
import { useTeamPath } from '../../entities/team/store';
import { useCommands } from '../../entities/window/commands';
import { useView } from '../../entities/window/view';
import { Button, IconButton } from '../../ui/controls/button';
import { Select } from '../../ui/controls/fields';
import { Sheet } from '../../ui/overlays/sheet';
import { toast } from '../../ui/overlays/toasts';
import { Pending } from '../../ui/states';
import { when } from '../../ui/text/format';
import { REST_MS, fileName } from './actions';
import { BatchView } from './batch-view';
import { BatchForm } from './form';
import './batches.css';

/** Tells a user who is not looking that a batch has stopped. */
function useEndings(batches: Batch[] | undefined, isShown: boolean, show: (id: string) => void): void {
  const running = useRef(new Set<string>());
  const announce = useEffectEvent((batch: Batch) => {
    const [title, body] = [`The batch over ${fileName(batch.source)} has stopped`, describeProgress(batch)];
    const run = (): void => show(batch.batch_id);
    if (!isShown) toast({ text: `${title}: ${body}.`, action: { label: 'Show', run } });
    if (useView.getState().notifications && !document.hasFocus())
      void desktop?.notify({ title, body }).then((isClicked) => isClicked && run());
  });
  useEffect(() => {
    for (const batch of batches ?? []) {
      if (isUnderWay(batch)) running.current.add(batch.batch_id);
      else if (running.current.delete(batch.batch_id) && batch.counts.waiting === 0) announce(batch);
    }
  }, [batches]);
}

export function Batches(): ReactElement {
  const { value: batches, problem } = useCall('batch.list', { team_path: useTeamPath() }, 'batches', REST_MS);
  const [isOpen, setOpen] = useState(false);
  const [chosen, setChosen] = useState<string>();
  const [form, setForm] = useState<{ earlier?: Batch }>();
  const live = batches?.find(isUnderWay);
  const cutOff = batches?.find(({ state }) => state === 'interrupted');
  const batch = batches?.find(({ batch_id }) => batch_id === chosen) ?? live ?? cutOff ?? batches?.[0];
  function show(id?: string): void {
    setChosen(id);
    setForm(undefined);
    setOpen(true);
  }
  useEndings(batches, isOpen, show);
  useCommands([
    {
      id: 'batch.new',
      label: 'New batch…',
      group: 'Batches',
      Icon: Rows3,
      words: 'rows spreadsheet csv',
      run: () => (setForm({}), setOpen(true)),
    },
    { id: 'batch.show', label: 'Show the batches', group: 'Batches', Icon: Rows3, run: () => show(chosen) },
  ]);

  const marked = live ?? cutOff;
  const tools = batches && batch && (
    <>
      <Select
        aria-label="Batch"
        className="batch-choice"
        placeholder={
          form ? (form.earlier ? `Changing ${fileName(form.earlier.source)}` : 'A new batch') : undefined
        }
        value={form ? undefined : batch.batch_id}
        options={batches.map((one) => [
          one.batch_id,
          `${fileName(one.source)} → ${fileName(one.out)}, ${when(one.created_at)}`,
        ])}
        onChange={(id) => id && show(id)}
      />
      {!form && (
        <Button look="quiet" Icon={Plus} onClick={() => setForm({})}>
          New batch
        </Button>
      )}
    </>
  );
  return (
    <>
      {marked ? (
        <Button look="quiet" className="batch-mark" onClick={() => show(marked.batch_id)}>
          <Rows3 />
          {live
            ? `Batch: ${live.counts.completed + live.counts.failed}/${live.counts.all}`
            : 'Batch interrupted'}
        </Button>
      ) : (
        <IconButton label="Batches" Icon={Rows3} onClick={() => setOpen(true)} />
      )}
      {isOpen && (
        <Sheet wide title="Batches" tools={tools} onClose={() => setOpen(false)}>
          {!batches ? (
            <Pending problem={problem} />
          ) : form || !batch ? (
            <BatchForm key={form?.earlier?.batch_id} earlier={form?.earlier} onStarted={show} />
          ) : (
            <BatchView
              key={batch.batch_id}
              batch={batch}
              onEdit={() => setForm({ earlier: batch })}
              onLeave={() => setOpen(false)}
            />
          )}
        </Sheet>
      )}
    </>
  );
}
