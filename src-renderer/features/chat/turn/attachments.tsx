import { Download, File } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { attachmentsIn } from '@domain/files/results';
import type { RunState } from '@domain/run/run-state';
import { Button, IconButton } from '../../../ui/controls/button';
import { Viewer, save, sizeOf } from '../attachments/viewer';

const FIRST_SHOWN = 6;
/** The files that a run made or changed. */
export function Attachments({ runId, state }: { runId: string; state: RunState }): ReactElement | null {
  const [viewed, setViewed] = useState<string>();
  const [all, setAll] = useState(false);
  const files = attachmentsIn(state);
  if (files.length === 0) return null;
  return (
    <>
      <ul className="attachments" aria-label="Files">
        {(all ? files : files.slice(0, FIRST_SHOWN)).map((file) => (
          <li key={file.path} className="box">
            <Button look="quiet" Icon={File} title={file.path} onClick={() => setViewed(file.path)}>
              <span className="clip">{file.path}</span>
              <span className="faint">{sizeOf(file)}</span>
            </Button>
            <IconButton label={`Save ${file.path}`} Icon={Download} onClick={() => save(runId, file.path)} />
          </li>
        ))}
        {!all && files.length > FIRST_SHOWN && (
          <li className="box">
            <Button look="quiet" onClick={() => setAll(true)}>
              {files.length - FIRST_SHOWN} more
            </Button>
          </li>
        )}
      </ul>
      {viewed && <Viewer runId={runId} path={viewed} onClose={() => setViewed(undefined)} />}
    </>
  );
}
