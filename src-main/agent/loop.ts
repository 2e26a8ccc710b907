import { byMuster } from '../domain/features/authorship';
import { listAgents } from '../domain/names';
import { callsIn } from '../domain/parts';
import { ProblemError, fail } from '../domain/problem';
import { typedResult } from '../domain/run/output';
import { checkCallCount } from '../models/http/body';
import type { Body } from '../protocol/hiacp';
import type { CallPart, JsonSchema, Part } from '../protocol/team/model';
import { READ_MORE } from './context/budget';
import { ToolsUnusable } from './conversation';
import { type Objection, byRoutine, checkedAnswer, objectionTo, reportFaults } from './features';
import { capabilitiesOf } from './model/capabilities';
import { choiceIn, choiceSchema } from './prompts/assignment';
import { ConstrainedStrategy } from './strategies/constrained/strategy';
import { NativeStrategy } from './strategies/native';
import type { Answer, Strategy, TaskParts, Turn } from './strategies/strategy';
import { filesOf, pathRead } from './tools/progress';
import { picturesOf, resultText } from './tools/results';
import type { Round } from './tools/toolbox';

/** A model that has passed over this many reminders in a row will not heed one more. */
const MOST_REMINDERS = 3;

/**
 * Calls the model and runs the tools it chooses, until it answers. All that it decides follows from recorded
 * outcomes, so after a restart it takes the same path through the finished steps and carries on from there.
 */
export class AgentLoop {
  private readonly strategies: Record<'native' | 'constrained', Strategy>;
  private strategy: Strategy;
  private readonly objection: Objection;
  private toolsFailed = false;
  private reminders = 0;
  private reopened = false;

  constructor(private readonly task: TaskParts) {
    this.strategies = { native: new NativeStrategy(task), constrained: new ConstrainedStrategy(task) };
    this.strategy = this.strategies.native;
    this.objection = objectionTo(task);
    task.toolbox.add(task.conversation.window.readMore);
  }

  /** May be called again, to let the model take in what has been said since. */
  async answer(): Promise<Body> {
    if (this.reopened) this.task.conversation.catchUp();
    const { output } = this.task.connection.brief.agent;
    const [answer, body] = output ? await this.inFields(output) : await this.inWords();
    this.reopened = true;
    const note = await reportFaults(this.task, answer);
    return note ? { ...body, content: { ...body.content, note } } : body;
  }

  private async inWords(): Promise<[Answer, Body]> {
    const answer =
      (await this.byRoutine()) ?? (await checkedAnswer(this.task, await (await this.work()).answer()));
    const { options, toReply } = this.task.assignment;
    const body = toReply(answer.text, options && (await this.choose(answer.text, options)));
    return [answer, answer.byMuster ? byMuster(body) : body];
  }

  /** With nothing to call or to verify, it takes one model call. */
  private async inFields(schema: JsonSchema): Promise<[Answer, Body]> {
    const { toolbox, verifier } = this.task;
    const hasWork = verifier || toolbox.names(true).some((name) => name !== READ_MORE);
    let draft = await this.byRoutine();
    if (!draft && hasWork) {
      const ending = await this.work();
      // A constrained model would only write its answer twice.
      if (this.strategy === this.strategies.native) draft = await ending.answer();
    }
    const { typedAnswer } = await import('./typed-answer');
    const value = await typedAnswer(this.task, this.strategy, schema, draft);
    return [{ text: '', codeFails: draft?.codeFails }, typedResult(value)];
  }

  /** What the user adds after a routine's answer is worked on in the usual way. */
  private async byRoutine(): Promise<Answer | undefined> {
    return this.reopened ? undefined : byRoutine(this.task, this.objection);
  }

  private async work(): Promise<Exclude<Turn, Round>> {
    for (;;) {
      let turn = await this.nextTurn();
      this.reopened = false;
      if ('calls' in turn) {
        await this.runRound(turn);
        const relayed = this.relayed();
        if (!relayed) continue;
        turn = relayed;
      }
      const objection = this.reminder() ?? (await this.objection());
      if (objection === undefined) return turn;
      this.task.conversation.transcript.note(objection);
    }
  }

  private async nextTurn(): Promise<Turn> {
    const { connection, conversation } = this.task;
    const mode = this.toolsFailed
      ? 'constrained'
      : (conversation.recordedNext?.mode ?? (await capabilitiesOf(connection)).toolMode);
    if (mode !== 'text') this.strategy = this.strategies[mode];
    return this.strategy.next(this.reopened).catch((error: unknown) => {
      if (!(error instanceof ToolsUnusable)) throw error;
      this.toolsFailed = true;
      return this.nextTurn();
    });
  }

  /** A reply's own calls go back to the model as they came. Those that were read from its text stand in its place. */
  private async runRound(round: Round & { said?: Part[] }): Promise<void> {
    const { toolbox, conversation } = this.task;
    checkCallCount(round.calls.length);
    await toolbox.runRound(round, (sightings) => conversation.filesSeen(sightings));
    this.reminders = 0;
    const done = toolbox.progress.lastRound;
    const said =
      round.said ??
      done.map(({ name, arguments: given }, at): CallPart => ({
        type: 'call',
        id: `${round.stepId}_${at}`,
        name,
        arguments: given,
      }));
    const parts = callsIn(said);
    const records = done.map((call, at) => ({
      id: parts[at]?.id ?? '',
      name: parts[at]?.name ?? call.name,
      arguments: call.arguments,
      result: this.strategy.resultText(call.outcome),
      wrote: filesOf(call),
      read: pathRead(call),
      pictures: picturesOf(call.outcome),
    }));
    conversation.transcript.round(said, records);
  }

  /** The end of an agent that relays. A call that the model can mend goes back to the model first. */
  private relayed(): Exclude<Turn, Round> | undefined {
    const { connection, assignment, toolbox, conversation } = this.task;
    const done = toolbox.progress.lastRound;
    const relays =
      connection.brief.agent.relay && !assignment.options && toolbox.progress.unasked().length === 0;
    if (!relays || !done.every(({ skill }) => skill)) return undefined;
    const faults = done.flatMap(({ outcome }) => (outcome.kind === 'error' ? [outcome.problem] : []));
    if (faults.some(({ code }) => code === 'invalid_call')) return undefined;
    if (faults[0] && faults.length === done.length) throw new ProblemError(faults[0]);
    const text = done.map(({ outcome }) => resultText(outcome)).join('\n\n');
    conversation.transcript.said(text);
    // Any other skill may give back what the model wrote as its arguments.
    const isLookup = done.every(({ skill }) => skill?.source === 'builtin' && skill.effect === 'read');
    return { answer: async () => ({ text, byMuster: isLookup }) };
  }

  private reminder(): string | undefined {
    const unasked = this.task.toolbox.progress.unasked();
    if (unasked.length === 0) return undefined;
    if (this.reminders++ < MOST_REMINDERS) return `Before you answer, you must ask ${listAgents(unasked)}.`;
    return fail(
      'model_failed',
      `The model keeps answering without asking ${listAgents(unasked)}, as it must.`,
      {
        hint: 'Set its tool_mode to constrained, choose another model, or make the edge optional.',
      },
    );
  }

  private async choose(text: string, options: string[]): Promise<string> {
    const aside = `[Which is it: ${options.join(' | ')}? Reply as {"choice": <one of them>}.]`;
    const question = { frame: () => this.strategy.frame(aside), format: choiceSchema(options) };
    return (
      choiceIn(text, options) ??
      choiceIn((await this.task.conversation.ask(question)).text, options) ??
      fail('model_failed', `The model chose none of: ${options.join(', ')}.`)
    );
  }
}
