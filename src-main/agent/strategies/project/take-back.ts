// A small lead's undo. Left to choose, it asks the coder to reverse the work from memory.
import { ProblemError } from '../../../domain/problem';
import { someOf } from '../../../domain/words/figures';
import type { StepOutcome } from '../../../protocol/events/step';
import { SHOW_CHANGES } from '../../../protocol/team/skill';
import { resultText } from '../../tools/results';
import { fileNamesIn, pathsIn } from '../../tools/file-names';
import type { TaskParts } from '../strategy';
import { WHETHER_UNDO, WHICH_CHANGE, askAbout } from './closed-questions';
import { mayOrderUndo, ordersUndo } from './request-kind';

const ORDINALS = 'first second third fourth fifth sixth seventh eighth ninth tenth'.split(' ');
const COUNTS = 'one two three four five'.split(' ');
const EXCEPTS = /\b(?:but|except|keep)\b|\band (?:the |your )?(?:\d|second|third|fourth|last)/i;
/** All that a plain order to undo the latest change is made of. */
const PLAIN_WORDS =
  /\b(?:please|now|can|could|you|undo|revert|take|roll|put|back|that|it|this|your|the|last|latest|change|edit|fix|to|in|of|made|thanks)\b|[\s\p{P}`]/giu;

/** What a user calls a change: all that was done for one request, or for one part of it. */
interface Work {
  lines: string[];
  /** The numbers of its steps that are not undone. */
  standing: number[];
}

export type CallSkill = (name: string, given: object) => Promise<StepOutcome>;

function worksIn(listed: string): Work[] {
  const works = new Map<string, Work>();
  for (const [line, change, key = ''] of listed.matchAll(/^(\d+)\. (Turn \d+(?:, task \d+)?), .*$/gm)) {
    if (line.endsWith('[no lasting effect]')) continue;
    const work = works.get(key) ?? { lines: [], standing: [] };
    work.lines.push(line);
    if (!line.endsWith('(undone)')) work.standing.push(Number(change));
    works.set(key, work);
  }
  return [...works.values()];
}

const stands = ({ standing }: Work): boolean => standing.length > 0;
const atPlace = (works: Work[], place: number): Work[] => works.slice(place, place + 1);

const pathsOf = ({ lines }: Work): string[] => [
  ...new Set(
    lines.flatMap((line) =>
      [...line.matchAll(/(?:: |, )(?:added|modified|deleted) (.+?)(?: \(undone\))?(?=, |$)/g)].map(
        ([, path]) => `\`${path}\``,
      ),
    ),
  ),
];

/** Undefined where the words do not decide. */
export function namedIn(request: string, works: Work[]): Work[] | undefined {
  if (EXCEPTS.test(request)) return undefined;
  if (/\b(?:all|everything|both)\b/i.test(request)) return works;
  const [, end, count = ''] = /\b(first|last|latest) (\w+) \w+s\b/i.exec(request) ?? [];
  const many = Number(count) || COUNTS.indexOf(count.toLowerCase()) + 1;
  if (many > 0)
    return end?.toLowerCase() === 'first' ? works.slice(0, many) : works.filter(stands).slice(-many);
  const [, nth, number] = /\b(\d+)(?:st|nd|rd|th)\b|\bchange #?(\d+)\b/i.exec(request) ?? [];
  const ordinal = ORDINALS.findIndex((word) => new RegExp(`\\b${word}\\b`, 'i').test(request));
  const place = (nth ?? number) ? Number(nth ?? number) - 1 : ordinal;
  if (place >= 0) return /\w[- ](?:to[- ])?last\b/i.test(request) ? undefined : atPlace(works, place);
  const byStep = (skill: string): Work[] =>
    works
      .filter((work) => stands(work) && work.lines.some((line) => line.includes(`, ${skill}: `)))
      .slice(-1);
  if (/\b(?:renam\w+|move)\b/i.test(request)) return byStep('move_file');
  if (/\bdelet\w+/i.test(request)) return byStep('delete_file');
  if (/\bthe (?:fix|edit)\b/i.test(request)) return byStep('edit_file');
  return request.replace(PLAIN_WORDS, '') ? undefined : works.filter(stands).slice(-1);
}

/** Only the steps that changed one of these files. */
function narrowedTo(files: string[], works: Work[]): Work[] {
  return works.flatMap(({ lines: all, standing }) => {
    const lines = all.filter((line) => files.some((name) => line.includes(name)));
    const numbers = lines.map((line) => parseInt(line));
    return lines.length > 0 ? { lines, standing: standing.filter((one) => numbers.includes(one)) } : [];
  });
}

async function choose(task: TaskParts, request: string, all: Work[]): Promise<Work[] | undefined> {
  const files = fileNamesIn(request);
  const works = files.length > 0 ? narrowedTo(files, all) : all;
  const words = pathsIn(request).reduce((text, path) => text.replaceAll(path, ''), request);
  const named = ordersUndo(request) ? namedIn(words, works) : undefined;
  if (named) return named;
  // No closed answer could say what is to stay.
  const choice = EXCEPTS.test(words) ? undefined : await askAbout(task, request, WHICH_CHANGE);
  if (choice === 'all') return works;
  if (choice === 'last') return works.filter(stands).slice(-1);
  return ORDINALS.includes(choice ?? '') ? atPlace(works, ORDINALS.indexOf(choice ?? '')) : undefined;
}

/** Gives the answer, or undefined if the request is for something else. */
export async function takeBack(
  task: TaskParts,
  request: string,
  call: CallSkill,
): Promise<string | undefined> {
  const isPlain = ordersUndo(request);
  if (!isPlain && !(task.connection.brief.history.length > 0 && mayOrderUndo(request))) return undefined;
  const works = worksIn(resultText(await call(SHOW_CHANGES, {})));
  if (!works.some(stands)) return isPlain ? 'There is no change to take back.' : undefined;
  if (!isPlain && (await askAbout(task, request, WHETHER_UNDO)) !== 'undo') return undefined;
  const chosen = (await choose(task, request, works))?.filter(stands);
  if (!chosen?.length) {
    const list = works.map(
      (work, at) => `${at + 1}. ${someOf(pathsOf(work))}${stands(work) ? '' : ' (undone)'}`,
    );
    const cause = chosen ? 'There is no such change to take back.' : 'It is not clear which change you mean.';
    return `${cause} Name one by its number, as in "Undo change 1":\n\n${list.join('\n')}`;
  }
  const said: string[] = [];
  for (const work of chosen.toReversed()) {
    for (const change of work.standing.toReversed()) {
      const outcome = await call('undo_change', { change });
      if (outcome.kind !== 'error') continue;
      const isHalf = change !== work.standing.at(-1);
      const done = [
        ...said,
        ...(isHalf ? [`Took back only part of the change to ${someOf(pathsOf(work))}.`] : []),
      ];
      throw new ProblemError({ ...outcome.problem, message: [...done, outcome.problem.message].join(' ') });
    }
    said.push(`Took back the change to ${someOf(pathsOf(work))}.`);
  }
  return said.join('\n');
}
