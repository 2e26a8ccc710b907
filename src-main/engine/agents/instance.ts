import type { Hub, Peer, WorkFrame } from '../../bus/local';
import type { ModelSlots } from '../../models/slots';
import type { SkillAccess } from '../../protocol/frames/agent';
import type { AgentStatus, LogLine, RegistryEntry } from '../../protocol/frames/registry';
import type { ResolvedModel } from '../../protocol/team/model';
import type { Agent } from '../../protocol/team/team';
import type { Program, Timings } from '../../supervisor/supervised';

/** One process that a run, or the open team, needs. */
export interface AgentSpec {
  team: string;
  agent: Agent;
  replica: number;
  skills: SkillAccess;
  /** For a helper, which belongs to one run. */
  helper?: { run_id: string; parent: string };
}

export interface InstanceOwner {
  hub: Hub;
  agentProgram: Program;
  timings: Timings;
  /** Its registry entry changed. */
  changed(instance: AgentInstance): void;
  /** It can be given tasks, for the first time or again; or it is not to be waited for. */
  online(instance: AgentInstance): void;
  /** Its process has ended, and with it all that it was doing. */
  lost(instance: AgentInstance, reason: string): void;
  /** It has long been out of reach, but may come back with all that it was doing. */
  silent(instance: AgentInstance): void;
  hide<T>(value: T): T;
  work(instance: AgentInstance, frame: WorkFrame): void;
  log(instance: AgentInstance, level: LogLine['level'], text: string): void;
}

/** One replica of an agent as the engine knows it: a process of this host's, or a remote agent. */
export interface AgentInstance {
  spec: AgentSpec;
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
  /** Sends to the present process alone, and to nobody once that has ended. */
  readonly peer?: Pick<Peer, 'send'>;
  entry(): RegistryEntry;
  reassign(spec: AgentSpec): void;
  /** Has the agent load its skills and register again. */
  configure(): void;
  stop(): Promise<void>;
}
