import { z } from 'zod';
import type { LogLine } from '../frames/registry';
import type { FileRef } from '../hiacp';
import { MAX } from '../limits';
import type { Result } from '../problem';
import type { SkillCatalog } from '../team/skill';
import { command, path, team_path } from './command';

export interface SkillLibrary extends SkillCatalog {
  /** Where new skills go. Every team can use those. */
  folder: string;
  /** What confines commands on this machine, if anything. */
  sandbox: 'bubblewrap' | 'seatbelt' | null;
}

export interface SkillSource {
  path: string;
  text: string;
  revision: string;
}

export interface SkillTrial {
  outcome: Result<{ result: unknown; files: FileRef[] }>;
  log: LogLine[];
  milliseconds: number;
}

/** Listing, editing and trying skills. */
export const SKILL_COMMANDS = {
  /**
   * Every skill that the team can use, or with `wanted` only those. An untrusted team's own skills and MCP servers
   * are left out; `trust` lists them for this once.
   */
  'skill.list': command({
    team_path,
    wanted: z.array(z.string()).optional(),
    /** Leaves out MCP servers, which can take minutes to start. */
    without_servers: z.boolean().optional(),
    trust: z.boolean().optional(),
  })<SkillLibrary>(),
  /** Makes a working skill from a template, in the library's folder. */
  'skill.create': command({
    kind: z.enum(['typescript', 'python', 'skill_md']),
    name: z.string(),
  })<SkillSource>(),
  /** `path` lies in the library's folder, or in the team's. */
  'skill.read': command({ team_path, path })<SkillSource>(),
  /** Fails with `conflict` if the file changed since `revision`. */
  'skill.save': command({
    team_path,
    path,
    text: z.string().max(MAX.skillFileBytes),
    revision: z.string(),
  })<SkillSource>(),
  /** Moves the file to the data folder's `trash`. */
  'skill.remove': command({ team_path, path })(),
  /**
   * Runs a skill alone, with `agent_id`'s settings and model if one is given. Asking for it is the approval.
   * A new try ends the one before.
   */
  'skill.try': command({
    team_path,
    name: z.string(),
    arguments: z.unknown(),
    agent_id: z.string().optional(),
  })<SkillTrial>(),
  'skill.stop': command({})(),
};
