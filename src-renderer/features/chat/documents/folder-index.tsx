// For a team that searches documents: indexes the chat's folder ahead of its questions, and shows how far that is.
import { Download, FolderSearch } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { isAskTeam } from '@domain/team/ask-team';
import { searcherOf } from '@domain/team/folder';
import { describeIndexing } from '@domain/words/search-index';
import type { IndexReport } from '@protocol/views/search-index';
import { api } from '../../../bridge/api';
import { type Answer, answerOf, useCall } from '../../../bridge/use-call';
import { useChatChoices } from '../../../entities/chat/choices';
import { runningIn, useChat } from '../../../entities/chat/store';
import { DownloadState } from '../../../entities/settings/model-download';
import { EMBEDDER_LABEL, downloadEmbedder, useEmbedderDownload } from '../../../entities/settings/models';
import { useTeam } from '../../../entities/team/store';
import { Button } from '../../../ui/controls/button';
import { counted } from '../../../ui/text/format';
import './documents.css';

/** What is over sooner is not worth showing. */
const PROGRESS_REST_MS = 300;

function Progress(): ReactElement | null {
  const { value } = useCall('index.progress', {}, 'index', PROGRESS_REST_MS);
  if (!value) return null;
  return (
    <div className="download stack">
      <div className="row">
        <span className="grow clip">{describeIndexing(value)}</span>
        {value.stage === 'meaning' && <span className="faint">You can ask now</span>}
        <Button look="quiet" aria-label="Stop indexing" onClick={() => api.call('index.stop', {})}>
          Stop
        </Button>
      </div>
      <progress aria-label="Indexing the folder" value={value.done} max={value.total} />
    </div>
  );
}

function Summary({ report: { documents, unread, meaning } }: { report: IndexReport }): ReactElement {
  const underWay = useEmbedderDownload();
  if (underWay) return <DownloadState download={underWay} onRetry={downloadEmbedder} />;
  const how = meaning.state === 'whole' ? 'by words and meaning' : 'by words only';
  const summary = `${counted(documents, 'document')}, searched ${how}`;
  const why = meaning.state === 'failed' ? [meaning.why] : [];
  const details = [...why, ...unread.slice(0, 200).map((one) => one.why)];
  return (
    <div className="folder-index row">
      <FolderSearch />
      {details.length === 0 ? (
        <span className="grow">{summary}</span>
      ) : (
        <details className="grow">
          <summary>
            {summary}
            {unread.length > 0 && `; ${counted(unread.length, 'file')} not searched`}
          </summary>
          <ul tabIndex={0}>
            {details.map((text, at) => (
              <li key={at}>{text}</li>
            ))}
          </ul>
        </details>
      )}
      {meaning.state === 'no_model' && (
        <Button look="quiet" Icon={Download} title={`Downloads ${EMBEDDER_LABEL}`} onClick={downloadEmbedder}>
          Add meaning
        </Button>
      )}
    </div>
  );
}

function Index({ team_path, workspace }: { team_path: string; workspace?: string }): ReactElement | null {
  const [{ value, problem }, setAnswer] = useState<Answer<IndexReport>>({});
  const isRunning = useChat((chat) => runningIn(chat) !== undefined);
  const isStopped = problem?.code === 'cancelled';

  useEffect(() => {
    if (isRunning || isStopped) return undefined;
    const done = new AbortController();
    const update = (): void =>
      void answerOf(api.call('index.update', { team_path, workspace, unasked: true })).then(
        (next) => done.signal.aborted || setAnswer(next),
      );
    update();
    // Files change while the user is in another program.
    window.addEventListener('focus', update, done);
    const unsubscribe = api.subscribe(({ type }) => type === 'models' && update());
    return () => {
      done.abort();
      unsubscribe();
    };
  }, [team_path, workspace, isRunning, isStopped]);

  if (isRunning) return null;
  return (
    <section className="folder-index-state stack" aria-label="Search index">
      <Progress />
      {value && <Summary report={value} />}
      {problem && (
        <div className="folder-index row">
          <span className="grow">{problem.message}</span>
          {isStopped && (
            <Button look="quiet" onClick={() => setAnswer({})}>
              Go on
            </Button>
          )}
        </div>
      )}
    </section>
  );
}

export function FolderIndex(): ReactElement | null {
  const file = useTeam((store) => store.file);
  const { folder, isChosen } = useChatChoices();
  if (!file?.trusted || !folder || !searcherOf(file.team)) return null;
  const workspace = isChosen && !isAskTeam(file.team) ? folder : undefined;
  return <Index key={`${file.path} ${folder}`} team_path={file.path} workspace={workspace} />;
}
