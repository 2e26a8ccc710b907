// A team that is used as one node of another. A run has its agents under ids that begin with the node's.
import { z } from 'zod';
import { McpServer } from './team';

export const MAX_SUBTEAM_DEPTH = 8;

/** What the agents of an inner team keep from their own file. */
export const Subteam = z.object({
  /** The id of the node that stands for it. */
  node: z.string(),
  team_path: z.string(),
  /** Set where it, or a team around it, names its own. Otherwise it works in the outermost team's. */
  workspace: z.string().optional(),
  /** Set where that workspace is a copy: the real folder. */
  copied_from: z.string().optional(),
  local_only: z.array(z.string()).optional(),
  mcp_servers: z.record(z.string(), McpServer).optional(),
});
export type Subteam = z.infer<typeof Subteam>;
