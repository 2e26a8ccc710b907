import { z } from 'zod';
import type { Problem } from '../problem';
import type { Agent } from '../team/team';
import { command } from './command';

export const CODING_AGENT_COMMANDS = {
  /** An agent for each known program that is on this machine's PATH. None of them is run. */
  'coding_agent.installed': command({})<Agent[]>(),
  /** The file that an agent's command stands for, or why it cannot be started. It is not run. */
  'coding_agent.find': command({
    team_path: z.string(),
    command: z.string().min(1).max(4096),
    path: z.string().optional(),
  })<{ file: string } | { problem: Problem }>(),
};
