import type { BackgroundCommand, CommandEnd } from '../../protocol/events/background';
import type { EventBody } from '../../protocol/events/events';

interface Holder {
  background: Map<number, BackgroundCommand>;
}

export const runningCommands = ({ background }: Holder): BackgroundCommand[] =>
  [...background.values()].filter(({ end }) => !end);

export function commandEnded({ id, task_id, step_id }: BackgroundCommand, end: CommandEnd): EventBody {
  return { type: 'command_ended', id, task_id, step_id, end };
}

/** No command outlasts its run, or the time in which a host has that run. */
export function endCommands(state: Holder): EventBody[] {
  return runningCommands(state).map((command) => commandEnded(command, { how: 'stopped', exit_code: null }));
}

export function describeEnd({ how, exit_code }: CommandEnd): string {
  if (how === 'exited') return `ended with exit code ${exit_code ?? 'unknown'}`;
  return how === 'stopped' ? 'was stopped' : 'ended with the process that ran it';
}
