// Commands that go on after the step that started them, until they end, are stopped, or their run ends.
import { z } from 'zod';

export const READ_COMMAND = 'read_command';
export const STOP_COMMAND = 'stop_command';

/** Counts a run's background commands, from 1. */
export const CommandId = z.int().positive();

/** `lost`: its agent's process, or Muster, ended first. */
export const CommandEnd = z.object({
  how: z.enum(['exited', 'stopped', 'lost']),
  exit_code: z.int().nullable(),
});
export type CommandEnd = z.infer<typeof CommandEnd>;

export interface BackgroundCommand {
  id: number;
  task_id: string;
  step_id: string;
  command: string;
  /** With the last of its output. */
  end?: CommandEnd & { text?: string };
}

/** What an agent is told of one. `output` is what is new since it last asked. */
export interface CommandReport {
  status: 'running' | CommandEnd['how'];
  exit_code?: number | null;
  output: string;
}
