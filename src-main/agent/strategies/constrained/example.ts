// A small model guesses what its code prints, and teammates pass the guess on. So code that prints is run first.
import { asText } from '../../../domain/messages';
import { fenced } from '../../../domain/words/prose';
import type { ToolCall } from '../../../protocol/team/model';
import { fieldsOf } from '../../tools/results';
import type { Answer, TaskParts, Turn } from '../strategy';
import { isAskedByTeammate } from './ending';
import { type Block, blockIn } from './fenced-blocks';
import { askForBlock } from './long-writer';
import * as questions from './questions';

const RUN_COMMAND = 'run_command';
const MOST_TRIES = 2;
const OUTPUT_CHARS = 1000;
const INTERPRETERS = [
  { language: /^py(thon3?)?$/i, prints: /\bprint\(/, command: 'python3 -c' },
  { language: /^(js|javascript)$/i, prints: /\bconsole\.log\(/, command: 'node -e' },
];
/** No change to the code would mend these: a library that is not installed, or an interpreter. */
const CANNOT_RUN_HERE = /No module named|Cannot find (module|package)|: (command )?not found$/m;

/** Windows' shell takes no argument of several lines. */
function callToRun({ language, text }: Block): ToolCall | undefined {
  const found = INTERPRETERS.find((one) => one.language.test(language) && one.prints.test(text));
  if (!found || process.platform === 'win32') return undefined;
  const quoted = `'${text.trimEnd().replaceAll("'", String.raw`'\''`)}'`;
  return { name: RUN_COMMAND, arguments: { command: `${found.command} ${quoted}` } };
}

/** Whether the task may be one for `Example`: a teammate asks an agent that can run commands. */
export function mayBeExample(task: TaskParts): boolean {
  return isAskedByTeammate(task) && task.toolbox.skill(RUN_COMMAND).ok;
}

/** The turns of a task that asks for code and no file. Its answer is the code, with what came of running it. */
export class Example {
  private readonly tries: Block[] = [];
  private ended = false;

  constructor(private readonly task: TaskParts) {}

  get isUnderWay(): boolean {
    return !this.ended && this.task.toolbox.progress.choices.includes(questions.NEW_CODE);
  }

  async next(): Promise<Turn> {
    const last = this.tries.at(-1);
    if (last && (this.tries.length >= MOST_TRIES || this.trial().state !== 'failed'))
      return this.report(last);
    const request = last ? questions.MEND_CODE : questions.WRITE_CODE;
    const { text, reply, stepId } = await askForBlock(this.task, request, '', last !== undefined);
    const block = blockIn(text);
    if (!block || reply.cut_short) return this.end({ text, cutShort: reply.cut_short });
    const call = callToRun(block);
    if (!call) return this.end({ text: fenced(block.text, block.language) });
    this.tries.push(block);
    return { stepId, calls: [call], planned: true };
  }

  private trial(): { state: 'passed' | 'failed' | 'not run'; output: string } {
    const outcome = this.task.toolbox.progress.lastRound[0]?.outcome;
    if (outcome?.kind !== 'result') return { state: 'not run', output: '' };
    const { exit_code, output } = fieldsOf(outcome);
    const printed = asText(output).trim();
    if (exit_code === 0)
      return {
        state: 'passed',
        output: printed.length > OUTPUT_CHARS ? `${printed.slice(0, OUTPUT_CHARS)}…` : printed,
      };
    const state = CANNOT_RUN_HERE.test(printed) ? 'not run' : 'failed';
    return { state, output: printed.slice(-OUTPUT_CHARS) };
  }

  private report({ text, language }: Block): Turn {
    const { state, output } = this.trial();
    const heading = {
      passed: output && 'Output:',
      failed: 'It fails when it is run:',
      'not run': output ? 'It could not be run here:' : 'It was not run.',
    }[state];
    const parts = [fenced(text, language), heading, output && fenced(output, 'text')];
    return this.end({ text: parts.filter(Boolean).join('\n\n'), codeFails: state === 'failed' });
  }

  private end(answer: Answer): Turn {
    this.ended = true;
    return { answer: async () => answer };
  }
}
