import { toProblem } from '../../../domain/problem';
import type { Problem } from '../../../protocol/problem';
import type { Finding, LinkName } from '../../../protocol/views/doctor';

export const sound = (link: LinkName, detail: string): Finding => ({ link, status: 'ok', detail });
export const skipped = (link: LinkName, detail: string): Finding => ({ link, status: 'skipped', detail });

export function faulty(link: LinkName, problem: Problem): Finding {
  return { link, status: 'failed', detail: problem.message, problem };
}

export const warned = (link: LinkName, problem: Problem): Finding => ({
  ...faulty(link, problem),
  status: 'warning',
});

/** `test` says what works, or throws. `hint` is the mend for a failure that names none of its own. */
export async function examine(link: LinkName, hint: string, test: () => Promise<string>): Promise<Finding> {
  try {
    return sound(link, await test());
  } catch (error) {
    const cause = toProblem(error);
    return faulty(link, { ...cause, hint: cause.hint ?? hint });
  }
}
