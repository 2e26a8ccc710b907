import type { Frame } from '../../context/window';
import { filesOf } from '../../tools/progress';
import { NO_TESTS } from '../../tools/project-tests';
import { plainResultText } from '../../tools/results';
import type { Answer, Strategy, TaskParts, Turn } from '../strategy';
import { readyAnswer, teammatesAnswers, writtenAnswer } from './answer';
import { frameOf } from './ask';
import { Example } from './example';
import { LongWriter } from './long-writer';
import { nextSteps } from './next-steps';
import { Repeats } from './repeats';

/** A schema holds each of the model's decisions, and all that is text is written apart from them. */
export class ConstrainedStrategy implements Strategy {
  readonly resultText = plainResultText;
  private readonly repeats: Repeats;
  private readonly writer: LongWriter;
  private readonly example: Example;
  private roundsVerified = 0;

  constructor(private readonly task: TaskParts) {
    this.repeats = new Repeats(task.toolbox);
    this.writer = new LongWriter(task);
    this.example = new Example(task);
  }

  frame(aside?: string): Frame {
    return frameOf(this.task, aside);
  }

  async next(reopened: boolean): Promise<Turn> {
    if (this.example.isUnderWay) return this.example.next();
    await this.verifyNewFiles();
    const decision = this.writer.again() ?? (await nextSteps(this.task, reopened));
    if (this.example.isUnderWay) return this.example.next();
    const round = decision && (await this.writer.complete(decision));
    const calls = this.repeats.without(round?.calls ?? []);
    if (round && calls.length > 0) return { ...round, calls };
    return { answer: () => this.answer(reopened, Boolean(round?.calls.length)) };
  }

  /** A small model does not know when it is done, so the command says so as soon as there is something to try. */
  private async verifyNewFiles(): Promise<void> {
    const { verifier, toolbox, conversation } = this.task;
    const { planned, rounds, lastRound, changes } = toolbox.progress;
    const wrote = lastRound.flatMap(filesOf).length > 0;
    if (!verifier || !planned || !wrote || this.roundsVerified === rounds.length) return;
    this.roundsVerified = rounds.length;
    const objection = (await verifier.objection(changes)) ?? verifier.unmended;
    conversation.transcript.note(
      objection ?? (verifier.foundNoTests ? NO_TESTS : 'The work was tested, and passed.'),
    );
  }

  private async answer(reopened: boolean, unsatisfied: boolean): Promise<Answer> {
    const ready = reopened ? undefined : await readyAnswer(this.task);
    const answer =
      ready ??
      (await writtenAnswer(this.task, unsatisfied).catch((error: unknown) =>
        teammatesAnswers(this.task, error),
      ));
    this.task.conversation.transcript.said(answer.text);
    return answer;
  }
}
