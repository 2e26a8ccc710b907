import { z } from 'zod';
import type { Effect } from '../events/approval';
import type { Problem } from '../problem';
import type { JsonSchema } from './model';
import { McpServer } from './team';

/** The names of the skills in the repository's `skills` folder, for code that must not load them. */
export const BUILT_IN_NAMES: readonly string[] = [
  'web_search',
  'fetch_url',
  'read_document',
  'search_files',
  'search_documents',
  'list_files',
  'query_table',
  'draw_chart',
  'write_file',
  'edit_file',
  'move_file',
  'delete_file',
  'show_changes',
  'undo_change',
  'run_command',
  'run_test',
  'write_tests',
  'find_passages',
  'quote_passage',
  'answer_from_folder',
  'digest_files',
];

/** The built-in skill with which an agent sees a file before it replaces it. */
export const READ_DOCUMENT = 'read_document';

/** The built-in skill with which a reviewer is shown the diff. */
export const SHOW_CHANGES = 'show_changes';

export const SEARCH_DOCUMENTS = 'search_documents';
export const QUERY_TABLE = 'query_table';
export const DRAW_CHART = 'draw_chart';

/** The built-in skills that use no file. */
export const WEB_SKILLS: readonly string[] = ['web_search', 'fetch_url'];

/** The tools that an agent may have beside its skills. An MCP tool of such a name is called `server.tool`. */
export const TEAM_TOOL_NAMES: readonly string[] = [
  'send_collaboration_request',
  'check_collaboration_result',
  'handoff',
  'ask_user',
  'broadcast',
  'call_vote',
  'delegate_task',
  'read_notes',
  'write_note',
  'update_plan',
  'search_for_agents',
  'read_more',
  'read_command',
  'stop_command',
  'answer',
];

export interface SettingInfo {
  description: string;
  type: 'string' | 'number' | 'boolean';
  default?: string | number | boolean;
  options?: string[];
  /** Its value must be a `${secret:NAME}` or `${env:NAME}` reference. */
  secret?: boolean;
}

export interface SkillInfo {
  name: string;
  description: string;
  parameters: JsonSchema;
  effect: Effect;
  /** A Python skill that declares no effect: it counts as `write`, but needs no approval. */
  unasked?: boolean;
  source: 'builtin' | 'module' | 'python' | 'skill_md' | 'mcp';
  /** Its file, for the user's own skills. */
  path?: string;
  /** Its MCP server's name. */
  server?: string;
  /** Where its arguments go, if it says that they leave this machine. */
  sends_to?: string;
  settings: Record<string, SettingInfo>;
}

/** A file or MCP server that gave no skill, and why. */
export interface SkillFault {
  /** The file's name without its ending, or the server's name. */
  name: string;
  source: SkillInfo['source'];
  path?: string;
  problem: Problem;
}

export interface SkillCatalog {
  skills: SkillInfo[];
  faults: SkillFault[];
}

/** In the data folder. */
export const SECRETS_FILE = 'secrets.json';

/** A team's `local_only`, with the folder that it is about. */
export const LocalPaths = z.object({ folder: z.string(), globs: z.array(z.string()) });
export type LocalPaths = z.infer<typeof LocalPaths>;

/** Where a team's skills come from and what they may touch. Secrets in it are resolved, so it is never stored. */
export const SkillSetup = z.object({
  /** Searched in order; the first skill with a name wins, and built-in skills come last. */
  folders: z.array(z.string()),
  mcp_servers: z.record(z.string(), McpServer),
  workspace: z.string(),
  /** Set where the workspace is a fork's or a check's copy: the real folder that it was made from. */
  copied_from: z.string().optional(),
  local_only: z.array(LocalPaths).optional(),
  /** The folders of the files that the user attached to the chat. They can only be read, and need not exist. */
  attachments: z.array(z.string()).optional(),
  /** Files and folders that skills may never write, even inside the workspace. */
  read_only: z.array(z.string()),
  /** Globs of the secret files that the user lets skills and commands see. */
  allow_secret_files: z.array(z.string()).optional(),
  /** Muster's data folder, which skills may not even read. A workspace inside it is the one exception. */
  data_folder: z.string(),
  /** The user's own skills, MCP servers and coding agents see no other process, and no stored secret. */
  isolated: z.boolean().optional(),
  /** How long one call may take, apart from its waits for others. */
  call_seconds: z.number(),
  settings: z.record(z.string(), z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]))),
});
export type SkillSetup = z.infer<typeof SkillSetup>;
