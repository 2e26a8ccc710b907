// A small lead's undo. Left to choose, it asks the coder to reverse the work from memory.
import { ProblemError } from '../../../domain/problem';
import { SHOW_CHANGES } from '../../../protocol/team/skill';
import { resultText } from '../../tools/results';
import { fileNamesIn } from '../constrained/file-names';
import type { Answer, TaskParts } from '../strategy';

const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth'];

/**
 * Takes back one turn: the latest, or the one that the request names by its place or by a file, of which then only that
 * file. A place counts turns, because a turn's steps include the tries that a repair took out again.
 */
export async function takeBack({ toolbox, assignment: { task } }: TaskParts): Promise<Answer> {
  const listed = resultText(await toolbox.runUnasked('r0', { name: SHOW_CHANGES, arguments: {} }));
  const changes = [...listed.matchAll(/^(\d+)\. Turn (\d+), .*$/gm)].map(([line, change, turn]) => ({
    line,
    change: Number(change),
    turn,
    stands: !line.endsWith('(undone)'),
  }));
  const place = ORDINALS.findIndex((word) => new RegExp(`\\b${word}\\b`, 'i').test(task));
  const files = fileNamesIn(task);
  const named = changes.filter(({ line }) => files.length === 0 || files.some((name) => line.includes(name)));
  const wanted =
    place < 0
      ? named.findLast(({ stands }) => stands)?.turn
      : [...new Set(named.map(({ turn }) => turn))][place];
  const chosen = named.filter(({ turn, stands }) => stands && turn === wanted);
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
