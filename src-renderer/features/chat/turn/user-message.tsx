import { FileText } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { type Attached, fileNameOf, splitMessage } from '@domain/files/attached';
import { SentThumbnail, isPicture } from '../attachments/thumbnail';
import { Viewer } from '../attachments/viewer';
import '../uploads.css';

/** Each file as one line, which opens it. A quoted one unfolds. */
export function MessageFiles({ runId, files }: { runId: string; files: Attached[] }): ReactElement {
  const [viewed, setViewed] = useState<string>();
  return (
    <>
      {files.map((file, at) => {
        const { path, text } = file;
        const line = (
          <>
            {isPicture(path) ? <SentThumbnail runId={runId} path={path} /> : <FileText />}{' '}
            <span className="clip" title={path}>
              {fileNameOf(file)}
            </span>
          </>
        );
        return text === undefined ? (
          <button key={at} type="button" className="said-file row inset" onClick={() => setViewed(path)}>
            {line}
          </button>
        ) : (
          <details key={at} className="said-file inset">
            <summary className="row">{line}</summary>
            <p className="plain-text">{text}</p>
          </details>
        );
      })}
      {viewed && <Viewer runId={runId} path={viewed} onClose={() => setViewed(undefined)} />}
    </>
  );
}

interface UserMessageProps {
  runId: string;
  message: string;
  picked?: boolean;
  note?: string;
}

export function UserMessage({ runId, message, picked, note }: UserMessageProps): ReactElement {
  const { words, files } = splitMessage(message);
  return (
    <div className="bubble" data-picked={picked}>
      {note && <span className="field-note">{note}</span>}
      {words && <p className="plain-text">{words}</p>}
      <MessageFiles runId={runId} files={files} />
    </div>
  );
}
