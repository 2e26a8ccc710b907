import { resolve } from 'node:path';
import { fail } from '../../domain/problem';
import { RUN_TEST } from '../../domain/run/verify';
import type { Brief } from '../../protocol/frames/agent';
import type { SkillInfo } from '../../protocol/team/skill';
import { looksOf } from '../../workspace/paths';

export const TEST_FILE = /(^|\/)(tests?|__tests__|spec)\/|(^|[/._-])(tests?|spec)[._-][^/]*$/i;

/** An agent that is held to tests must not pass them by rewriting what a teammate wrote. */
export function refuseChangeOfTests(
  brief: Brief,
  { name, effect }: SkillInfo,
  given: Record<string, unknown>,
): void {
  if (!brief.agent.verify || effect === 'read' || name === RUN_TEST) return;
  const placeOf = (file: string): string =>
    looksOf(resolve(brief.skills.setup.workspace, file.trim().replaceAll('\\', '/')));
  const isTarget = (file: string): boolean =>
    name === 'write_tests' || (typeof given.path === 'string' && placeOf(file) === placeOf(given.path));
  const test = brief.written_by_others.find((file) => TEST_FILE.test(file) && isTarget(file));
  if (test)
    fail('not_permitted', `${test} holds a teammate's tests, and stays as it is. Change the code instead.`);
}
