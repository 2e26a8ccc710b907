// What a model is asked in constrained mode. A small model answers a closed question at the end of its prompt far
// better than it follows a rule at the start. No later prompt has the question, so the model never imitates it.
import { posix } from 'node:path';
import { clipped, someOf } from '../../../domain/words/figures';
import { sentencesOf } from '../../../domain/words/sentences';
import { asksForCode, orderedAgents } from '../../orders';
import { pathsIn } from '../../tools/file-names';
import type { Menu } from './menu';

const REQUEST_CHARS = 400;

const repeated = (texts: string[]): string => texts.map((text) => clipped(text, REQUEST_CHARS)).join(' ');

/** A longer message is never only a greeting. */
const GREETING_CHARS = 60;
/** An order may speak of a greeting, and is none. */
const ORDER = /^\W*(please\W+)?(create|write|make|add|save|send|draft|translate|print|change|fix)\b/i;

/** A model in doubt takes the first, so those that end the task stand last. */
const KINDS = {
  task: 'asks for something to be written, changed or done',
  lookup: 'needs facts that it does not state',
  calculation: 'a sum or puzzle that states all that is needed',
  'follow-up': 'the chat above already states the answer',
  greeting: 'only a hello, thanks or small talk',
};
export type Kind = keyof typeof KINDS;

export function kindsFor(request: string, hasHistory: boolean): Kind[] {
  const isWork = request.length > GREETING_CHARS || ORDER.test(request) || pathsIn(request).length > 0;
  const ruledOut = [!hasHistory && 'follow-up', isWork && 'greeting'];
  return (Object.keys(KINDS) as Kind[]).filter((kind) => !ruledOut.includes(kind));
}

const optionLines = (options: [name: string, meaning: string][]): string =>
  options.map(([name, meaning]) => `"${name}": ${meaning}`).join('\n');

export function whichKind(kinds: Kind[]): string {
  const lines = optionLines(kinds.map((kind) => [kind, KINDS[kind]]));
  return `[What kind of message was that?\n${lines}\nReply as {"choice": ...}.]`;
}

/** Asked for its kind, a small model takes one such problem in six for a task or a lookup. It knows them by this name. */
export const WHETHER_WORD_PROBLEM = '[Is that a math word problem? Reply as {"choice": "yes" or "no"}.]';

/** It states something, with a figure, and asks. */
export const mayBeWordProblem = (request: string): boolean =>
  /\d/.test(request) && request.includes('?') && sentencesOf(request.trim()).length > 1;

/** A small model takes anything about numbers for a calculation. One that wants code, a file or a teammate is a task. */
export function isMoreThanCalculation(request: string, { teammates }: Menu): boolean {
  return orderedAgents(request, teammates).length > 0 || asksForCode(request) || pathsIn(request).length > 0;
}

/** That question is a task's first. */
export const isWordProblem = (choices: string[]): boolean => choices[0] === 'yes';

/** With a space, so that it is no teammate's or tool's name. */
export const NEW_CODE = 'new code';

export function waysFor(mayBeExample: boolean): Record<string, string> {
  return mayBeExample
    ? {
        [NEW_CODE]: 'it asks for an example, function or script, and speaks of no file',
        reply: 'it asks for an explanation or other text',
        tools: 'it asks you to read, change or save files, or to run a command',
      }
    : {
        reply: 'by writing text or code in your reply',
        tools: 'it asks you to read, change, save, run or look up something',
      };
}

export function whichWay(request: string, ways: Record<string, string>): string {
  const lines = optionLines(Object.entries(ways));
  return `[Your task: ${repeated([request])}\nHow is it done?\n${lines}\nReply as {"choice": ...}.]`;
}

export const WRITE_CODE = 'Write only the code, in one fenced block, with no comments.';
export const MEND_CODE = 'It failed. Write the mended code, whole, in one fenced block.';

export function whoTakesOver(ids: string[]): string {
  return `[In whose field is this request: ${ids.join(', ')}? Reply as {"choice": <the teammate, or "none" if it is yours>}.]`;
}

export function whichTool(names: string[]): string {
  return `[Which tool fits that request: ${names.join(', ')}? Reply as {"choice": <its name, or "none">}.]`;
}

export function whichSpecialist(names: string[]): string {
  return `[Is one of these made for such calculations: ${names.join(', ')}? Reply as {"choice": <its name, or "none">}.]`;
}

function stepForms({ teammates, tools }: Menu): string {
  const ids = teammates.map(({ id }) => id).join(' | ');
  return [
    ids && `[{"task": ..., "needs": <the skill that it takes, in a word>, "by": <${ids}>}]`,
    tools.length > 0 && '[{"name": <tool>, "arguments": {...}}]',
  ]
    .filter(Boolean)
    .join(' or ');
}

