// The background commands of one run, while this host has it. Their processes are those of the agents that started them.
import { backgroundOf, commandEnded, runningCommands } from '../../../domain/features/background';
import { fail } from '../../../domain/problem';
import type { BackgroundCommand, CommandEnd } from '../../../protocol/events/background';
import type { CallInput, CallResults } from '../../../protocol/frames/agent';
import { MAX } from '../../../protocol/limits';
import type { SharedNetwork } from '../../../skills/sandbox/shared-network';
import type { AgentInstance } from '../../agents/instance';
import type { AssignedTask } from '../../runs/assigned-task';
import type { Run } from '../../runs/run';

export class RunningCommands {
  /** The process whose network the run's sandboxed commands share, once one runs in the background. */
  networkPid?: number;
  private network?: Promise<SharedNetwork | undefined>;
  private readonly running = new Map<BackgroundCommand, { instance: AgentInstance; isStopped?: boolean }>();

  constructor(private readonly run: Run) {}

  async start(
    { task, instance }: AssignedTask,
    { step_id, command, isolated }: CallInput<'start_command'>,
  ): Promise<CallResults['start_command']> {
    const { state } = this.run;
    if (this.of(instance, task.id, step_id))
      fail('bad_input', 'One call can start one command in the background.');
    const others = runningCommands(state).map(({ id }) => id);
    if (others.length >= MAX.backgroundCommands)
      fail(
        'limit_reached',
        `At most ${MAX.backgroundCommands} commands can run in the background. Stop one of ${others.join(', ')}.`,
      );
    const id = backgroundOf(state).size + 1;
    this.run.record({ type: 'command_started', id, task_id: task.id, step_id, command });
    const started = backgroundOf(state).get(id) ?? fail('cancelled', 'The run has ended.');
    this.running.set(started, { instance });
    if (isolated) await (this.network ??= this.openNetwork());
    return { id, network: this.networkPid };
  }

  /** The one that this step has running in this process. */
  of(instance: AgentInstance, taskId: string, stepId: string): BackgroundCommand | undefined {
    return [...this.running].find(
      ([{ task_id, step_id }, held]) =>
        held.instance === instance && task_id === taskId && step_id === stepId,
    )?.[0];
  }

  /** It counts as ended once its agent says so, since only then are its changes recorded and its ports free. */
  stop(command: BackgroundCommand): void {
    const held = this.running.get(command);
    if (!held) return;
    held.isStopped = true;
    held.instance.peer?.send({
      type: 'stop_command',
      run_id: this.run.id,
      task_id: command.task_id,
      step_id: command.step_id,
    });
  }

  stopAll(): void {
    for (const command of this.running.keys()) this.stop(command);
  }

  exited(command: BackgroundCommand, exit_code: number | null): void {
    const isStopped = this.running.get(command)?.isStopped && exit_code === null;
    this.end(command, { how: isStopped ? 'stopped' : 'exited', exit_code });
  }

  instanceLost(lost: AgentInstance): void {
    for (const [command, { instance }] of this.running)
      if (instance === lost) this.end(command, { how: 'lost', exit_code: null });
  }

  close(): void {
    this.stopAll();
    void this.network?.then((network) => network?.end());
  }

  private end(command: BackgroundCommand, end: CommandEnd): void {
    this.running.delete(command);
    if (!command.end) this.run.record(commandEnded(command, end));
  }

  private async openNetwork(): Promise<SharedNetwork | undefined> {
    const network = await (await import('../../../skills/sandbox/shared-network')).openSharedNetwork();
    this.networkPid = network?.pid;
    void network?.ended.then(() => (this.networkPid = undefined));
    return network;
  }
}
