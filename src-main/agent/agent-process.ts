import { Link, type Receivers } from '../bus/local';
import { describeProblem } from '../domain/problem';
import { type EngineFrame, HEARTBEAT_MS, type Ticket } from '../protocol/frames/agent';
import type { LogLine } from '../protocol/frames/registry';
import { MAX } from '../protocol/limits';
import { AgentSkills } from './skills';
import { Tasks } from './tasks';

type Configuration = Extract<EngineFrame, { type: 'configure' }>;

/** Connects to the bus, registers, sends heartbeats, and serves any number of tasks at once. */
export class AgentProcess {
  private readonly link: Link;
  private readonly skills: AgentSkills;
  private readonly tasks: Tasks;
  private readonly heartbeat: NodeJS.Timeout;

  constructor(
    private readonly ticket: Ticket,
    buildFolder: string,
  ) {
    this.link = new Link(ticket);
    this.skills = new AgentSkills({ buildFolder, log: (level, text) => this.log(level, text) });
    this.tasks = new Tasks(this.link, this.skills, (text) => this.log('error', text));
    void this.link.listen({
      ...this.tasks.receivers,
      configure: (frame) => this.register(frame),
      stop_command: (frame) => this.skills.background.stop(frame),
    } satisfies Receivers);
    const beat = (): void => this.link.send({ type: 'heartbeat' });
    this.heartbeat = setInterval(beat, HEARTBEAT_MS);
    beat();
  }

  async close(): Promise<void> {
    clearInterval(this.heartbeat);
    // The link goes first: work that is cut off here must read as interrupted, not as failed.
    this.link.close();
    this.tasks.dropAll();
    await Promise.all([this.tasks.close(), this.skills.close()]);
  }

  private log(level: LogLine['level'], text: string): void {
    this.link.send({ type: 'log', level, text: text.slice(0, MAX.logLineChars) });
  }

  private async register({ agent, skills: access, revision }: Configuration): Promise<void> {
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
}