export function whichSteps(menu: Menu): string {
  const ask =
    menu.tools.length === 0
      ? 'Give each thing that the request asks for to a teammate, in order. Add nothing that it does not ask for.'
      : 'What is to be done first? Give an optional argument only where the request speaks of it.';
  return `[${ask} Reply as {"steps": ${stepForms(menu)}}.]`;
}

export function whatOf(menu: Menu, request: string[]): string {
  const ids = menu.teammates.map(({ id }) => id).join(', ');
  return `[The request: ${repeated(request)}\nWhat does it ask of ${ids}? Reply as {"steps": ${stepForms(menu)}}.]`;
}

export function whatToLookUp(menu: Menu): string {
  return `[What must be looked up first, and by whom? Reply as {"steps": ${stepForms(menu)}}.]`;
}

export function howToRun(menu: Menu, path: string): string {
  const module = posix.basename(path).replace(/\.py$/, '');
  // Unled, it runs a file that only defines a function, and takes the silence for success.
  const form = path.endsWith('.py') ? `, such as python3 -c "import ${module}; print(${module}....)"` : '';
  return `[${path} has not been run. Give one short command that calls its code on an example and prints the result${form}. Reply as {"steps": ${stepForms(menu)}}.]`;
}

export function whatInstead(menu: Menu, request: string[]): string {
  return `[That failed. The request: ${repeated(request)}\nTry another way. Reply as {"steps": ${stepForms(menu)}}.]`;
}

export function whetherDone(menu: Menu, request: string[]): string {
  return (
    `[The request: ${repeated(request)}\nDo the results state all that it asks for? Reply as ` +
    `{"asked": <what it asks for, in a few words>, "stated": true}, or with "stated": false and the next "steps": ${stepForms(menu)}.]`
  );
}

export function whichFileNext(request: string[], paths: string[]): string {
  return `[The request: ${repeated(request)}\nThese are not written yet: ${paths.join(', ')}. Which of them does it ask you to write? Reply as {"choice": <its name, or "none">}.]`;
}

export function whetherToAdopt(id: string): string {
  return `[Can the last result, that of ${id}, be your whole answer as it stands? Reply as {"choice": "yes" or "no"}.]`;
}

export const KEEP_TO_FINDINGS =
  'Keep it short. Put in it only what was found above, and add no fact, step or advice.';

export function writeFile(path: string, isTested: boolean): string {
  // Told to write such a file, a small model says that it cannot, or writes a program that would.
  if (/\.docx$/i.test(path))
    return 'Write the text of the document now, whole, as Markdown in one fenced block.';
  if (/\.xlsx$/i.test(path))
    return 'Write the table now, whole, as CSV with a header row in one fenced block. Use no formulas.';
  return `Write ${path} now, whole, in one fenced block.${isTested ? ' Put no tests, examples or comments in it.' : ''}`;
}

export const BEGIN_AGAIN =
  'An earlier try failed the tests. Work out from them what is wanted, and take care.';

export function writeArgument(description: string): string {
  return `Write only this, in one fenced block: ${description}`;
}

interface Facts {
  request: string[];
  /** It is a part of a larger request, which the prompt shows too. */
  isPart: boolean;
  hasResults: boolean;
  /** It was given what teammates have found. */
  hasFindings: boolean;
  isCalculation: boolean;
  /** Nothing that was tried has worked. */
  failed: boolean;
  /** It has tools that change things, and used none. */
  idle: boolean;
  saved: string[];
  /** It saved code, and called nothing else. */
  onlySavedCode: boolean;
  /** It last wanted more steps, and could make none. */
  unsatisfied: boolean;
}

export function writeAnswer({
  request,
  isPart,
  hasResults,
  hasFindings,
  isCalculation,
  failed,
  idle,
  saved,
  onlySavedCode,
  unsatisfied,
}: Facts): string {
  const changedFiles = saved.length > 0;
  const lines = [
    (hasResults || isPart) && `Your task: ${repeated(request)}\n`,
    changedFiles && `You saved ${repeated([someOf(saved, 8)])}, and no other file.`,
    // Asked what it did and found, it tells of a test.
    changedFiles &&
      (onlySavedCode
        ? 'It has not been run. Say briefly how it works, with no code.'
        : 'Say in plain sentences what you did and found, with no code.'),
    !changedFiles && isPart && 'Do only that, briefly: others do the rest.',
    !changedFiles && !isPart && (hasResults ? 'Answer it now.' : 'Answer this yourself, now.'),
    // A small model that is told to be brief skips steps.
    isCalculation && !hasResults && 'Work it out step by step, and end with the result.',
    hasFindings &&
      !hasResults &&
      'Use only what is stated above, with code and output as they are. Add no explanation of your own.',
    hasResults && !failed && 'Take every fact from the results above, and add none.',
    hasResults && !failed && unsatisfied && 'If they do not state something, say that it was not found.',
    failed && 'Say what could not be found or done. Invent nothing.',
    idle && 'You have run nothing and saved no file, so claim neither, and show no output.',
  ];
  return `[${lines.filter(Boolean).join(' ')}]`;
}
