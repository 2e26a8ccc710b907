import type { ReactElement } from 'react';
import { shortName } from '@domain/providers';
import { caseInWords } from '@domain/scores/words';
import type { CheckResult, Trial } from '@protocol/team/checks';
import { api } from '../../bridge/api';
import { openChat } from '../../entities/chat/store';
import { teamPath } from '../../entities/team/store';
import { showTrace } from '../../entities/window/selection';
import { Button } from '../../ui/controls/button';
import { Status } from '../../ui/looks/phase';
import { Sheet } from '../../ui/overlays/sheet';
import { orToast, toast } from '../../ui/overlays/toasts';
import { Callout } from '../../ui/states';
import { counted, duration } from '../../ui/text/format';
import { Diff } from './diff';
import { VERDICTS, titleOf } from './looks';

const MOST_SHOWN = 200;

export async function showRun({ run_id }: Trial): Promise<void> {
  await openChat((await api.call('run.get', { run_id })).chat_id);
  showTrace(run_id);
}

async function keep(id: string, { run_id }: Trial): Promise<void> {
  await api.call('check.record', { team_path: teamPath(), id, run_id });
  toast({ text: 'Offline runs now play this run’s replies.' });
}

interface TrialsProps {
  name: string;
  result: CheckResult;
  onClose: () => void;
}

/** Each run behind one cell of the table, and why it did not pass. */
export function Trials({ name, result, onClose }: TrialsProps): ReactElement {
  const { id, trials, problem, offline } = result;
  const failuresFirst = trials.toSorted(
    (a, b) => Number(a.verdict === 'passed') - Number(b.verdict === 'passed'),
  );
  return (
    <Sheet
      title={name}
      tools={<span className="faint trials-column">{titleOf(result)}</span>}
      onClose={onClose}
    >
      <div className="trials pane-body stack">
        {problem && <Callout {...problem} />}
        {failuresFirst.slice(0, MOST_SHOWN).map((trial) => (
          <section key={trial.run_id} className="stack">
            <header className="row">
              <Status {...VERDICTS[trial.verdict]} />
              <span className="faint clip grow">
                {[
                  ...trial.models.map(shortName),
                  counted(trial.tokens, 'token'),
                  duration(trial.milliseconds),
                ].join(' · ')}
              </span>
              {!offline && trial.verdict === 'passed' && !trial.case.row && !trial.is_deleted && (
                <Button look="quiet" onClick={() => keep(id, trial).then(onClose)}>
                  Keep as the recording
                </Button>
              )}
              <Button disabled={trial.is_deleted} onClick={() => void orToast(showRun(trial)).then(onClose)}>
                Show run
              </Button>
            </header>
            {trial.case.row && <p className="faint">{caseInWords(trial.case)}</p>}
            {trial.judged ? (
              <p>
                Model-judged, by {shortName(trial.judged.model)}: {trial.judged.reason}
              </p>
            ) : (
              trial.failures.map((failure) => <p key={failure}>{failure}</p>)
            )}
            {trial.drifts.map(({ message, diff }) => (
              <div key={message}>
                <p>{message}</p>
                {diff && <Diff lines={diff.split('\n')} />}
              </div>
            ))}
            {trial.drifts.length > 0 && (
              <p className="faint">
                The recorded replies were written for the team as it was. Run the check live, and keep a run
                that passes as the recording.
              </p>
            )}
          </section>
        ))}
        {trials.length > MOST_SHOWN && (
          <p className="faint">
            These are the first {MOST_SHOWN}. <code>muster test --json</code> gives all.
          </p>
        )}
      </div>
    </Sheet>
  );
}
