// The commands that this process runs in the background. They outlast their task, until the engine has them stopped.
import { toProblem } from '../../domain/problem';
import type { CommandResult } from '../../skills/api';
import type { BackgroundOrder } from '../../skills/runner';
import type { TaskConnection } from '../task-connection';
import type { StepPlace } from './output-sender';

/** Long enough for a mistyped command to fail, and for most servers to say where they listen. */
const FIRST_WAIT_SECONDS = 2;

const keyOf = ({ run_id, task_id, step_id }: StepPlace): string => JSON.stringify([run_id, task_id, step_id]);

export class BackgroundCommands {
  private readonly running = new Map<string, { controller: AbortController; ended?: Promise<void> }>();

  /** Gives its first output, with its id if it is still running by then. */
  async start(
    connection: TaskConnection,
    step_id: string,
    { command, isolated, run }: BackgroundOrder,
  ): Promise<CommandResult> {
    const key = keyOf({ run_id: connection.runId, task_id: connection.request.message_id, step_id });
    // Before the engine knows of it, since the order to stop may come right behind its answer.
    const isNew = !this.running.has(key);
    const held = this.running.get(key) ?? { controller: new AbortController() };
    this.running.set(key, held);
    const output = connection.outputOf(step_id);
    const end = (exitCode: number | null): void => {
      this.running.delete(key);
      output.end(exitCode);
    };
    const { id, network } = await connection
      .call('start_command', { step_id, command, isolated })
      .catch((error: unknown) => {
        if (isNew) end(null);
        throw error;
      });
    const { signal } = held.controller;
    await new Promise<void>((onStart, reject) => {
      held.ended = run({ signal, network, onStart, onOutput: output.add })
        .then(
          ({ exitCode }) => (signal.aborted ? null : exitCode),
          (error: unknown) => {
            if (!signal.aborted) output.add(toProblem(error).message);
            reject(error);
            return null;
          },
        )
        .then(end);
    });
    const first = await connection.call('read_command', { id, wait_seconds: FIRST_WAIT_SECONDS });
    const backgroundId = first.status === 'running' ? id : undefined;
    return { exitCode: first.exit_code ?? null, output: first.output, timedOut: false, backgroundId };
  }

  stop(place: StepPlace): void {
    this.running.get(keyOf(place))?.controller.abort();
  }

  /** Resolves once what they changed is recorded. */
  async close(): Promise<void> {
    await Promise.all([...this.running.values()].map(({ controller, ended }) => (controller.abort(), ended)));
  }
}
