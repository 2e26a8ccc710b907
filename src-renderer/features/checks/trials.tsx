import type { ReactElement } from 'react';
import type { CheckResult, Trial } from '@protocol/team/checks';
import { api } from '../../bridge/api';
import { openChat } from '../../entities/chat/store';
import { teamPath } from '../../entities/team/store';
import { showTrace } from '../../entities/window/selection';
import { Button } from '../../ui/controls/button';
import { Status } from '../../ui/looks/phase';
import { Sheet } from '../../ui/overlays/sheet';
import { attempt, toast } from '../../ui/overlays/toasts';
import { Callout } from '../../ui/states';
import { counted, duration } from '../../ui/text/format';
import { VERDICTS, titleOf } from './looks';

async function showRun({ run_id }: Trial): Promise<void> {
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
  return (
    <Sheet
      title={name}
      tools={<span className="faint trials-column">{titleOf(result)}</span>}
      onClose={onClose}
    >
      <div className="trials pane-body stack">
        {problem && <Callout {...problem} />}
        {trials.map((trial) => (
          <section key={trial.run_id} className="stack">
            <header className="row">
              <Status {...VERDICTS[trial.verdict]} />
              <span className="faint clip grow">
                {[...trial.models, counted(trial.tokens, 'token'), duration(trial.milliseconds)].join(' · ')}
              </span>
              {!offline && trial.verdict === 'passed' && (
                <Button
                  look="quiet"
                  onClick={() => void attempt(keep(id, trial)).then((kept) => kept && onClose())}
                >
                  Keep as the recording
                </Button>
              )}
              <Button onClick={() => void attempt(showRun(trial)).then(onClose)}>Show run</Button>
            </header>
            {trial.failures.map((failure) => (
              <p key={failure}>{failure}</p>
            ))}
            {trial.drifts.map(({ message, diff }) => (
              <div key={message}>
                <p>{message}</p>
                {diff && (
                  <pre className="drift box">
                    {diff.split('\n').map((line, at) => (
                      <span key={at} data-sign={line[0]}>
                        {line}
                      </span>
                    ))}
                  </pre>
                )}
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
      </div>
    </Sheet>
  );
}
