// A small lead's undo. Left to choose, it asks the coder to reverse the work from memory.
import { ProblemError } from '../../../domain/problem';
import { SHOW_CHANGES } from '../../../protocol/team/skill';
import { resultText } from '../../tools/results';
import { fileNamesIn } from '../constrained/file-names';
import type { Answer, TaskParts } from '../strategy';

const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth'];

/** Takes back the latest turn whose changes stand, or what the request names by its place or file: in that turn, or else in the chat. */
export async function takeBack({ toolbox, assignment: { task } }: TaskParts): Promise<Answer> {
  const listed = resultText(await toolbox.runUnasked('r0', { name: SHOW_CHANGES, arguments: {} }));
  const changes = [...listed.matchAll(/^(\d+)\. Turn (\d+), .*$/gm)].map(([line, change, turn]) => ({
    line,
    change: Number(change),
    turn,
    stands: !line.endsWith('(undone)'),
  }));
  const latest = changes.filter(({ turn }) => turn === changes.findLast(({ stands }) => stands)?.turn);
  const place = ORDINALS.findIndex((word) => new RegExp(`\\b${word}\\b`, 'i').test(task));
  const files = fileNamesIn(task);
  const namedIn = (some: typeof changes): typeof changes =>
    some.filter(
      ({ line, stands }, at) =>
        stands &&
        (place < 0 || at === place) &&
        (files.length === 0 || files.some((name) => line.includes(name))),
    );
  const chosen = namedIn(namedIn(latest).length > 0 ? latest : changes);
  const said: string[] = [];
  for (const { change } of chosen.toReversed()) {
    const outcome = await toolbox.runUnasked(`r${said.length + 1}`, {
      name: 'undo_change',
      arguments: { change },
    });
    if (outcome.kind === 'error') throw new ProblemError(outcome.problem);
    said.push(resultText(outcome));
  }
  return { text: said.join('\n') || 'There is no such change to take back.' };
}
