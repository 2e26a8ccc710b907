// The parts that judges are made of.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Check } from './item';
import { pythonBlocks, runPython } from './python';

/** Printed after the last assertion, so that code which exits early does not pass. */
const PASSED = 'every assertion held';

const lastLine = (text: string): string => text.trim().split('\n').at(-1) ?? '';
const wordsIn = (text: string): number => text.match(/\S+/g)?.length ?? 0;

export function readText(workspace: string, path: string): string | undefined {
  try {
    return readFileSync(join(workspace, path), 'utf8');
  } catch {
    return undefined;
  }
}

/** A string must stand as a whole word or number, in any letter case. */
function patternOf(wanted: string | RegExp): RegExp {
  if (typeof wanted !== 'string') return wanted;
  const escaped = wanted.replace(/[^\w ]/g, '\\$&');
  return new RegExp(`(?<![a-z\\d]|\\d[.,])${escaped}(?![a-z\\d]|[.,]\\d*[1-9])`, 'i');
}

export const says =
  (...wanted: (string | RegExp)[]): Check =>
  ({ answer }) => {
    const missing = wanted.filter((one) => !patternOf(one).test(answer));
    return missing.length > 0 ? `The answer lacks ${missing.join(' and ')}.` : undefined;
  };

export const omits =
  (...unwanted: (string | RegExp)[]): Check =>
  ({ answer }) => {
    const found = unwanted.filter((one) => patternOf(one).test(answer));
    return found.length > 0 ? `The answer holds ${found.join(' and ')}.` : undefined;
  };

export const inTurn =
  (index: number, check: Check): Check =>
  (evidence) =>
    check({ ...evidence, answer: evidence.answers[index] ?? '' });

export const atMostWords =
  (most: number): Check =>
  ({ answer }) =>
    wordsIn(answer) > most ? `The answer has more than ${most} words.` : undefined;

export const hasSentences =
  (count: number): Check =>
  ({ answer }) => {
    const found = answer.split(/(?<=[.!?]["”]?)\s+(?=["“*]*[A-Z])|\n+/).filter((part) => part.trim()).length;
    return found === count ? undefined : `The answer has ${found} sentences, not ${count}.`;
  };

/** Blank lines at the end do not count. */
export const fileIs =
  (path: string, text: string): Check =>
  ({ workspace }) =>
    readText(workspace, path)?.trimEnd() === text.trimEnd() ? undefined : `${path} has the wrong text.`;

async function faultOf(code: string, assertions: string[], workspace: string): Promise<string | undefined> {
  const program = [code, ...assertions, `print("${PASSED}")`].join('\n');
  const { stdout, stderr } = await runPython(program, workspace);
  return lastLine(stdout) === PASSED ? undefined : `The code fails: ${lastLine(stderr) || 'it ended early'}`;
}

export const filePasses =
  (path: string, assertions: string[]): Check =>
  ({ workspace }) =>
    existsSync(join(workspace, path))
      ? faultOf(`import runpy\nglobals().update(runpy.run_path("${path}"))`, assertions, workspace)
      : `There is no ${path}.`;

const codeOf = (answer: string): string =>
  pythonBlocks(answer)
    // A block without a language may be a command, or what the code prints.
    .filter((block) => /^\s*(import|from|def|print)\b/m.test(block))
    .join('\n');

export const codePasses =
  (assertions: string[]): Check =>
  ({ answer, workspace }) =>
    codeOf(answer) ? faultOf(codeOf(answer), assertions, workspace) : 'The answer has no Python code.';

export const codePrints =
  (wanted: string, uses: string): Check =>
  async ({ answer, workspace }) => {
    if (!codeOf(answer).includes(uses)) return `The answer has no Python code that uses ${uses}.`;
    const { code, stdout, stderr } = await runPython(codeOf(answer), workspace);
    if (code !== 0) return `The code fails: ${lastLine(stderr)}`;
    return stdout.includes(wanted) ? undefined : `The code does not print ${wanted}.`;
  };

export const usesNoTool: Check = ({ steps, messages }) =>
  steps.some(({ name }) => /search|fetch|file|run_/.test(name)) || messages.some(({ via }) => via !== 'user')
    ? 'A teammate or a skill was used for nothing.'
    : undefined;

export const handedTo =
  (desk: string): Check =>
  ({ messages }) => {
    const first = messages.find(
      ({ via, performative }) => via === 'handoff' && performative === 'DELEGATE_TASK',
    );
    return first?.to === desk ? undefined : `The request went to ${first?.to ?? 'nobody'}, not ${desk}.`;
  };

export const wasReviewed: Check = ({ messages }) =>
  messages.some(({ via, performative }) => via === 'review' && performative === 'INFORM')
    ? undefined
    : 'Nobody reviewed the text.';

export const votesCast =
  (count: number): Check =>
  ({ messages }) => {
    const voters = new Set(messages.filter((one) => one.performative === 'PROPOSE').map(({ from }) => from));
    return voters.size >= count ? undefined : `${voters.size} of ${count} voted.`;
  };

/** The first sentence that states a choice, or else the first of all, names `winner` before `loser`. */
export const chooses =
  (winner: RegExp, loser: RegExp): Check =>
  ({ answer }) => {
    const naming = answer
      .split(/(?<=[.!?])\s+|(?<![:*\n])\n+/)
      .filter((one) => winner.test(one) || loser.test(one));
    const verdict = /\b(win(s|ner|ning)?|won|recommend\w*|cho(se|sen|ice)|decided|favou?r\w*|best|better)\b/i;
    const sentence = naming.find((one) => verdict.test(one)) ?? naming[0] ?? '';
    const [first, second] = [sentence.search(winner), sentence.search(loser)];
    return first >= 0 && (second < 0 || first < second) ? undefined : `The answer does not choose ${winner}.`;
  };
