import { type ReactElement, useState } from 'react';
import { sizeInWords } from '@domain/words/storage';
import { useCall } from '../../bridge/use-call';
import { DeleteDialog } from '../../entities/run/delete-dialog';
import { showDialog } from '../../entities/window/dialogs';
import { Button } from '../../ui/controls/button';
import { SelectField } from '../../ui/controls/fields';
import { Pending } from '../../ui/states';
import { counted } from '../../ui/text/format';
import './storage.css';

const DAY_MS = 86_400_000;
const AGES = [
  ['90', 'more than 90 days ago'],
  ['30', 'more than 30 days ago'],
  ['7', 'more than 7 days ago'],
  ['0', 'at any time'],
] as const;
type Days = (typeof AGES)[number][0];

function Sizes(): ReactElement {
  const { value, problem } = useCall('storage.info', {}, 'run_deleted');
  if (!value) return <Pending problem={problem} />;
  const sizes = [
    [`Journal, with ${counted(value.runs, 'run')}`, value.journal_bytes],
    ['File versions, for undo', value.versions_bytes],
    ['Backups', value.backup_bytes],
    ['Free on this disk', value.free_bytes],
  ] as const;
  return (
    <>
      <ul className="entries sizes" aria-label="Sizes">
        {sizes.map(([label, bytes]) => (
          <li key={label} className="row">
            <span className="grow">{label}</span>
            {sizeInWords(bytes)}
          </li>
        ))}
      </ul>
      <p className="field-note">
        Muster's data is in {value.home}. You can delete what its <code>backups</code> folder holds.
      </p>
    </>
  );
}

export function Storage(): ReactElement {
  const [days, setDays] = useState<Days>('30');
  const [endedBefore, setEndedBefore] = useState<number>();
  // The space comes back after the runs have gone, so the sizes are read again once the dialog closes.
  const [deletions, setDeletions] = useState(0);
  return (
    <>
      <Sizes key={deletions} />
      <div className="storage-action">
        <SelectField
          label="Delete the runs that ended"
          options={AGES}
          value={days}
          onChange={(chosen = '30') => setDays(chosen)}
        />
        <Button onClick={() => setEndedBefore(Date.now() - Number(days) * DAY_MS)}>Delete runs…</Button>
      </div>
      <div className="storage-action">
        <p className="field-note">
          After a disk fault, a check reads every run, and saves all that it can of a damaged journal.
        </p>
        <Button onClick={() => showDialog('repair')}>Check the journal…</Button>
      </div>
      {endedBefore !== undefined && (
        <DeleteDialog
          title={`Delete the runs that ended ${new Map(AGES).get(days)}?`}
          loss="Their messages and traces are erased, in every team. Runs that can still be resumed are kept."
          which={{ ended_before: endedBefore }}
          onClose={() => {
            setEndedBefore(undefined);
            setDeletions(deletions + 1);
          }}
        />
      )}
    </>
  );
}
