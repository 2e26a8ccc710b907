import { toProblem } from '../../domain/problem';
import { costOf } from '../../domain/run/usage';
import { onServer, serversOf } from '../../models/pool';
import { type ChatRequest, providerFor } from '../../models/provider';
import { busyPause } from '../../models/retry';
import { watchedCall } from '../../models/watched-call';
import type { ModelInput, StepOutcome } from '../../protocol/events/step';
import type { TaskConnection } from '../task-connection';

interface TaskModel {
  /** The record that the task last put in the journal. */
  journaled?: string;
  /** How many tries running have found the server busy. */
  refusals: number;
}

const tasks = new WeakMap<TaskConnection, TaskModel>();

function taskModelOf(connection: TaskConnection): TaskModel {
  const state = tasks.get(connection) ?? { refusals: 0 };
  tasks.set(connection, state);
  return state;
}

/** One try, as the step `stepId`. A failure is an outcome. */
export async function callModel(
  connection: TaskConnection,
  stepId: string,
  input: ModelInput,
  request: Omit<ChatRequest, 'signal' | 'onText'>,
): Promise<StepOutcome> {
  const { model } = connection.brief;
  const task = taskModelOf(connection);
  const record = JSON.stringify(request.capabilities);
  const capabilities = task.journaled === record ? undefined : request.capabilities;
  task.journaled = record;
  return connection.step(stepId, { ...input, capabilities }, async (server) => {
    const provider = await providerFor(onServer(model, server));
    try {
      const onText = connection.streamTo(stepId);
      const reply = await watchedCall(provider, model, {
        ...request,
        signal: connection.signal,
        onText,
      });
      task.refusals = 0;
      return { kind: 'reply', reply: { ...reply, cost: costOf(reply, model) } };
    } catch (error) {
      const failure = toProblem(error);
      if (failure.code === 'model_busy' && failure.retryable) {
        // The engine leaves the server alone for this long, with the next try in its queue.
        const retry_after_seconds = failure.retry_after_seconds ?? busyPause(task.refusals++);
        return { kind: 'error', problem: { ...failure, retry_after_seconds } };
      }
      // Another server of the pool may be up, or have the model.
      const elsewhere =
        serversOf(model).length > 1 &&
        ['model_server_down', 'model_missing', 'model_silent'].includes(failure.code);
      return { kind: 'error', problem: elsewhere ? { ...failure, retryable: true } : failure };
    }
  });
}
