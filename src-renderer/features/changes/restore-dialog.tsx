import type { ReactElement } from 'react';
import { RESTORE_WORDS, describeRestoration, describeUnsure, verbsFor } from '@domain/files/versions';
import type { Input } from '@protocol/api';
import { api } from '../../bridge/api';
import { useCall } from '../../bridge/use-call';
import { FileChanges } from '../../entities/run/file-changes';
import { Dialog } from '../../ui/overlays/dialog';
import { toast } from '../../ui/overlays/toasts';
import { Pending } from '../../ui/states';
import { counted } from '../../ui/text/format';

export interface PlannedRestore {
  title: string;
  request: Omit<Input<'changes.restore'>, 'dry_run'>;
}

/** Shows what an undo, a redo or an apply would do, and then does it. */
export function RestoreDialog({
  title,
  request,
  folder,
  onClose,
}: PlannedRestore & { folder: string; onClose: () => void }): ReactElement {
  const { action } = request;
  const { value: preview, problem } = useCall('changes.restore', { ...request, dry_run: true });
  const { done = [], left = [] } = preview ?? {};
  const run = async (): Promise<void> =>
    toast({ text: describeRestoration(action, await api.call('changes.restore', request)) });
  return (
    <Dialog
      title={title}
      description={`This changes files in ${folder}, and can itself be undone.`}
      action={{ label: RESTORE_WORDS[action].label, disabled: done.length === 0, run }}
      onClose={onClose}
    >
      <div className="restoration stack">
        {!preview && <Pending problem={problem} />}
        {preview && done.length + left.length === 0 && (
          <p className="faint">The files are that way already.</p>
        )}
        {done.length > 0 && (
          <section>
            <h3>{counted(done.length, 'file')} will change</h3>
            <FileChanges
              label="Files that will change"
              files={done}
              opened={done.length === 1}
              lookOf={(file) => ({ label: verbsFor(action, file).will })}
            />
          </section>
        )}
        {preview?.unsure && <p className="field-note">{describeUnsure(preview.unsure)}</p>}
        {left.length > 0 && (
          <section>
            <h3>{counted(left.length, 'file')} will be left</h3>
            <FileChanges
              label="Files that will be left"
              files={left}
              lookOf={({ reason }) => ({ label: 'Leave', note: reason })}
            />
          </section>
        )}
      </div>
    </Dialog>
  );
}
