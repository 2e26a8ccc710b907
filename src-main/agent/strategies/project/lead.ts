// A small lead's routine. Each part of a request goes to the coder word for word, and the coder's answer comes back so.
import { splitMessage } from '../../../domain/files/attached';
import { asText } from '../../../domain/messages';
import { ProblemError, fail, toProblem } from '../../../domain/problem';
import { SHOW_CHANGES } from '../../../protocol/team/skill';
import { ASK } from '../../tools/names';
import { NO_TESTS } from '../../tools/project-tests';
import { fieldsOf, plainResultText, succeeded } from '../../tools/results';
import type { Answer, TaskParts } from '../strategy';
import { showParts, showStage } from './progress';
import { callSpelledOut, isGreeting, kindOf } from './request-kind';
import { partsOf } from './request-parts';
import { answerGreeting } from '../short-prompt';
import { takeBack } from './take-back';

export class Lead {
  private steps = 0;

  constructor(
    private readonly task: TaskParts,
    private readonly coder: string,
  ) {}

  async answer(): Promise<Answer> {
    const { task } = this;
    const request = task.assignment.task;
    // Asked which kind a message is, it takes a short question for small talk, and answers without the code.
    if (isGreeting(request)) return answerGreeting(task);
    const parts = splitMessage(request).files.length > 0 ? [request] : partsOf(request);
    return { text: await (parts.length > 1 ? this.inParts(parts) : this.whole(request)), byMuster: true };
  }

  private async whole(request: string): Promise<string> {
    const undone = await this.undo(request);
    if (undone) return undone;
    const { connection } = this.task;
    const isShort = connection.brief.read_only || kindOf(request) === 'question' || callSpelledOut(request);
    if (isShort) return this.passOn(request);
    await showStage(connection, 'work', `r${this.steps}.0`);
    const answer = await this.passOn(request);
    await showStage(connection, 'done');
    return answer;
  }

  /** A part may build on those before it, so the first that fails ends the work. */
  private async inParts(parts: string[]): Promise<string> {
    const { connection } = this.task;
    const answers: string[] = [];
    for (const [at, part] of parts.entries()) {
      await showParts(connection, parts, at, [`r${this.steps}`, `r${this.steps}.0`]);
      try {
        answers.push(`${at + 1}. ${(await this.undo(part)) ?? (await this.passOn(part))}`);
      } catch (error) {
        const cause = toProblem(error);
        const rest = at < parts.length - 1 ? ['The parts after it were not begun.'] : [];
        const message = [...answers, `Part ${at + 1} failed: ${cause.message}`, ...rest].join('\n');
        throw new ProblemError({ ...cause, message });
      }
    }
    await showParts(connection, parts, parts.length);
    return answers.join('\n');
  }

  private async undo(request: string): Promise<string | undefined> {
    const { toolbox } = this.task;
    if (!toolbox.hasBuiltIn(SHOW_CHANGES) || !toolbox.hasBuiltIn('undo_change')) return undefined;
    return takeBack(this.task, request, (name, given) =>
      toolbox.runUnasked(`r${this.steps++}`, { name, arguments: given }),
    );
  }

  private async passOn(request: string): Promise<string> {
    const { assignment, toolbox } = this.task;
    const task = [assignment.material, request].filter(Boolean).join('\n\n');
    const calls = [{ name: ASK, arguments: { target_agent_id: this.coder, task } }];
    await toolbox.runRound({ stepId: `r${this.steps++}`, calls }, () => []);
    const outcome = toolbox.progress.lastRound[0]?.outcome ?? fail('teammate_failed', 'Nobody was asked.');
    const { error, response, note } = fieldsOf(outcome);
    if (error === 'verify_failed') fail(error, asText(response));
    if (!succeeded(outcome)) fail('teammate_failed', plainResultText(outcome).replace(/^Failed: /, ''));
    // All else that a note can say reaches the user as a warning.
    return [asText(response), asText(note).includes(NO_TESTS) && NO_TESTS].filter(Boolean).join(' ');
  }
}
