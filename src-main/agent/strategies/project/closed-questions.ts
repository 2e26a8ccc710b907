// What a request wants, where its words do not decide. The model is shown the request alone, so each question is quick.
import { clipped } from '../../../domain/words/figures';
import type { Frame } from '../../context/window';
import { choiceIn, choiceSchema } from '../../prompts/assignment';
import { pathsIn } from '../../tools/file-names';
import type { TaskParts } from '../strategy';

const REQUEST_CHARS = 600;
const INTRO = 'A user writes to the assistant that works on their code. The message may be in any language.';

export interface ClosedQuestion<Option extends string> {
  text: string;
  /** Each with what it means. */
  options: Record<Option, string>;
}

const WHICH_KIND = {
  text: 'What is the message?',
  options: {
    question: 'it asks to be told or explained something',
    change: 'it reports a fault, or wants the code changed',
  },
};

const WHAT_OF_FILE = {
  text: 'What does the message want?',
  options: {
    rename: 'to rename or move a file',
    delete: 'to delete a whole file',
    create: 'to create a new file',
    edit: 'a fix or a change of the code in a file',
    question: 'to be told or explained something',
  },
};

export const WHETHER_UNDO = {
  text: 'What does the message want?',
  options: {
    undo: 'that the assistant undoes, reverts or takes back a change that it made',
    work: 'a fix, a new change or other work',
    answer: 'an answer to a question, or nothing',
  },
};

export const WHICH_CHANGE = {
  text: 'Which of its changes is to be undone?',
  options: {
    last: '"that", "it", the latest, or the message does not say',
    first: 'the 1st',
    second: 'the 2nd',
    third: 'the 3rd',
    fourth: 'the 4th',
    fifth: 'the 5th',
    all: 'the message says "all" or "everything"',
    named: 'the message names a function or a feature',
  },
};

function frameAbout(request: string, { text, options }: ClosedQuestion<string>): Frame {
  const meanings = Object.entries(options).map(([option, meaning]) => `"${option}": ${meaning}`);
  return {
    view: 'plain',
    alone: true,
    system: [INTRO, `${text} Reply as {"choice": ...}.`, ...meanings].join('\n'),
    task: clipped(request, REQUEST_CHARS),
  };
}

export async function askAbout<Option extends string>(
  { conversation }: TaskParts,
  request: string,
  question: ClosedQuestion<Option>,
): Promise<Option | undefined> {
  const options = Object.keys(question.options);
  const frame = (): Frame => frameAbout(request, question);
  const { text } = await conversation.ask({ frame, format: choiceSchema(options), temperature: 0 });
  return choiceIn(text, options) as Option | undefined;
}

/** Offered a chore, a small model takes many a fault for one. So that is on offer only where a file is named. */
export async function askKind(
  task: TaskParts,
  request: string,
): Promise<'change' | 'question' | 'chore' | undefined> {
  if (pathsIn(request).length === 0) return askAbout(task, request, WHICH_KIND);
  const choice = await askAbout(task, request, WHAT_OF_FILE);
  return choice === 'edit' ? 'change' : choice === 'question' ? choice : choice && 'chore';
}
