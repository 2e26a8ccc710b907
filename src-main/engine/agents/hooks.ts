import type { RunState } from '../../domain/run/run-state';
import type { Task } from '../../domain/run/task';
import type { Brief } from '../../protocol/frames/agent';
import type { SkillSetup } from '../../protocol/team/skill';
import type { ChatHistory } from './chat-history';
import type { InstanceOwner, AgentInstance, AgentSpec } from './instance';
import type { TeamPlace } from './team-place';

interface BriefContext {
  chat: ChatHistory;
  /** The run is played from a recording, so it starts no program and needs no secret. */
  isPlayed: boolean;
}

/** What a feature can add to how agents are set up. */
export interface AgentHooks {
  /** Gives the fields that it adds or changes. */
  skillSetup?(setup: SkillSetup, place: TeamPlace): Partial<SkillSetup>;
  /** Gives the fields that it adds to the brief of a task, or changes. */
  brief?(brief: Brief, state: RunState, task: Task, more: BriefContext): Partial<Brief> | false;
  /** For an agent that is not a process of this host's. */
  createInstance?(spec: AgentSpec, host: InstanceOwner): AgentInstance | undefined;
}
