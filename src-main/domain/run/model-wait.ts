// Waiting for a model server that is busy or loading, as the journal has it and as a person is told of it.
import type { Step, StepInput } from '../../protocol/events/step';
import type { Problem } from '../../protocol/problem';
import type { Task } from './task';

/** The step that is open while a server cannot yet say what its model can do. */
export const WAIT_FOR_MODEL = 'wait_for_model';

export const isModelWait = (input: StepInput | undefined): boolean =>
  input?.kind === 'tool' && input.name === WAIT_FOR_MODEL && !input.skill;

/** For a failed try after which the server gets no calls for a while. */
export function describePause({ code, message, retry_after_seconds }: Problem): string | undefined {
  if (code !== 'model_busy' || retry_after_seconds === undefined) return undefined;
  return `Waiting ${Math.ceil(retry_after_seconds)} s for a busy server. ${message}`;
}

export function waitsForServer(task: Task): boolean {
  const steps = [...task.steps.values()];
  if (steps.some(({ input, outcome }) => !outcome && isModelWait(input))) return true;
  const isTry = ({ input, outcome }: Step): boolean => input?.kind === 'model' && outcome !== undefined;
  const latest = steps.findLast(isTry)?.outcome;
  return (
    latest?.kind === 'error' && latest.problem.code === 'model_busy' && steps.some(({ queued }) => queued)
  );
}
