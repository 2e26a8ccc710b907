import { FileText } from 'lucide-react';
import type { ReactElement } from 'react';
import { splitMessage } from './attached';
import './uploads.css';

/** The user's message, with each of its files as one line. A quoted one unfolds. */
export function Said({ message, picked }: { message: string; picked: boolean }): ReactElement {
  const { words, files } = splitMessage(message);
  return (
    <div className="bubble" data-picked={picked}>
      {words && <p className="plain-text">{words}</p>}
      {files.map(({ path, text }, at) => {
        const line = (
          <>
            <FileText /> <span className="clip">{path}</span>
          </>
        );
        return text === undefined ? (
          <p key={at} className="said-file row">
            {line}
          </p>
        ) : (
          <details key={at} className="said-file">
            <summary className="row">{line}</summary>
            <p className="plain-text">{text}</p>
          </details>
        );
      })}
    </div>
  );
}
