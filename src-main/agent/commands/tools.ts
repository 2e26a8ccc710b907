import { skillsOf } from '../../domain/team/agents';
import { READ_COMMAND, STOP_COMMAND } from '../../protocol/events/background';
import { MAX } from '../../protocol/limits';
import type { TaskConnection } from '../task-connection';
import type { Progress } from '../tools/progress';
import { fieldsOf } from '../tools/results';
import type { TeamTool } from '../tools/team-tools';

const ID = { type: 'integer', minimum: 1, description: 'Its background_id' };

/** For an agent that can run commands. They are offered once the run has one in the background. */
export function backgroundTools(connection: TaskConnection, progress: Progress): TeamTool[] {
  const { agent, background = [] } = connection.brief;
  if (!skillsOf(agent).includes('run_command')) return [];
  const shown = (): boolean =>
    background.length > 0 || progress.calls.some(({ outcome }) => 'background_id' in fieldsOf(outcome));
  const earlier = background.map(({ id, command }) => ` ${id} is \`${command}\`.`).join('');
  const wait_seconds = { type: 'number', minimum: 0, description: 'Wait this long for it to end' };
  return [
    {
      spec: {
        name: READ_COMMAND,
        description: `Read the new output of a background command.${earlier}`,
        parameters: { type: 'object', properties: { id: ID, wait_seconds }, required: ['id'] },
      },
      shown,
      run: ({ id, wait_seconds: wanted = 0 }: { id: number; wait_seconds?: number }) =>
        connection.call('read_command', { id, wait_seconds: Math.min(wanted, MAX.commandWaitSeconds) }),
    },
    {
      spec: {
        name: STOP_COMMAND,
        description: 'Stop a background command.',
        parameters: { type: 'object', properties: { id: ID }, required: ['id'] },
      },
      shown,
      run: ({ id }: { id: number }) => connection.call('stop_command', { id }),
    },
  ];
}
