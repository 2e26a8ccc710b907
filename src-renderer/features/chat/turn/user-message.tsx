import { FileText } from 'lucide-react';
import type { ReactElement } from 'react';
import { type Attached, fileNameOf, splitMessage } from '@domain/files/attached';
import '../uploads.css';

/** Each file as one line. A quoted one unfolds. */
export function MessageFiles({ files }: { files: Attached[] }): ReactElement[] {
  return files.map((file, at) => {
    const { path, text } = file;
    const line = (
      <>
        <FileText />{' '}
        <span className="clip" title={path}>
          {fileNameOf(file)}
        </span>
      </>
    );
    return text === undefined ? (
      <p key={at} className="said-file row inset">
        {line}
      </p>
    ) : (
      <details key={at} className="said-file inset">
        <summary className="row">{line}</summary>
        <p className="plain-text">{text}</p>
      </details>
    );
  });
}

interface UserMessageProps {
  message: string;
  picked?: boolean;
  note?: string;
}

export function UserMessage({ message, picked, note }: UserMessageProps): ReactElement {
  const { words, files } = splitMessage(message);
  return (
    <div className="bubble" data-picked={picked}>
      {note && <span className="field-note">{note}</span>}
      {words && <p className="plain-text">{words}</p>}
      <MessageFiles files={files} />
    </div>
  );
}
