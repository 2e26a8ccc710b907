import { callsIn, textIn } from '../domain/parts';
import { readAction, readStrayCall } from '../models/actions';
import { checkCallCount } from '../models/body';
import type { Body } from '../protocol/hiacp';
import type { ToolCall } from '../protocol/model';
import { listAgents } from '../protocol/names';
import { ProblemError, fail } from '../protocol/problem';
import type { StepOutcome } from '../protocol/step';
import { type Assignment, choiceIn } from './assignment';
import { Conversation, type Said } from './conversation';
import { Repeats } from './repeats';
import { bareResultText, resultText } from './results';
import type { Session } from './session';
import type { Toolbox } from './toolbox';

const REMINDER_CHARS = 300;
/** A model that has passed over this many reminders in a row will not heed one more. */
const MOST_REMINDERS = 3;

function isLoopWarning(outcome: StepOutcome): boolean {
  return outcome.kind === 'error' && ['repetition', 'no_progress'].includes(outcome.problem.code);
}

/**
 * Calls the model and runs the tools it chooses, until it answers. All that it decides follows from recorded
 * outcomes, so after a restart it takes the same path through the finished steps and carries on from there.
 */
export class TurnLoop {
  private readonly conversation: Conversation;
  private rounds = 0;
  private readonly repeats: Repeats;

  constructor(
    private readonly session: Session,
    private readonly toolbox: Toolbox,
    private readonly assignment: Assignment,
  ) {
    this.conversation = new Conversation(session, toolbox, assignment);
    this.repeats = new Repeats(toolbox);
  }

  isReplaying(): boolean {
    return this.conversation.isReplaying();
  }

  inboxRead(): number {
    return this.conversation.inboxRead;
  }

  /** May be called again, to let the model take in what has been said since. */
  async answer(): Promise<Body> {
    const text = await this.work();
    await this.toolbox.warnOfUnheard();
    const { options, toReply } = this.assignment;
    if (!options) return toReply(text);
    const choice = choiceIn(text, options) ?? choiceIn(await this.conversation.choose(options), options);
    return toReply(text, choice ?? fail('model_failed', `The model chose none of: ${options.join(', ')}.`));
  }

  private async work(): Promise<string> {
    const { conversation, toolbox } = this;
    let reminders = 0;
    for (;;) {
      const said = await conversation.act();
      const calls = this.callsIn(said);
      this.rounds += 1;
      if (calls.length > 0) {
        reminders = 0;
        const outcomes = await this.runAll(said, calls);
        const relayed = this.relayed(calls, outcomes);
        if (relayed !== undefined) return relayed;
        // A schema can take the choice away from a small model that is going in circles, so it does.
        const stuck = outcomes.some(isLoopWarning) || this.rounds >= this.session.brief.max_rounds;
        if (said.mode === 'constrained' && stuck) return this.writeEarly();
        if (said.mode === 'constrained') this.takeStock();
        continue;
      }
      const unasked = toolbox.unasked();
      if (said.mode !== 'constrained') conversation.addAnswer(textIn(said.reply.parts));
      if (unasked.length === 0)
        return said.mode === 'constrained' ? conversation.write() : textIn(said.reply.parts);
      if (reminders++ === MOST_REMINDERS)
        fail('model_failed', `The model keeps answering without asking ${listAgents(unasked)}, as it must.`, {
          hint: 'Set its tool_mode to constrained, choose another model, or make the edge optional.',
        });
      conversation.addNudge(`Before you answer, you must ask ${listAgents(unasked)}.`);
    }
  }

  /** The answer of an agent that relays. A call that the model can mend goes back to the model first. */
  private relayed(calls: ToolCall[], outcomes: StepOutcome[]): string | undefined {
    const { toolbox } = this;
    const faults = outcomes.flatMap((outcome) => (outcome.kind === 'error' ? [outcome.problem] : []));
    const [fault] = faults;
    if (!toolbox.relays || toolbox.unasked().length > 0) return undefined;
    if (!calls.every(({ name }) => toolbox.skill(name).ok)) return undefined;
    if (faults.some(({ code }) => code === 'invalid_call')) return undefined;
    if (fault && faults.length === outcomes.length) throw new ProblemError(fault);
    const text = outcomes.map(resultText).join('\n\n');
    this.conversation.addAnswer(text);
    return text;
  }

  /** After a long result, a small model follows that result and forgets its task, and who else there is. */
  private takeStock(): void {
    const { task } = this.assignment;
    const { delegates } = this.session.brief;
    const left = delegates
      .filter(({ id, relay }) => !relay && !this.toolbox.asked.has(id))
      .map(({ id }) => id);
    const others =
      left.length > 0 && left.length < delegates.length ? `Not asked yet: ${left.join(', ')}. ` : '';
    const reminder = task.length > REMINDER_CHARS ? `${task.slice(0, REMINDER_CHARS)}…` : task;
    this.conversation.addNudge(`${others}Your task: ${reminder}`);
  }

  private callsIn({ mode, reply }: Said): ToolCall[] {
    if (mode === 'constrained') return this.repeats.without(readAction(textIn(reply.parts)) ?? []);
    // A call that was not offered still gets an answer: the model is told why it cannot be made.
    if (callsIn(reply.parts).length > 0) return callsIn(reply.parts);
    return readStrayCall(textIn(reply.parts), this.toolbox.names());
  }

  private async runAll(said: Said, calls: ToolCall[]): Promise<StepOutcome[]> {
    checkCallCount(calls.length);
    const outcomes = await this.toolbox.runRound(said, calls);
    const results = outcomes.map(said.mode === 'constrained' ? bareResultText : resultText);
    this.conversation.addCalls(said, calls, results);
    this.repeats.learn(calls, outcomes);
    return outcomes;
  }

  private async writeEarly(): Promise<string> {
    if (this.rounds >= this.session.brief.max_rounds) {
      const message = `It reached max_rounds (${this.rounds}), and had to answer with what it had.`;
      await this.session.call('warn', {
        key: this.session.request.message_id,
        code: 'limit_reached',
        message,
      });
    }
    return this.conversation.write();
  }
}
