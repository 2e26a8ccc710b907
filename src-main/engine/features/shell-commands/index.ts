// Commands' output, of which the end is kept in memory with secrets hidden. A background command is a process of the
// agent that started it, and its start and end are events. The engine holds the network namespace that a run's commands
// share, and has them stopped when it lets go of the run.
import { backgroundOf, endCommands, runningCommands } from '../../../domain/features/background';
import { fail } from '../../../domain/problem';
import {
  type BackgroundCommand,
  type CommandReport,
  READ_COMMAND,
} from '../../../protocol/events/background';
import type { Core } from '../../core';
import type { Feature } from '../../feature';
import type { AssignedTask } from '../../runs/assigned-task';
import { openStep } from '../../runs/calls/steps';
import type { Run } from '../../runs/run';
import { RunningCommands } from './background';
import { OutputLog } from './output-log';

type Parts = Pick<Core, 'runs' | 'secrets' | 'notices'>;

/** Those that printed longest ago go first. */
const LOGS_KEPT = 200;
const STOP_WAIT_MS = 30_000;
/** An agent that asks when there is nothing new is kept waiting, so that it does not use up its rounds. */
const NEWS_WAIT_MS = 5000;

const keyOf = (runId: string, { task_id, step_id }: { task_id: string; step_id: string }): string =>
  JSON.stringify([runId, task_id, step_id]);

function commandOf({ state }: Run, id: number): BackgroundCommand {
  const running = runningCommands(state).map((one) => one.id);
  return (
    backgroundOf(state).get(id) ??
    fail(
      'not_found',
      `This run has no background command ${id}. Running now: ${running.join(', ') || 'none'}.`,
    )
  );
}

/** What commands print while they run, and those that run in the background. */
export function shellCommands({ runs, secrets, notices }: Parts): Feature<'run.output' | 'run.stop_command'> {
  const logs = new Map<string, OutputLog>();
  const backgrounds = new Map<Run, RunningCommands>();
  /** How far each agent has read. */
  const cursors = new WeakMap<OutputLog, Map<string, number>>();
  const readers = new Set<AssignedTask>();

  function logOf(key: string): OutputLog {
    const log = logs.get(key) ?? new OutputLog(secrets);
    logs.delete(key);
    logs.set(key, log);
    const [oldest = ''] = logs.keys();
    if (logs.size > LOGS_KEPT) logs.delete(oldest);
    return log;
  }

  async function report(
    assigned: AssignedTask,
    command: BackgroundCommand,
    waitMs?: number,
  ): Promise<CommandReport> {
    const { run, task } = assigned;
    const log = logOf(keyOf(run.id, command));
    const read = cursors.get(log) ?? new Map<string, number>();
    cursors.set(log, read);
    const from = read.get(task.agentId) ?? 0;
    const isDue = (): true | undefined =>
      Boolean(command.end || (waitMs === undefined && log.length > from)) || undefined;
    readers.add(assigned);
    await run.until(task, isDue, waitMs ?? NEWS_WAIT_MS).finally(() => readers.delete(assigned));
    read.set(task.agentId, log.length);
    const { end } = command;
    // After a restart, there is only what the journal has.
    const output = log.length > 0 ? log.since(from) : (end?.text ?? '');
    return {
      status: end?.how ?? 'running',
      ...(end?.how === 'exited' && { exit_code: end.exit_code }),
      output,
    };
  }

  function wakeReaders(run: Run): void {
    for (const reader of readers) if (reader.run === run) run.wake(reader.task);
  }

  return {
    commands: {
      'run.output'({ run_id, from = 0, ...step }) {
        const log = logs.get(keyOf(run_id, step));
        return { text: log?.since(from) ?? '', to: log?.length ?? 0 };
      },
      'run.stop_command': (input) =>
        runs.steer(input.run_id, (run) => {
          const command = commandOf(run, input.id);
          backgrounds.get(run)?.stop(command);
        }),
    },
    waitingTools: [READ_COMMAND],
    calls: {
      start_command(assigned, input) {
        const { run } = assigned;
        if (!openStep(assigned, input.step_id).effect)
          fail('not_permitted', 'That step has not been let run.');
        const background = backgrounds.get(run) ?? new RunningCommands(run);
        backgrounds.set(run, background);
        return background.start(assigned, input);
      },
      read_command: (assigned, { id, wait_seconds }) =>
        report(assigned, commandOf(assigned.run, id), wait_seconds ? wait_seconds * 1000 : undefined),
      stop_command(assigned, { id }) {
        const command = commandOf(assigned.run, id);
        backgrounds.get(assigned.run)?.stop(command);
        return report(assigned, command, STOP_WAIT_MS);
      },
    },
    takeOutput(run, instance, { task_id, step_id, text, is_last, exit_code }) {
      const task = run.state.tasks.get(task_id);
      const background = backgrounds.get(run);
      const command = background?.of(instance, task_id, step_id);
      const step = runs.dispatcher.heldBy(instance, task)?.task.steps.get(step_id);
      if (!command && (!step?.effect || step.outcome)) return;
      logOf(keyOf(run.id, { task_id, step_id })).add(text, is_last);
      notices.post({
        type: 'output',
        team_path: run.state.start.team_path,
        run_id: run.id,
        task_id,
        step_id,
      });
      if (command && exit_code !== undefined) background?.exited(command, exit_code);
      wakeReaders(run);
    },
    /** Output is stored only with a step that does not get to its result, and with the end of a background command. */
    amend(run, body) {
      const isEnd =
        body.type === 'command_ended' || (body.type === 'step_finished' && body.outcome.kind === 'error');
      const text = isEnd && !body.text && logs.get(keyOf(run.id, body))?.since(0);
      return isEnd && text ? { ...body, text } : undefined;
    },

    brief(_, state) {
      const background = runningCommands(state).map(({ id, command }) => ({
        id,
        command: command.slice(0, 100),
      }));
      return background.length > 0 && { background };
    },

    terms({ run, task }) {
      const network = !run.state.agents.get(task.agentId)?.remote && backgrounds.get(run)?.networkPid;
      return network ? { network } : {};
    },

    committed(run, events) {
      if (events.some((event) => event.type === 'mode_set' && event.mode === 'read_only'))
        backgrounds.get(run)?.stopAll();
      wakeReaders(run);
    },
    instanceLost(instance) {
      for (const background of backgrounds.values()) background.instanceLost(instance);
    },
    releasing: (run) => run.record(...endCommands(run.state)),

    released(run) {
      backgrounds.get(run)?.close();
      backgrounds.delete(run);
    },
  };
}
