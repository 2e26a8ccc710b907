import { isRecord } from '../../../models/repair';
import { USER, asText } from '../../../protocol/hiacp';
import type { JsonSchema, ToolCall } from '../../../protocol/model';
import type { Frame } from '../../context/window';
import { choiceSchema } from '../../prompts/assignment';
import { systemPrompt } from '../../prompts/system';
import { type Done, filesOf } from '../../tools/progress';
import { plainResultText, succeeded } from '../../tools/results';
import { withoutTemplateTags } from '../../tools/text-calls';
import type { Answer, Strategy, Task, Turn } from '../strategy';
import { type Decision, checkSchema, planSchema, readDecision } from './decision';
import { adoptable, filesToShow, findings, looksUpForTeammate } from './ending';
import { FOLLOWS, blockIn, longArgumentOf, stopAfterBlock } from './long-argument';
import { type Menu, isEmptyHanded, menuOf, toolsOf } from './menu';
import * as questions from './questions';
import { Repeats } from './repeats';

const DECISION_TOKENS = 1024;
/** After this many rounds in a row in which nothing worked, the model answers with what it has. */
const MOST_FAILED_ROUNDS = 3;
/** After a failure, the likeliest text is the one that failed. */
const RETRY_TEMPERATURE = 0.8;

const FILE_NAME = /\b[\w-]{2,60}\.[a-z]{1,4}\b(?!\()/g;

type Decided = Decision & { stepId: string };

function isLoopWarning({ outcome }: Done): boolean {
  return outcome.kind === 'error' && ['repetition', 'no_progress'].includes(outcome.problem.code);
}

const allFailed = (round: Done[]): boolean => !round.some(({ outcome }) => succeeded(outcome));

/** A schema holds each of the model's decisions, and all that is text is written apart from them. */
export class ConstrainedStrategy implements Strategy {
  readonly resultText = plainResultText;
  private readonly repeats: Repeats;
  private roundsVerified = 0;

  constructor(private readonly task: Task) {
    this.repeats = new Repeats(task.toolbox);
  }

  frame(aside?: string): Frame {
    const { session, toolbox } = this.task;
    return { view: 'plain', system: systemPrompt(session.brief, toolsOf(toolbox)), aside };
  }

  async next(): Promise<Turn> {
    await this.verifyNewFiles();
    const decision = await this.decide();
    const written = decision && (await this.withLongArguments(decision));
    const calls = this.repeats.without(written?.calls ?? []);
    return written && calls.length > 0 ? { ...written, calls } : { answer: () => this.answer() };
  }

  /** A small model does not know when it is done, so the command says so as soon as there is something to try. */
  private async verifyNewFiles(): Promise<void> {
    const { verifier, toolbox, conversation } = this.task;
    const { planned, rounds, lastRound, changes } = toolbox.progress;
    const wrote = lastRound.flatMap(filesOf).length > 0;
    if (!verifier || !planned || !wrote || this.roundsVerified === rounds.length) return;
    this.roundsVerified = rounds.length;
    conversation.transcript.note((await verifier.objection(changes)) ?? 'The work was tested, and passed.');
  }

  /** Undefined where there is nothing to decide, and the task is to end. */
  private async decide(): Promise<Decided | undefined> {
    const { toolbox, verifier, assignment } = this.task;
    const { progress } = toolbox;
    const { rounds, lastRound } = progress;
    const menu = menuOf(this.task);
    if (menu.teammates.length + menu.tools.length === 0) return undefined;
    if (lastRound.some(isLoopWarning)) return undefined;
    if (progress.unasked().length > 0 || verifier?.isFailing) return this.plan(menu, false);
    if (rounds.length === 0) return this.begin(menu);
    if (progress.planned && this.hasNothingLeft(menu)) return undefined;
    if (isEmptyHanded(progress))
      return this.ask(questions.whatInstead(menu, assignment.task), planSchema(menu, false));
    return this.ask(questions.whetherDone(menu, assignment.task), checkSchema(menu));
  }

  /** An agent with one tool is done once it has found something short, or written the files that its task names. */
  private hasNothingLeft({ teammates, tools }: Menu): boolean {
    const { rounds, lastRound } = this.task.toolbox.progress;
    if (rounds.length >= MOST_FAILED_ROUNDS && rounds.slice(-MOST_FAILED_ROUNDS).every(allFailed))
      return true;
    if (teammates.length > 0 || tools.length > 1 || !lastRound.every(({ skill }) => skill)) return false;
    const mendable = lastRound.some(
      ({ outcome }) => outcome.kind === 'error' && outcome.problem.code === 'invalid_call',
    );
    if (looksUpForTeammate(this.task)) return !mendable && findings(this.task) !== undefined;
    const written = rounds.flat().flatMap(filesOf);
    const named = this.task.assignment.task.match(FILE_NAME) ?? [];
    return (
      lastRound.every((call) => filesOf(call).length > 0) &&
      named.every((name) => written.some((path) => path.endsWith(name)))
    );
  }

  /** The first decision. What needs facts, or must pass a command, cannot be answered from nothing. */
  private async begin(menu: Menu): Promise<Decided | undefined> {
    const { session, assignment, verifier } = this.task;
    const { request, brief } = session;
    if (request.sender_id !== USER || assignment.options)
      return this.plan(menu, !verifier && !looksUpForTeammate(this.task));
    const kinds = questions.kindsFor(brief.history.length > 0);
    const kind = await this.ask(questions.whichKind(kinds), choiceSchema(kinds));
    if (kind.choice === undefined || kind.choice === 'greeting' || kind.choice === 'follow-up') return kind;
    const named = menu.tools.some(({ name }) => brief.agent.instructions?.includes(name));
    if (verifier || named || brief.handoffs.length > 0 || kind.choice === 'lookup')
      return this.plan(menu, false);
    if (kind.choice === 'make' || menu.tools.length > 0) return this.plan(menu, menu.tools.length > 0);
    const names = menu.teammates.map(({ id }) => id);
    const specialist = await this.ask(questions.whichSpecialist(names), choiceSchema([...names, 'none']));
    const teammates = menu.teammates.filter(({ id }) => id === specialist.choice);
    return teammates.length > 0 ? this.plan({ teammates, tools: [] }, false) : specialist;
  }

  private plan(menu: Menu, mayBeEmpty: boolean): Promise<Decided> {
    return this.ask(questions.whichSteps(menu, mayBeEmpty), planSchema(menu, mayBeEmpty));
  }

  private async ask(aside: string, format: JsonSchema): Promise<Decided & { cutShort?: boolean }> {
    const { stepId, text, reply } = await this.task.conversation.ask({
      frame: () => this.frame(aside),
      format,
      temperature: 0,
      maxTokens: DECISION_TOKENS,
      accepts: (said) => readDecision(said) !== undefined,
    });
    const decision = readDecision(text) ?? { calls: [], planned: false };
    const calls = decision.planned ? this.eachWorkerOnce(decision.calls) : decision.calls;
    return { ...decision, calls, stepId, cutShort: reply.cut_short };
  }

  /** A small model splits one piece of work into many. Its steps for a teammate, one after another, become one. */
  private eachWorkerOnce(calls: ToolCall[]): ToolCall[] {
    const merged: ToolCall[] = [];
    for (const call of new Map(calls.map((one) => [JSON.stringify(one), one])).values()) {
      const [given, before] = [call, merged.at(-1)].map((one) =>
        isRecord(one?.arguments) ? one.arguments : {},
      );
      const mate = this.task.toolbox.progress.teammate(given?.target_agent_id);
      if (before && mate && mate.work !== 'looks_up' && before.target_agent_id === given?.target_agent_id)
        before.task = `${asText(before.task)}\n${asText(given?.task)}`;
      else merged.push(call);
    }
    return merged;
  }

  private async withLongArguments(decision: Decided): Promise<Decided & { cutShort?: boolean }> {
    const { toolbox, conversation, verifier } = this.task;
    const written = { ...decision, calls: [] as ToolCall[] };
    for (const call of decision.calls) {
      const { skill, arguments: given } = toolbox.meaningOf(call);
      const key = decision.planned && skill && longArgumentOf(skill);
      if (!key || !isRecord(given) || (given[key] ?? FOLLOWS) !== FOLLOWS) {
        written.calls.push(call);
        continue;
      }
      const path = asText(given.path ?? Object.values(given)[0]);
      conversation.transcript.note(questions.writeLongArgument(path || `the ${key}`));
      const { text, reply } = await conversation.ask({
        frame: () => this.frame(),
        purpose: 'argument',
        stop: stopAfterBlock(path),
        temperature: verifier?.isFailing ? RETRY_TEMPERATURE : undefined,
      });
      const isOpen = (text.match(/^ {0,3}```/gm) ?? []).length % 2 === 1;
      conversation.transcript.said(isOpen ? `${text.trimEnd()}\n\`\`\`` : text);
      written.calls.push({ ...call, arguments: { ...given, [key]: blockIn(text, path) } });
      if (reply.cut_short) return { ...written, cutShort: true };
    }
    return written;
  }

  private async answer(): Promise<Answer> {
    const answer = (await this.withoutWriting()) ?? (await this.write());
    this.task.conversation.transcript.said(answer.text);
    return answer;
  }

  private async withoutWriting(): Promise<Answer | undefined> {
    const found = findings(this.task);
    if (found !== undefined) return { text: found };
    const offer = adoptable(this.task);
    const verdict =
      offer && (await this.ask(questions.whetherToAdopt(offer.id), choiceSchema(['yes', 'no'])));
    return offer && verdict?.choice === 'yes' ? { text: offer.text } : undefined;
  }

  private async write(): Promise<Answer> {
    const { conversation, toolbox, assignment } = this.task;
    const { calls, changes } = toolbox.progress;
    const files = filesToShow(this.task);
    const aside = questions.writeAnswer({
      request: assignment.task,
      hasResults: calls.length > 0,
      failed: calls.length > 0 && allFailed(calls),
      idle: changes === 0 && toolbox.skills.some(({ effect }) => effect !== 'read'),
      showsFiles: files.length > 0,
    });
    const alone = calls.length === 0 && toolbox.specs().length === 0;
    const { text, reply } = await conversation.ask({ frame: () => this.frame(alone ? undefined : aside) });
    const blocks = files.filter((file) => !text.includes(file.text)).map(({ block }) => block);
    return { text: [withoutTemplateTags(text), ...blocks].join('\n\n'), cutShort: reply.cut_short };
  }
}
