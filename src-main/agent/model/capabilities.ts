import { toProblem } from '../../domain/problem';
import { WAIT_FOR_MODEL } from '../../domain/run/model-wait';
import { corrected } from '../../models/learned';
import { providerFor } from '../../models/provider';
import { withRetries } from '../../models/retry';
import type { StepOutcome } from '../../protocol/events/step';
import type { Problem } from '../../protocol/problem';
import type { ModelCapabilities } from '../../protocol/team/model';
import type { TaskConnection } from '../task-connection';

const WAIT_STEP = 'wait';
const CAPABILITIES_KEPT_MS = 30_000;

const known = new Map<string, { capabilities: ModelCapabilities; until: number }>();
const ofTasks = new WeakMap<TaskConnection, Promise<ModelCapabilities>>();

/** What the task's model can do. Ask before each new call: it is cheap, and a refusal may have corrected it. */
export async function capabilitiesOf(connection: TaskConnection): Promise<ModelCapabilities> {
  const { model } = connection.brief;
  if (model.recorded) return model.recorded;
  // It is looked up once, so that a task's prompts keep their shape.
  const capabilities = (ofTasks.get(connection) ?? lookUp(connection)).then(
    (record) => corrected(model, record),
    (error: unknown) => {
      ofTasks.delete(connection);
      throw error;
    },
  );
  ofTasks.set(connection, capabilities);
  return capabilities;
}

/**
 * Whether the model is so small that a routine, which begins with one of `firstSteps`, takes the task. A task that has
 * begun goes on as it began, whatever its model is now.
 */
export async function followsRoutine(connection: TaskConnection, firstSteps: string[]): Promise<boolean> {
  if (firstSteps.some((id) => connection.recorded(id))) return true;
  const first = connection.recorded('m0')?.input;
  const { small, toolMode } =
    (first?.kind === 'model' && first.capabilities) || (await capabilitiesOf(connection));
  return small && toolMode === 'constrained';
}

/** A wait for a busy or loading server is a step, so that it shows, and counts against no time-out. */
async function lookUp(connection: TaskConnection): Promise<ModelCapabilities> {
  const {
    brief: { model },
    signal,
  } = connection;
  const key = JSON.stringify(model);
  const kept = known.get(key);
  const earlier = connection.recorded(WAIT_STEP);
  let waiting = earlier !== undefined && !earlier.outcome;
  let mayBegin = earlier === undefined;
  const beginWait = async ({ code, message: reason }: Problem): Promise<void> => {
    if (code !== 'model_busy' || !mayBegin) return;
    mayBegin = false;
    const input = { kind: 'tool' as const, name: WAIT_FOR_MODEL, arguments: { reason } };
    waiting = (await connection.call('begin_step', { step_id: WAIT_STEP, input })) === null;
  };
  const endWait = (outcome: StepOutcome): void => {
    if (waiting && !signal.aborted) connection.report('finish_step', { step_id: WAIT_STEP, outcome });
  };
  try {
    const provider = await providerFor(model);
    const isFresh = kept !== undefined && kept.until > Date.now();
    const capabilities = isFresh
      ? kept.capabilities
      : await withRetries(() => provider.describe(signal), signal, beginWait);
    if (!isFresh) known.set(key, { capabilities, until: Date.now() + CAPABILITIES_KEPT_MS });
    endWait({ kind: 'result', result: 'The server is ready.' });
    return capabilities;
  } catch (error) {
    endWait({ kind: 'error', problem: toProblem(error) });
    throw error;
  }
}
