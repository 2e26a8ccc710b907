import type { Step } from '../../protocol/events/step';
import type { ToolCall } from '../../protocol/team/model';

/** As an agent's `verify`, it stands for the workspace's tests, whichever runner they need. */
export const RUN_TEST = 'run_test';

/** The same, but only once the task has changed a file, and only if there are tests. */
export const PROJECT_TESTS = 'project_tests';

/** Whether a step runs an agent's `verify`. */
export const isVerifyStep = ({ id, input }: Step): boolean =>
  input?.kind === 'tool' && input.by_engine === true && id.startsWith('v');

/** The skill call that an agent's `verify` comes down to. */
export function verifyCall(verify: string | undefined): ToolCall | undefined {
  const command = verify?.trim();
  if (!command) return undefined;
  return command === RUN_TEST || command === PROJECT_TESTS
    ? { name: RUN_TEST, arguments: {} }
    : { name: 'run_command', arguments: { command } };
}
