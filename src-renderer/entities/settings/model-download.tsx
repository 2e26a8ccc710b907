import { FileUp } from 'lucide-react';
import type { ReactElement } from 'react';
import { describeProgress } from '@domain/words/downloads';
import type { Download } from '@protocol/views/model-setup';
import { api, desktop } from '../../bridge/api';
import { Button } from '../../ui/controls/button';
import { FileButton } from '../../ui/controls/files';
import { Callout } from '../../ui/states';
import './model-download.css';

interface DownloadProps {
  download: Download;
  onRetry: () => void;
}

/** A download's progress, or why it failed. */
export function DownloadState({ download, onRetry }: DownloadProps): ReactElement {
  const { provider, name, completed, total, problem } = download;
  const cancel = (): Promise<unknown> => api.call('models.cancel', { provider, name });
  if (problem) {
    return (
      <Callout {...problem} onRetry={problem.code === 'bad_input' ? undefined : onRetry}>
        <Button look="quiet" onClick={cancel}>
          Dismiss
        </Button>
      </Callout>
    );
  }
  return (
    <div className="download stack">
      <div className="row">
        <span className="grow clip">{name}</span>
        <span className="faint">{describeProgress(download)}</span>
        <Button look="quiet" aria-label={`Stop downloading ${name}`} onClick={cancel}>
          Stop
        </Button>
      </div>
      <progress aria-label={`Downloading ${name}`} value={completed} max={total || 1} />
    </div>
  );
}

/** A browser does not give a file's path, so there is no such button in one. */
export function GgufButton({ onChoose }: { onChoose: (path: string) => void }): ReactElement | null {
  const shell = desktop;
  if (!shell) return null;
  return (
    <FileButton Icon={FileUp} accept=".gguf" onFiles={([file]) => onChoose(shell.pathOf(file))}>
      Use a GGUF file
    </FileButton>
  );
}
