import { Gauge, GitBranch, Pause, Play, RotateCw } from 'lucide-react';
import type { ReactElement } from 'react';
import type { RunSummary } from '@protocol/events/events';
import { api } from '../../../bridge/api';
import { openFork } from '../../../entities/chat/store';
import { useRun } from '../../../entities/run/store';
import { FreeSpaceButton, isDiskFull } from '../../../entities/window/free-space';
import { ProblemCallout } from '../../../entities/window/problem-callout';
import { Button } from '../../../ui/controls/button';
import { PhaseStatus } from '../../../ui/looks/phase';
import { Callout } from '../../../ui/states';
import { resumeRun, send } from '../send';
import { Stall } from './stall';

/** Why a run gave no answer, and the way on from there. */
export function Ending({ run, isLast }: { run: RunSummary; isLast: boolean }): ReactElement | null {
  const { run_id, status, error } = run;
  const { state } = useRun(run_id);
  const awaitsAnswer = state?.openApprovals()[0] ?? state?.openQuestions()[0];
  const retry = isLast && (
    <Button Icon={RotateCw} onClick={() => void send(run.prompt, run.to)}>
      Retry
    </Button>
  );
  const stop = <Button onClick={() => api.call('run.stop', { run_id })}>Stop</Button>;
  if (state?.limit && state.isAtLimit() && status !== 'running')
    return (
      <Callout
        tone="amber"
        Icon={Gauge}
        message={state.limit.problem.message}
        hint="Its work is kept, and it can go on with as much again."
      >
        <Button look="primary" Icon={Play} onClick={() => resumeRun(run_id, true)}>
          Continue
        </Button>
        {stop}
      </Callout>
    );
  switch (status) {
    case 'running':
      return state && isLast ? <Stall run={run} state={state} /> : null;
    case 'completed':
      return null;
    case 'failed':
      return (
        <ProblemCallout message="The run failed." {...error}>
          {state?.endedAtLimit() && !state.start.imported && (
            <Button Icon={GitBranch} onClick={() => openFork({ run_id, seq: run.last_seq, more: true })}>
              Continue in a fork
            </Button>
          )}
          {retry}
        </ProblemCallout>
      );
    case 'cancelled':
      return (
        <div className="row stopped">
          <PhaseStatus phase="stopped" label="This run was stopped." />
          {retry}
        </div>
      );
    case 'paused':
    case 'interrupted':
      return (
        <Callout
          tone="amber"
          Icon={Pause}
          message={status === 'paused' ? 'This run is paused.' : 'This run was interrupted.'}
          hint={
            error
              ? [error.message, error.hint].join(' ')
              : awaitsAnswer
                ? 'It goes on when you answer.'
                : 'It can go on from its last finished step.'
          }
        >
          <Button look={awaitsAnswer ? 'plain' : 'primary'} Icon={Play} onClick={() => resumeRun(run_id)}>
            Resume
          </Button>
          {isDiskFull(error) && <FreeSpaceButton />}
          {stop}
        </Callout>
      );
  }
}
