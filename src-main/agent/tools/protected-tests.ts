import { resolve } from 'node:path';
import { isRecord } from '../../models/repair';
import type { Brief } from '../../protocol/bus';
import { fail } from '../../protocol/problem';
import type { SkillInfo } from '../../protocol/skill';

const TEST_FILE = /(^|\/)(tests?|__tests__|spec)\/|(^|[/._-])(tests?|spec)[._-][^/]*$/i;

/** An agent that is held to tests must not pass them by rewriting what a teammate wrote. */
export function refuseChangeOfTests(brief: Brief, skill: SkillInfo, given: unknown): void {
  const path = isRecord(given) ? given.path : undefined;
  if (!brief.agent.verify || skill.effect === 'read' || skill.name === 'run_test' || typeof path !== 'string')
    return;
  const placeOf = (file: string): string =>
    resolve(brief.skills.setup.workspace, file.trim().replaceAll('\\', '/')).toLowerCase();
  const test = brief.written_by_others.find(
    (file) => TEST_FILE.test(file) && placeOf(file) === placeOf(path),
  );
  if (test)
    fail('not_permitted', `${test} holds a teammate's tests, and stays as it is. Change the code instead.`);
}
