import type { BackgroundCommand, CommandEnd } from '../../protocol/events/background';
import type { EventBody } from '../../protocol/events/events';
import { type RunState, runPart } from '../run/run-state';

/** Every command that was started in the background, by its id. */
export const backgroundOf = runPart(
  () => new Map<number, BackgroundCommand>(),
  (commands, event) => {
    if (event.type === 'command_started') {
      const { id, task_id, step_id, command } = event;
      commands.set(id, { id, task_id, step_id, command });
    } else if (event.type === 'command_ended') {
      const command = commands.get(event.id);
      if (command) command.end = { ...event.end, text: event.text };
    } else if (event.type === 'run_resumed' || event.type === 'run_forked') {
      for (const command of commands.values()) command.end ??= { how: 'lost', exit_code: null };
    }
  },
);

export const runningCommands = (state: RunState): BackgroundCommand[] =>
  [...backgroundOf(state).values()].filter(({ end }) => !end);

export function commandEnded({ id, task_id, step_id }: BackgroundCommand, end: CommandEnd): EventBody {
  return { type: 'command_ended', id, task_id, step_id, end };
}

/** No command outlasts its run, or the time in which a host has that run. */
export function endCommands(state: RunState): EventBody[] {
  return runningCommands(state).map((command) => commandEnded(command, { how: 'stopped', exit_code: null }));
}

export function describeEnd({ how, exit_code }: CommandEnd): string {
  if (how === 'exited') return `ended with exit code ${exit_code ?? 'unknown'}`;
  return how === 'stopped' ? 'was stopped' : 'ended with the process that ran it';
}
