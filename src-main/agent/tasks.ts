import type { Link } from '../bus/link';
import type { EngineFrame } from '../protocol/bus';
import { toProblem } from '../protocol/problem';
import { serve } from './serve';
import { Session } from './session';
import type { AgentSkills } from './skills';

type TaskFrame = Extract<EngineFrame, { type: 'task' | 'inbox' | 'drop' }>;

/** The tasks that an agent serves at once. */
export class Tasks {
  private readonly sessions = new Map<string, Session>();

  constructor(
    private readonly link: Pick<Link, 'call' | 'send'>,
    private readonly skills: AgentSkills,
    private readonly complain: (text: string) => void,
  ) {}

  receive(frame: TaskFrame): void {
    if (frame.type === 'task') return this.start(frame);
    const key = `${frame.run_id}/${frame.task_id}`;
    if (frame.type === 'inbox') return void this.sessions.get(key)?.brief.inbox.push(frame.message);
    this.sessions.get(key)?.drop();
    this.sessions.delete(key);
  }

  dropAll(): void {
    for (const session of this.sessions.values()) session.drop();
    this.sessions.clear();
  }

  private start({ run_id, message, brief }: Extract<TaskFrame, { type: 'task' }>): void {
    const key = `${run_id}/${message.message_id}`;
    if (this.sessions.has(key)) return;
    const session = new Session(this.link, run_id, message, brief);
    this.sessions.set(key, session);
    serve(session, this.skills).catch((error: unknown) => {
      if (!session.signal.aborted) this.complain(`Task ${message.message_id}: ${toProblem(error).message}`);
    });
  }
}
