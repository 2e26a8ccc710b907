// What the folder's routine shows a small model.
import { citationsIn, withoutCitations } from '../../../domain/citations/syntax';
import { splitMessage } from '../../../domain/files/attached';
import { notesBlock } from '../../../domain/features/memory/prompt';
import type { Source } from '../../citations/sources';
import type { Frame } from '../../context/window';
import { shortFrame } from '../short-prompt';
import type { TaskParts } from '../strategy';
import { withNamedCells } from './tables';

const TURN_CHARS = { prompt: 300, answer: 700 };

export const shown = (sources: Source[]): string[] =>
  sources.map(
    ({ path, place, text }) => `From ${[path, place].filter(Boolean).join(', ')}:\n${withNamedCells(text)}`,
  );

/** Without the record of their work, which holds rows that the model would add up, and takes minutes to read. */
export function lastTurns({ connection }: TaskParts, most: number): string[] {
  const answered = connection.brief.history.filter(({ answer }) => answer);
  return answered.slice(Math.max(0, answered.length - most)).map(({ prompt, answer }) => {
    const asked = splitMessage(prompt).words.slice(0, TURN_CHARS.prompt);
    return `Asked earlier: ${asked}\nAnswer: ${withoutCitations(answer ?? '').slice(0, TURN_CHARS.answer)}`;
  });
}

/** The team's notes come last, since a small model has forgotten a prompt's start by its end. */
export function frameOf(task: TaskParts, material: string[], order: string, withNotes: boolean): Frame {
  const { inbox, memory } = task.connection.brief;
  const notes = withNotes && memory?.notes.length ? [notesBlock(memory.notes, false)] : [];
  const text = [...material, order, ...notes].join('\n\n');
  // Only a whole prompt shows what the user has added meanwhile.
  return inbox.length > 0 ? shortFrame(task, text) : { ...shortFrame(task), task: text, alone: true };
}

/** Those of the last `count` cited answers of which the text has no figure. It tends to stop after the first. */
export function answersLeftOut({ connection }: TaskParts, text: string, count: number): string[] {
  const figuresIn = (said: string): string[] =>
    said.replace(/(?<=\d),(?=\d{3})/g, '').match(/\d+(\.\d+)?/g) ?? [];
  const cited = connection.brief.history.flatMap(({ answer }) =>
    answer && citationsIn(answer).length > 0 ? answer : [],
  );
  return cited
    .slice(Math.max(0, cited.length - count))
    .map(withoutCitations)
    .filter((answer) => {
      const figures = figuresIn(answer);
      return figures.length > 0 && !figures.some((one) => figuresIn(text).includes(one));
    });
}
