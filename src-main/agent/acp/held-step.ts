// The step that asks the user about what a program changed without asking, and puts it back in.
import { ProblemError } from '../../domain/problem';
import { someOf } from '../../domain/words/figures';
import { boundsOf } from '../../workspace/bounds';
import type { Difference } from '../../workspace/versions/steps';
import { ChangeWatch } from '../../workspace/versions/watch';
import { setupInCopy } from '../own-copy/place';
import type { TaskConnection } from '../task-connection';
import { authorize } from './activity';
import { authorOf, filesAmong } from './prompt';
import { isFolder, makeChanges, previewOfHeld } from './unasked';

const namesOf = (changes: Difference[]): string[] =>
  changes.filter((one) => !isFolder(one)).map(({ path }) => path);

/** Gives what the program must be told, unless all of its changes now stand. */
export async function askAboutHeld(
  connection: TaskConnection,
  step_id: string,
  held: Difference[],
): Promise<string | undefined> {
  const path = someOf(namesOf(held));
  // Named as its own edits are, so that "Allow always" for those covers it.
  const outcome = await connection.step(
    step_id,
    { kind: 'tool', name: 'edit', arguments: { path }, skill: true },
    async () => {
      const bounds = await boundsOf(
        (await setupInCopy(connection, step_id, false)) ?? connection.brief.skills.setup,
      );
      const preview = await previewOfHeld(bounds, held);
      const refused = await authorize(connection, { step_id, effect: 'idempotent', preview });
      if (refused) return refused;
      const made = await ChangeWatch.over(
        bounds,
        authorOf(connection, step_id),
        'skill',
        connection.signal,
        () => makeChanges(bounds, held),
      );
      const left = namesOf(held.filter((one) => !made.includes(one)));
      return { kind: 'result', result: { left }, files: await filesAmong(bounds, namesOf(made)) };
    },
  );
  if (outcome.kind === 'error') {
    if (!['denied', 'not_permitted'].includes(outcome.problem.code)) throw new ProblemError(outcome.problem);
    return `The user did not allow your changes to ${path}, so they were taken back. Do not make them again. Give your answer as things now stand.`;
  }
  const { left } = Object(outcome).result as { left: string[] };
  if (left.length === 0) return undefined;
  return `Somebody else has changed ${someOf(left)} meanwhile, so your changes there were taken back. Read that again, and go on with the task.`;
}
