import type { ReactElement } from 'react';
import type { Task } from '@domain/run/task';
import type { Step } from '@protocol/events/step';
import { PhaseStatus } from '../../ui/looks/phase';
import { useNow } from '../../ui/use-now';
import type { Activity } from './activity';
import { useHasStreamed } from './streams';

/** A shorter wait is usual, and not worth counting. */
const COUNTED_FROM_SECONDS = 3;

/** A server sends nothing while it queues the call, loads the model or reads the prompt, which can take minutes. */
function ServerWait({ step }: { step: Step }): ReactElement {
  const now = useNow(1000);
  const seconds = Math.floor((now - step.startedAt) / 1000);
  const waited = seconds < 120 ? `${seconds} s` : `${Math.floor(seconds / 60)} min`;
  const label =
    seconds < COUNTED_FROM_SECONDS ? 'Waiting for the server' : `Waiting for the server, ${waited}`;
  return <PhaseStatus phase="waiting" label={label} />;
}

interface TaskStatusProps extends Activity {
  runId: string;
  /** Left out for a moment in the past, whose streams are gone. */
  task: Task | undefined;
}

/** A task's activity, which tells a model that writes from a server that has not begun to answer. */
export function TaskStatus({ runId, task, phase, label }: TaskStatusProps): ReactElement {
  const steps = phase === 'thinking' && task ? [...task.steps.values()] : [];
  const call = steps.find(({ input, outcome }) => input?.kind === 'model' && !outcome);
  const begun = useHasStreamed(runId, task?.id, call?.id);
  return call && !begun ? <ServerWait step={call} /> : <PhaseStatus phase={phase} label={label} />;
}
