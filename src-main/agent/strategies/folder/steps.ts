import type { Question } from '../../conversation';
import type { Done } from '../../tools/progress';
import type { TaskParts } from '../strategy';
import { frameOf, lastTurns } from './prompt';
import { standsAlone } from './request';

/** What the routines over a folder are made of. Their skill calls are steps that no model chose. */
export class RoutineSteps {
  /** Those whose results an answer may cite. */
  readonly calls: Done[] = [];
  private count = 0;

  constructor(
    readonly task: TaskParts,
    readonly request: string,
  ) {}

  ask(material: string[], order: string, { format }: Pick<Question, 'format'> = {}) {
    const frame = () => frameOf(this.task, material, order, format === undefined);
    return this.task.conversation.ask({ frame, format, temperature: 0 });
  }

  async call(name: string, given: object): Promise<Done> {
    const call = { name, arguments: given };
    const done = { ...call, outcome: await this.task.toolbox.runUnasked(`f${this.count++}`, call) };
    this.calls.push(done);
    return done;
  }

  /** Where it is not needed, its details seep into the answer. */
  lastTurn(): string[] {
    return lastTurns(this.task, standsAlone(this.request) ? 0 : 1);
  }

  /** It puts a dollar sign before any sum. */
  withKnownCurrency(text: string, material: string[]): string {
    const notes = this.task.connection.brief.memory?.notes ?? [];
    const given = [this.request, ...this.lastTurn(), ...material, ...notes.map((note) => note.text)].join();
    return /\$|dollar|USD/i.test(given) ? text : text.replace(/(?<![\w$])\$(?=\d)/g, '');
  }
}
