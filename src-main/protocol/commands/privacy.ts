import { z } from 'zod';
import { command, path } from './command';

export interface HostedNotice {
  message: string;
  hint: string;
}

export const PRIVACY_COMMANDS = {
  /** Says that a model off this machine will see the team's workspace, until the user has been `told`. */
  'privacy.notice': command({
    team_path: path,
    workspace: path.optional(),
    told: z.boolean().optional(),
  })<HostedNotice | null>(),
};
