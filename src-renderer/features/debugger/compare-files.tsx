import type { ReactElement } from 'react';
import type { Notice } from '@protocol/api';
import { useCall } from '../../bridge/use-call';
import { FileChanges } from '../../entities/run/file-changes';
import { Pending } from '../../ui/states';

const LABELS = { added: 'Only in B', modified: 'Differs', deleted: 'Only in A' };

/** A run that goes on is compared again when it ends or waits, not at each of its events. */
export const settles =
  (...runIds: string[]) =>
  (notice: Notice): boolean =>
    notice.type === 'run' && runIds.includes(notice.run.run_id) && notice.run.status !== 'running';

/** The files as run A left them, against run B's. */
export function ComparedFiles({ a, b }: { a: string; b: string }): ReactElement {
  const { value, problem } = useCall('changes.compare', { a, b }, settles(a, b));
  return (
    <tbody>
      <tr>
        <th scope="row">Files</th>
        <td colSpan={2}>
          {!value ? (
            <Pending problem={problem} />
          ) : value.files.length === 0 ? (
            <span className="faint">{value.note ?? 'The runs left the same files.'}</span>
          ) : (
            <FileChanges
              label="Files that differ"
              files={value.files}
              opened={value.files.length === 1}
              lookOf={({ change }) => ({ label: LABELS[change] })}
            />
          )}
        </td>
      </tr>
    </tbody>
  );
}
