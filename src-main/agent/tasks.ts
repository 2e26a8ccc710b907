import type { Link } from '../bus/link';
import { toProblem } from '../domain/problem';
import type { EngineFrame } from '../protocol/frames/agent';
import { serve } from './serve';
import type { AgentSkills } from './skills';
import { TaskConnection } from './task-connection';

type TaskFrame = Extract<EngineFrame, { type: 'task' | 'inbox' | 'drop' }>;

/** The tasks that an agent serves at once. */
export class Tasks {
  private readonly connections = new Map<string, TaskConnection>();

  constructor(
    private readonly link: Pick<Link, 'call' | 'send'>,
    private readonly skills: AgentSkills,
    private readonly complain: (text: string) => void,
  ) {}

  receive(frame: TaskFrame): void {
    if (frame.type === 'task') return this.start(frame);
    const key = `${frame.run_id}/${frame.task_id}`;
    if (frame.type === 'inbox') return void this.connections.get(key)?.brief.inbox.push(frame.message);
    this.connections.get(key)?.drop();
    this.connections.delete(key);
  }

  dropAll(): void {
    for (const connection of this.connections.values()) connection.drop();
    this.connections.clear();
  }

  private start({ run_id, message, brief }: Extract<TaskFrame, { type: 'task' }>): void {
    const key = `${run_id}/${message.message_id}`;
    if (this.connections.has(key)) return;
    const connection = new TaskConnection(this.link, run_id, message, brief);
    this.connections.set(key, connection);
    serve(connection, this.skills).catch((error: unknown) => {
      if (!connection.signal.aborted)
        this.complain(`Task ${message.message_id}: ${toProblem(error).message}`);
    });
  }
}
