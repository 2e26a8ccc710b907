import type { ReactElement } from 'react';
import { linesOfChange } from '@domain/scores/agent-changes';
import { spentInWords, tallyInWords } from '@domain/scores/words';
import { type ImproveResult, type Improvement, LEAST_CASES } from '@protocol/views/improvement';
import { api } from '../../../bridge/api';
import { useCall } from '../../../bridge/use-call';
import { requireSaved, teamPath, useTeamPath } from '../../../entities/team/store';
import { Button } from '../../../ui/controls/button';
import { Sheet } from '../../../ui/overlays/sheet';
import { toast } from '../../../ui/overlays/toasts';
import { Callout, Pending } from '../../../ui/states';
import { counted } from '../../../ui/text/format';
import { Diff } from '../diff';
import { CaseChanges } from '../history/comparison';
import { closeShown } from '../store';
import { Drafts } from './drafts';
import { Setup } from './setup';
import './improve.css';

const REST_MS = 300;

const discard = (): Promise<null> => api.call('improve.discard', { team_path: teamPath() });

async function accept(): Promise<void> {
  await requireSaved();
  await api.call('improve.accept', { team_path: teamPath() });
  closeShown();
  toast({ text: 'Changed the team. The YAML tab has its earlier versions.' });
}

function Result({ summary, changes, unseen }: ImproveResult): ReactElement {
  const marks = [
    unseen?.model_judged && 'model-judged',
    unseen?.model_labelled && `${unseen.model_labelled} model-labelled`,
  ];
  return (
    <>
      <h3>{summary}</h3>
      {unseen && (
        <p className="improve-scores">
          Unseen cases: {tallyInWords(unseen.before)} before, <strong>{tallyInWords(unseen.after)}</strong>{' '}
          after
          {marks.flatMap((mark) => (mark ? `, ${mark}` : []))}.
        </p>
      )}
      {changes.map((change) => (
        <div key={`${change.agent_id} ${change.field}`}>
          <p>
            {change.agent_name}: {change.field}
          </p>
          <Diff lines={linesOfChange(change)} />
        </div>
      ))}
      <div className="row">
        {changes.length > 0 && (
          <Button look="primary" onClick={accept}>
            Accept the change
          </Button>
        )}
        <Button onClick={discard}>{changes.length > 0 ? 'Discard' : 'Start over'}</Button>
      </div>
      {unseen && (
        <CaseChanges comparison={unseen.comparison} titles={['Before', 'After']} onLeave={closeShown} />
      )}
    </>
  );
}

function Progress({ progress }: Improvement): ReactElement {
  const { text = 'Starting', done = 0, of = 1 } = progress ?? {};
  return (
    <div className="row">
      <output className="clip grow">{of > 1 ? `${text}: case ${done + 1} of ${of}` : text}</output>
      <progress aria-label="This step" value={done} max={of} />
      <Button onClick={() => api.call('improve.stop', { team_path: teamPath() })}>Stop</Button>
    </div>
  );
}

function Body({ cases, search }: { cases: number; search: Improvement | null }): ReactElement {
  if (search?.result) return <Result {...search.result} />;
  if (search?.state === 'running') return <Progress {...search} />;
  if (cases < LEAST_CASES) return <Drafts cases={cases} />;
  return (
    <>
      <p>
        Muster tries changes to the agents on some of the team’s {counted(cases, 'case')}, and tests the best
        on the others. Each run works on a copy of the files. The team changes only if you accept.
      </p>
      {search?.problem && <Callout {...search.problem} />}
      <Setup earlier={search ?? undefined} />
    </>
  );
}

export function ImproveSheet(): ReactElement {
  const { value, problem } = useCall(
    'improve.get',
    { team_path: useTeamPath() },
    ({ type }) => type === 'improve' || type === 'checks',
    REST_MS,
  );
  const search = value?.search;
  return (
    <Sheet
      title="Improve the team"
      tools={search && <span className="faint clip">{spentInWords(search)}</span>}
      onClose={closeShown}
    >
      <div className="improve trials pane-body stack">
        {value ? <Body {...value} /> : <Pending problem={problem} />}
        {search && search.log.length > 0 && (
          <ol className="improve-log faint" aria-label="What was tried">
            {search.log.map((line, at) => (
              <li key={at}>{line}</li>
            ))}
          </ol>
        )}
      </div>
    </Sheet>
  );
}
