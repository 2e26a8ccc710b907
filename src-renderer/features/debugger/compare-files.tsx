import type { ReactElement } from 'react';
import { useCall } from '../../bridge/use-call';
import { FileChanges } from '../../state/file-changes';
import { Callout, Loading } from '../../ui/states';

const LABELS = { added: 'Only in B', modified: 'Differs', deleted: 'Only in A' };

/** The files as run A left them, against run B's. */
export function ComparedFiles({ a, b }: { a: string; b: string }): ReactElement {
  const { value, problem } = useCall(
    'changes.compare',
    { a, b },
    (notice) =>
      notice.type === 'run' && [a, b].includes(notice.run.run_id) && notice.run.status !== 'running',
  );
  return (
    <tbody>
      <tr>
        <th scope="row">Files</th>
        <td colSpan={2}>
          {!value ? (
            problem ? (
              <Callout {...problem} />
            ) : (
              <Loading />
            )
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
