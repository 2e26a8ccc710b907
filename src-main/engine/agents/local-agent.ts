import type { Peer } from '../../bus/local';
import { nameOf } from '../../domain/team/agents';
import type { AgentFrame, FrameOf } from '../../protocol/frames/agent';
import type { AgentStatus, Capability, RegistryEntry } from '../../protocol/frames/registry';
import type { Result } from '../../protocol/problem';
import { Supervised } from '../../supervisor/supervised';
import type { InstanceOwner, AgentInstance, AgentSpec } from './instance';

/** An agent process that the engine starts: supervised, admitted to the bus under its own id, and registered. */
export class LocalAgent implements AgentInstance {
  readonly mayKnowWork = true;
  status: AgentStatus = 'starting';
  load = 0;
  peer?: Peer;
  private restarts = 0;
  /** Whether the process that ended last had registered. One that cannot start is not waited for. */
  private wasOnline = false;
  private registration: { address: string; capabilities: Capability[] } = { address: '', capabilities: [] };
  private revision = 1;
  private registeredRevision = 0;
  private readonly process: Supervised;

  constructor(
    public spec: AgentSpec,
    private readonly host: InstanceOwner,
  ) {
    const owner = {
      admit: () => {
        this.peer = host.hub.admit((frame) => this.hear(frame), host.work.bind(host, this));
        this.configure();
        return { endpoint: host.hub.endpoint, key: this.peer.key, agent_id: spec.agent.id };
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
    this.process = new Supervised(host.agentProgram, spec.agent.id, owner, host.timings);
    this.process.start();
  }

  get isRegistering(): boolean {
    if (this.status === 'restarting') return this.wasOnline;
    return (
      this.status === 'starting' || (this.status === 'online' && this.registeredRevision < this.revision)
    );
  }

  entry(): RegistryEntry {
    const { team, agent, replica, helper } = this.spec;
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

  reassign(spec: AgentSpec): void {
    const essence = ({ agent, skills }: AgentSpec): string =>
      JSON.stringify([{ ...agent, position: null }, skills.setup, skills.unavailable]);
    const changed = essence(spec) !== essence(this.spec);
    this.spec = spec;
    if (changed) this.configure();
  }

  configure(): void {
    this.peer?.send({
      type: 'configure',
      revision: ++this.revision,
      agent: this.spec.agent,
      skills: this.spec.skills,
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

  /** Every frame is a sign of life. */
  private hear(received: Result<AgentFrame>): void {
    if (!received.ok) return this.host.log(this, 'error', `A frame was refused: ${received.problem.message}`);
    const frame = received.value;
    this.process.beat();
    if (this.status === 'unresponsive') this.become('online');
    if (frame.type === 'log') this.host.log(this, frame.level, frame.text);
    else if (frame.type === 'register') this.register(frame);
  }

  private register({ agent_id, revision, address, capabilities }: FrameOf<'register'>): void {
    if (agent_id !== this.spec.agent.id)
      return this.host.log(this, 'error', `It tried to register as "${agent_id}", and was refused.`);
    if (revision < this.registeredRevision) return;
    if (this.status !== 'online') this.host.log(this, 'info', `Online as process ${this.process.pid}.`);
    this.registeredRevision = revision;
    this.registration = { address, capabilities };
    this.become('online');
  }
}
