import { asText } from '../../../domain/messages';
import { isRecord } from '../../../domain/record';
import { propertiesOf } from '../../../models/repair';
import type { ToolCall } from '../../../protocol/team/model';
import type { Said } from '../../conversation';
import { isCodeFile } from '../../tools/file-names';
import { filesOf, holdsAnswers } from '../../tools/progress';
import type { TaskParts } from '../strategy';
import { type Decided, frameOf } from './ask';
import { hasWrittenAll } from './ending';
import { fileTextIn, mayBeCut, stopFor } from './fenced-blocks';
import { FOLLOWS, longArgumentOf, pathIn } from './long-argument';
import * as questions from './questions';

/** After a failure, the likeliest text is the one that failed. */
const RETRY_TEMPERATURE = 0.9;

/** Has the model write one fenced block, for the file at `path` if that is not empty. */
export async function askForBlock(
  task: TaskParts,
  request: string,
  path: string,
  isRetry: boolean,
): Promise<Said> {
  const { conversation } = task;
  conversation.transcript.note(request);
  const ask = (stop?: string[]): Promise<Said> =>
    conversation.ask({
      frame: () => frameOf(task),
      purpose: 'argument',
      stop,
      temperature: isRetry ? RETRY_TEMPERATURE : undefined,
    });
  const stop = stopFor(path);
  const first = await ask(stop);
  const said = stop && mayBeCut(first.text) && !first.reply.cut_short ? await ask() : first;
  const isOpen = (said.text.match(/^ {0,3}```/gm) ?? []).length % 2 === 1;
  conversation.transcript.said(isOpen ? `${said.text.trimEnd()}\n\`\`\`` : said.text);
  return said;
}

/** Has the model write the long arguments that its plan left open. */
export class LongWriter {
  /** The transcript's length before the first was written. */
  private before?: number;

  constructor(private readonly task: TaskParts) {}

  /**
   * The plan of an agent whose one file fails its `verify` command: that file again. A small model that sees its
   * failed tries copies them, so once a repair has failed too, each try begins afresh.
   */
  again(): Decided | undefined {
    const { verifier, toolbox, conversation } = this.task;
    const { calls } = toolbox.progress;
    const last = calls.at(-1);
    const key = last?.skill && longArgumentOf(last.skill);
    const hasOneFile = hasWrittenAll(this.task) && new Set(calls.flatMap(filesOf)).size === 1;
    if (!verifier?.isFailing || !key || !hasOneFile || this.before === undefined) return undefined;
    if (verifier.failures > 1) {
      conversation.transcript.rewind(this.before);
      conversation.transcript.note(questions.BEGIN_AGAIN);
    }
    const call = { name: last.name, arguments: { ...Object(last.arguments), [key]: FOLLOWS } };
    return { calls: [call], planned: true, stepId: conversation.nextId };
  }

  async complete(decision: Decided): Promise<Decided> {
    const calls: ToolCall[] = [];
    for (const call of decision.calls) {
      const { skill, arguments: given } = this.task.toolbox.meaningOf(call);
      const key = decision.planned && skill && longArgumentOf(skill);
      if (!skill || !key || !isRecord(given) || (given[key] ?? FOLLOWS) !== FOLLOWS) {
        calls.push(call);
        continue;
      }
      const path = pathIn(given);
      const description = asText(propertiesOf(skill.parameters)[key]?.description ?? `the ${key}`);
      const { text, reply } = await this.write(path, description);
      calls.push({ ...call, arguments: { ...given, [key]: fileTextIn(text, path) } });
      if (reply.cut_short) return { ...decision, calls, cutShort: true };
    }
    return { ...decision, calls };
  }

  private write(path: string, description: string): Promise<Said> {
    const { conversation, verifier, assignment } = this.task;
    this.before ??= conversation.transcript.entries.length;
    const request = path
      ? questions.writeFile(path, verifier !== undefined)
      : questions.writeArgument(description);
    const isFromFindings = path && !isCodeFile(path) && holdsAnswers(assignment.material ?? '');
    return askForBlock(
      this.task,
      isFromFindings ? `${request} ${questions.KEEP_TO_FINDINGS}` : request,
      path,
      verifier?.isFailing === true,
    );
  }
}
