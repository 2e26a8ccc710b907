import { RotateCw, Timer } from 'lucide-react';
import type { ReactElement } from 'react';
import { lastWordAt } from '../../../entities/run/streams';
import { Button } from '../../../ui/controls/button';
import { Callout } from '../../../ui/states';
import { useNow } from '../../../ui/use-now';
import { stopAndRetry } from '../send';
import type { InRun } from './in-run';

/** A local model may take minutes to read its prompt. Once it writes, a pause is unusual. */
const SECONDS = { inMidReply: 20, beforeReply: 180 };

/** Counts how long a model has been silent, once that is longer than usual. */
export function Stall({ run, state }: InRun): ReactElement | null {
  const now = useNow(1000);
  const [stalled] = [...state.openTasks].flatMap(({ id: task_id, agentId, steps }) =>
    [...steps.values()].flatMap(({ id: step_id, input, outcome, queued, startedAt }) => {
      if (input?.kind !== 'model' || outcome || queued) return [];
      const last = lastWordAt({ run_id: run.run_id, task_id, step_id });
      const seconds = Math.floor((now - (last ?? startedAt)) / 1000);
      return seconds < (last ? SECONDS.inMidReply : SECONDS.beforeReply) ? [] : [{ agentId, seconds }];
    }),
  );
  if (!stalled) return null;
  return (
    <Callout
      tone="amber"
      Icon={Timer}
      message={`The model of ${state.nameOf(stalled.agentId)} is silent.`}
      hint="It may only be slow. Retry stops this run, and asks again with what was done so far."
    >
      <Button Icon={RotateCw} onClick={() => stopAndRetry(run)}>
        Retry
      </Button>
      <span className="faint" role="timer">
        Nothing for {stalled.seconds} s
      </span>
    </Callout>
  );
}
