import type { Hub, Peer } from '../../bus/hub';
import { nameOf } from '../../domain/team/agents';
import type { ModelSlots } from '../../models/slots';
import type { AgentFrame, EngineFrame, FrameOf, SkillAccess } from '../../protocol/frames/agent';
import type { AgentStatus, Capability, LogLine, RegistryEntry } from '../../protocol/frames/registry';
import type { Result } from '../../protocol/problem';
import type { ResolvedModel } from '../../protocol/team/model';
import type { Agent } from '../../protocol/team/team';
import { type Program, Supervised, type Timings } from '../../supervisor/supervised';

/** One process that a run, or the open team, needs. */
export interface AgentSpec {
  team: string;
  agent: Agent;
  replica: number;
  skills: SkillAccess;
  /** For a helper, which belongs to one run. */
  helper?: { run_id: string; parent: string };
}

export interface AgentHost {
  hub: Hub;
  agentProgram: Program;
  timings: Timings;
  /** Its registry entry changed. */
  changed(member: RegisteredAgent): void;
  /** It can be given tasks, for the first time or again; or it is not to be waited for. */
  online(member: RegisteredAgent): void;
  /** Its process has ended, and with it all that it was doing. */
  lost(member: RegisteredAgent, reason: string): void;
  /** It has long been out of reach, but may come back with all that it was doing. */
  silent(member: RegisteredAgent): void;
  hide<T>(value: T): T;
  work(member: RegisteredAgent, frame: FrameOf<'call' | 'delta'>): void;
  log(member: RegisteredAgent, level: LogLine['level'], text: string): void;
}

/** Whoever fills a post, as the engine knows it. */
export interface RegisteredAgent {
  post: AgentSpec;
  status: AgentStatus;
  load: number;
  /** Whether it is about to say what it can do, so that a search should wait a moment. */
  readonly isRegistering: boolean;
  /** Whether it may be told what the team did in earlier turns. That does not leave the machine. */
  readonly mayKnowWork: boolean;
  /** Where its model calls wait in line, if it brings its own model. */
  readonly modelQueue?: {
    slots?: ModelSlots;
    model: Pick<ResolvedModel, 'base_url' | 'pool' | 'concurrency'>;
  };
  entry(): RegistryEntry;
  send(frame: EngineFrame): void;
  /** Sends to the present process alone, and to nobody once that has ended. */
  sender(): (frame: EngineFrame) => void;
  reassign(post: AgentSpec): void;
  /** Has the agent load its skills and register again. */
  configure(): void;
  stop(): Promise<void>;
}

/** An agent process that the engine starts: supervised, admitted to the bus under its own id, and registered. */
export class LocalAgent implements RegisteredAgent {
  readonly mayKnowWork = true;
  status: AgentStatus = 'starting';
  load = 0;
  private restarts = 0;
  /** Whether the process that ended last had registered. One that cannot start is not waited for. */
  private wasOnline = false;
  private registration: { address: string; capabilities: Capability[] } = { address: '', capabilities: [] };
  private revision = 1;
  private registeredRevision = 0;
  private peer?: Peer;
  private readonly process: Supervised;

  constructor(
    public post: AgentSpec,
    private readonly host: AgentHost,
  ) {
    const owner = {
      admit: () => {
        this.peer = host.hub.admit((frame) => this.receive(frame));
        this.configure();
        return { endpoint: host.hub.endpoint, key: this.peer.key, agent_id: post.agent.id };
      },
      late: () => {
        host.log(this, 'warn', 'Heartbeats are late.');
        if (this.status === 'online') this.become('unresponsive');
      },
      died: (reason: string) => {
        this.restarts += 1;
        this.wasOnline = this.status === 'online' || this.status === 'unresponsive';
        host.log(this, 'error', `The process is gone: ${reason}. It will be started again.`);
        this.disconnect(reason);
      },
      output: (line: string) => host.log(this, 'info', line),
    };
    this.process = new Supervised(host.agentProgram, post.agent.id, owner, host.timings);
    this.process.start();
  }

  get isRegistering(): boolean {
    if (this.status === 'restarting') return this.wasOnline;
    return (
      this.status === 'starting' || (this.status === 'online' && this.registeredRevision < this.revision)
    );
  }

  entry(): RegistryEntry {
    const { team, agent, replica, helper } = this.post;
    const { status, load, restarts } = this;
    const identity = { agent_id: agent.id, replica, name: nameOf(agent), team, parent: helper?.parent };
    return {
      ...identity,
      ...this.registration,
      status,
      load,
      restarts,
      pid: this.process.pid,
      payment_address: agent.payment_address,
    };
  }

  send(frame: EngineFrame): void {
    this.peer?.send(frame);
  }

  sender(): (frame: EngineFrame) => void {
    const { peer } = this;
    return (frame) => peer?.send(frame);
  }

  reassign(post: AgentSpec): void {
    const essence = ({ agent, skills }: AgentSpec): string =>
      JSON.stringify([{ ...agent, position: null }, skills.setup, skills.unavailable]);
    const changed = essence(post) !== essence(this.post);
    this.post = post;
    if (changed) this.configure();
  }

  configure(): void {
    this.send({
      type: 'configure',
      revision: ++this.revision,
      agent: this.post.agent,
      skills: this.post.skills,
    });
  }

  async stop(): Promise<void> {
    const stopped = this.process.stop();
    this.disconnect('it was stopped');
    await stopped;
  }

  private disconnect(reason: string): void {
    this.peer?.revoke();
    this.peer = undefined;
    this.become('restarting');
    this.host.lost(this, reason);
  }

  private become(status: AgentStatus): void {
    this.status = status;
    this.host.changed(this);
    if (status === 'online') this.host.online(this);
  }

  private receive(received: Result<AgentFrame>): void {
    if (!received.ok) return this.host.log(this, 'error', `A frame was refused: ${received.problem.message}`);
    const frame = received.value;
    this.process.beat();
    if (this.status === 'unresponsive') this.become('online');
    if (frame.type === 'log') this.host.log(this, frame.level, frame.text);
    else if (frame.type === 'register') this.register(frame);
    else if (frame.type !== 'heartbeat') this.host.work(this, frame);
  }

  private register({ agent_id, revision, address, capabilities }: FrameOf<'register'>): void {
    if (agent_id !== this.post.agent.id)
      return this.host.log(this, 'error', `It tried to register as "${agent_id}", and was refused.`);
    if (revision < this.registeredRevision) return;
    if (this.status !== 'online') this.host.log(this, 'info', `Online as process ${this.process.pid}.`);
    this.registeredRevision = revision;
    this.registration = { address, capabilities };
    this.become('online');
  }
}
