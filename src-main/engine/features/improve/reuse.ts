// A trial of a changed team begins as the trial before the change did. It pays only for what differs.
import type { RunState } from '../../../domain/run/run-state';
import { withoutSituation } from '../../../domain/run/situation';
import type { Task } from '../../../domain/run/task';
import { type ModelInput, RECORDED, type Step, type StepOutcome } from '../../../protocol/events/step';

/** Each trial has a copy of the workspace, at another path. */
function asked({ model, mode, kept, added, tools, format }: ModelInput): string {
  return JSON.stringify([model, mode, kept, added, tools, format], (_, value: unknown) =>
    typeof value === 'string' ? withoutSituation(value) : value,
  );
}

export const isReused = ({ input }: Step): boolean => input?.kind === 'model' && input.server === RECORDED;

/**
 * The earlier run's reply to the same call. A prompt is stored as a change to its task's last, so it is the same only
 * if every one before it was. Skills run again, so that the trial's files are really there.
 */
export function replyFrom(
  earlier: RunState,
  task: Task,
  stepId: string,
  input: ModelInput,
): StepOutcome | undefined {
  const { input: was, outcome } = earlier.tasks.get(task.id)?.steps.get(stepId) ?? {};
  if (was?.kind !== 'model' || outcome?.kind !== 'reply' || asked(was) !== asked(input)) return undefined;
  const hasLeft = [...task.steps.values()].some((step) => step.input?.kind === 'model' && !isReused(step));
  return hasLeft ? undefined : outcome;
}
