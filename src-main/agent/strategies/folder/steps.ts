import { withoutCitations } from '../../../domain/citations/syntax';
import { splitMessage } from '../../../domain/files/attached';
import type { Question } from '../../conversation';
import type { Done } from '../../tools/progress';
import { withoutTemplateTags } from '../../tools/text-calls';
import type { Answer, TaskParts } from '../strategy';
import { frameOf, lastTurns } from './prompt';
import { hasSeveralQuestions, questionsIn, standsAlone } from './request';
import { lastQueryIn } from './table/earlier-query';
import { type EarlierTurn, goesOn } from './table/follow-up';

const OF_THE_PROMPT = /^The text(?: above)? (?:states|says|indicates|shows) that (.)/;

/** What the routines over a folder are made of. Their skill calls are steps that no model chose. */
export class RoutineSteps {
  /** Those whose results an answer may cite. */
  readonly calls: Done[] = [];

  constructor(
    readonly task: TaskParts,
    readonly request: string,
    /** The request's first question, if this is a later one. */
    private readonly first?: string,
    /** Shared by the questions of one request. */
    private readonly made = { calls: 0 },
  ) {}

  /** One query cannot serve two questions, so each is answered by itself. */
  async eachQuestion(answer: (steps: RoutineSteps) => Promise<Answer>): Promise<Answer> {
    const answers: Answer[] = [];
    const questions = questionsIn(this.request);
    for (const [at, question] of questions.entries())
      answers.push(
        await answer(new RoutineSteps(this.task, question, at > 0 ? questions[0] : undefined, this.made)),
      );
    return {
      text: answers.map(({ text }) => text).join('\n\n'),
      cutShort: answers.some(({ cutShort }) => cutShort),
      byMuster: answers.every(({ byMuster }) => byMuster),
    };
  }

  ask(material: string[], order: string, { format }: Pick<Question, 'format'> = {}) {
    const frame = () => frameOf(this.task, material, order, format === undefined);
    return this.task.conversation.ask({ frame, format, temperature: 0 });
  }

  /** For a call whose result may not pass for the source of an answer. */
  async consult(name: string, given: object): Promise<Done> {
    const call = { name, arguments: given };
    return { ...call, outcome: await this.task.toolbox.runUnasked(`f${this.made.calls++}`, call) };
  }

  async call(name: string, given: object): Promise<Done> {
    const done = await this.consult(name, given);
    this.calls.push(done);
    return done;
  }

  /** The turns that the request goes on from, latest first. The rows that a first question picks hold for a later one too. */
  earlier(): EarlierTurn[] {
    const turns: EarlierTurn[] = this.first ? [{ request: this.first }] : [];
    for (const { prompt, answer, work } of this.task.connection.brief.history.toReversed()) {
      if (!answer || !goesOn(turns.at(-1)?.request ?? this.request)) break;
      const request = splitMessage(prompt).words;
      turns.push({
        request,
        answer: withoutCitations(answer),
        sql: hasSeveralQuestions(request) ? undefined : lastQueryIn(work),
      });
    }
    return turns;
  }

  /** Where it is not needed, its details seep into the answer. */
  lastTurn(): string[] {
    return lastTurns(this.task, standsAlone(this.request) && !goesOn(this.request) ? 0 : 1);
  }

  /** It puts a dollar sign before any sum, and speaks of "the text above", which the user does not see. */
  forTheUser(said: string, material: string[]): string {
    const text = withoutTemplateTags(said).replace(OF_THE_PROMPT, (_, first: string) => first.toUpperCase());
    const notes = this.task.connection.brief.memory?.notes ?? [];
    const given = [this.request, ...this.lastTurn(), ...material, ...notes.map((note) => note.text)].join();
    return /\$|dollar|USD/i.test(given) ? text : text.replace(/(?<![\w$])\$(?=\d)/g, '');
  }
}
