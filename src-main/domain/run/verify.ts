import type { ToolCall } from '../../protocol/team/model';

/** As an agent's `verify`, it stands for the workspace's tests, whichever runner they need. */
export const RUN_TEST = 'run_test';

/** The skill call that an agent's `verify` comes down to. */
export function verifyCall(verify: string | undefined): ToolCall | undefined {
  const command = verify?.trim();
  if (!command) return undefined;
  return command === RUN_TEST
    ? { name: RUN_TEST, arguments: {} }
    : { name: 'run_command', arguments: { command } };
}
