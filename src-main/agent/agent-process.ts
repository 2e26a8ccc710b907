import { Link } from '../bus/link';
import { type EngineFrame, HEARTBEAT_MS, type Ticket } from '../protocol/bus';
import { describeProblem, toProblem } from '../protocol/problem';
import type { LogLine } from '../protocol/registry';
import { serve } from './serve';
import { Session } from './session';
import { AgentSkills } from './skills';

type Frame<Type> = Extract<EngineFrame, { type: Type }>;

const MAX_LOG_CHARS = 4000;

/** Connects to the bus, registers, sends heartbeats, and serves any number of tasks at once. */
export class AgentProcess {
  private readonly link: Link;
  private readonly skills: AgentSkills;
  private readonly sessions = new Map<string, Session>();
  private readonly heartbeat: NodeJS.Timeout;

  constructor(
    private readonly ticket: Ticket,
    buildFolder: string,
  ) {
    this.link = new Link(ticket, (frame) => this.receive(frame));
    this.skills = new AgentSkills({ buildFolder, log: (level, text) => this.log(level, text) });
    const beat = (): void => this.link.send({ type: 'heartbeat' });
    this.heartbeat = setInterval(beat, HEARTBEAT_MS);
    beat();
  }

  async close(): Promise<void> {
    clearInterval(this.heartbeat);
    // The link goes first: work that is cut off here must read as interrupted, not as failed.
    this.link.close();
    for (const session of this.sessions.values()) session.drop();
    await this.skills.close();
  }

  private log(level: LogLine['level'], text: string): void {
    this.link.send({ type: 'log', level, text: text.slice(0, MAX_LOG_CHARS) });
  }

  private receive(frame: Exclude<EngineFrame, { type: 'result' }>): void {
    switch (frame.type) {
      case 'configure':
        return void this.register(frame);
      case 'task':
        return this.start(frame);
      case 'inbox':
        return void this.sessions.get(`${frame.run_id}/${frame.task_id}`)?.brief.inbox.push(frame.message);
      case 'drop':
        this.sessions.get(`${frame.run_id}/${frame.task_id}`)?.drop();
        this.sessions.delete(`${frame.run_id}/${frame.task_id}`);
    }
  }

  private async register({ agent, skills: access, revision }: Frame<'configure'>): Promise<void> {
    const { skills, faults } = await this.skills.list(agent, access);
    for (const { name, problem } of faults) this.log('error', `${name}: ${describeProblem(problem)}`);
    const role = { name: agent.id, description: agent.description ?? '' };
    this.link.send({
      type: 'register',
      revision,
      agent_id: this.ticket.agent_id,
      address: `${this.ticket.endpoint}/${encodeURIComponent(this.ticket.agent_id)}`,
      capabilities: [role, ...skills.map(({ name, description }) => ({ name, description }))],
    });
  }

  private start({ run_id, message, brief }: Frame<'task'>): void {
    const key = `${run_id}/${message.message_id}`;
    if (this.sessions.has(key)) return;
    const session = new Session(this.link, run_id, message, brief);
    this.sessions.set(key, session);
    serve(session, this.skills).catch((error: unknown) => {
      if (!session.signal.aborted)
        this.log('error', `Task ${message.message_id}: ${toProblem(error).message}`);
    });
  }
}
