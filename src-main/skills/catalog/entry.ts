import type { SkillFault, SkillInfo } from '../../protocol/team/skill';
import type { Loaded } from '../hosted/host-pool';

/** A skill, with what it takes to run it. */
export interface Entry {
  skill: SkillInfo;
  /** For one that runs in a host. */
  loaded?: Loaded;
  /** Its name on its MCP server. */
  tool?: string;
}

export interface Found {
  entries: Entry[];
  faults: SkillFault[];
}
