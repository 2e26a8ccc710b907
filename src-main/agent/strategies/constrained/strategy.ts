import { isRecord, propertiesOf } from '../../../models/repair';
import { USER, asText } from '../../../protocol/hiacp';
import type { JsonSchema, ToolCall } from '../../../protocol/model';
import type { Frame } from '../../context/window';
import type { Said } from '../../conversation';
import { choiceSchema } from '../../prompts/assignment';
import { systemPrompt } from '../../prompts/system';
import { HANDOFF, VOTE } from '../../tools/names';
import { type Done, OVERALL_REQUEST, filesOf } from '../../tools/progress';
import { plainResultText, succeeded } from '../../tools/results';
import { withoutTemplateTags } from '../../tools/text-calls';
import type { Answer, Strategy, Task, Turn } from '../strategy';
import { type Decision, checkSchema, planSchema, readDecision } from './decision';
import { adoptable, filesToShow, findings, hasWrittenAll, looksUpForTeammate } from './ending';
import {
  FOLLOWS,
  blockIn,
  longArgumentOf,
  pathIn,
  stopAfterBlock,
  stoppedBeforeBlock,
} from './long-argument';
import { type Menu, isEmptyHanded, menuOf, firstMenu, toolsOf } from './menu';
import * as questions from './questions';
import { Repeats } from './repeats';

const DECISION_TOKENS = 1024;
/** After this many rounds in a row in which nothing worked, the model answers with what it has. */
const MOST_FAILED_ROUNDS = 3;
/** After a failure, the likeliest text is the one that failed. */
const RETRY_TEMPERATURE = 0.9;

type Decided = Decision & { stepId: string };

function isLoopWarning({ outcome }: Done): boolean {
  return outcome.kind === 'error' && ['repetition', 'no_progress'].includes(outcome.problem.code);
}

const isEmpty = ({ teammates, tools }: Menu): boolean => teammates.length + tools.length === 0;
const allFailed = (round: Done[]): boolean => !round.some(({ outcome }) => succeeded(outcome));

/** A schema holds each of the model's decisions, and all that is text is written apart from them. */
export class ConstrainedStrategy implements Strategy {
  readonly resultText = plainResultText;
  private readonly repeats: Repeats;
  private roundsVerified = 0;
  /** The transcript's length before the first long text was written. */
  private beforeWriting?: number;

  constructor(private readonly task: Task) {
    this.repeats = new Repeats(task.toolbox);
  }

  frame(aside?: string): Frame {
    const { session, toolbox } = this.task;
    return { view: 'plain', system: systemPrompt(session.brief, toolsOf(toolbox)), aside };
  }

  async next(): Promise<Turn> {
    await this.verifyNewFiles();
    const decision = this.writeAgain() ?? (await this.decide());
    const written = decision && (await this.withLongArguments(decision));
    const calls = this.repeats.without(written?.calls ?? []);
    return written && calls.length > 0
      ? { ...written, calls }
      : { answer: () => this.answer(Boolean(written?.calls.length)) };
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

  /**
   * A small model that sees its failed tries copies them. So after one repair has failed too, an agent with one file
   * writes it afresh each time.
   */
  private writeAgain(): Decided | undefined {
    const { verifier, toolbox, conversation } = this.task;
    const { calls } = toolbox.progress;
    const last = calls.at(-1);
    const key = last?.skill && longArgumentOf(last.skill);
    const hasOneFile = hasWrittenAll(this.task) && new Set(calls.flatMap(filesOf)).size === 1;
    if (!verifier?.isFailing || !key || !hasOneFile || this.beforeWriting === undefined) return undefined;
    if (verifier.failures > 1) {
      conversation.transcript.rewind(this.beforeWriting);
      conversation.transcript.note(questions.BEGIN_AGAIN);
    }
    const call = { name: last.name, arguments: { ...Object(last.arguments), [key]: FOLLOWS } };
    return { calls: [call], planned: true, stepId: conversation.nextId };
  }

  /** Undefined where there is nothing to decide, and the task is to end. */
  private async decide(): Promise<Decided | undefined> {
    const { toolbox, verifier, assignment } = this.task;
    const { progress } = toolbox;
    const { rounds, lastRound } = progress;
    const menu = menuOf(this.task);
    if (lastRound.some(isLoopWarning)) return undefined;
    const owes = progress.unasked().length > 0 || verifier?.isFailing;
    if (rounds.length === 0 && !owes) return this.begin(menu);
    if (isEmpty(menu)) return undefined;
    if (owes) return this.plan(menu);
    if (progress.planned && this.hasNothingLeft(menu)) return undefined;
    if (isEmptyHanded(progress))
      return this.ask(questions.whatInstead(menu, assignment.task), planSchema(menu));
    return this.ask(questions.whetherDone(menu, assignment.task), checkSchema(menu));
  }

  /** Whether asking the model for more could only waste time. */
  private hasNothingLeft({ tools }: Menu): boolean {
    const { rounds, lastRound } = this.task.toolbox.progress;
    if (rounds.length >= MOST_FAILED_ROUNDS && rounds.slice(-MOST_FAILED_ROUNDS).every(allFailed))
      return true;
    if (lastRound.some(({ name, outcome }) => name === VOTE && succeeded(outcome))) return true;
    const mendable = lastRound.some(
      ({ outcome }) => outcome.kind === 'error' && outcome.problem.code === 'invalid_call',
    );
    return hasWrittenAll(this.task) || (tools.length === 1 && !mendable && findings(this.task) !== undefined);
  }

  /** The first decision. What needs facts, or must pass a command, cannot be answered from nothing. */
  private async begin(menu: Menu): Promise<Decided | undefined> {
    const { session, assignment, verifier } = this.task;
    const { request, brief } = session;
    if (isEmpty(menu) && brief.handoffs.length === 0) return undefined;
    const first = assignment.options ? undefined : firstMenu(menu, this.task);
    const mustAct = first || verifier || looksUpForTeammate(this.task);
    const kinds = questions.kindsFor(assignment.task, brief.history.length > 0);
    const mayBeTalk = kinds.includes('greeting') || kinds.includes('follow-up');
    const asksKind = request.sender_id === USER && (mayBeTalk || !(mustAct || isEmpty(menu)));
    const kind = asksKind ? await this.ask(questions.whichKind(kinds), choiceSchema(kinds)) : undefined;
    if (kind && [undefined, 'greeting', 'follow-up'].includes(kind.choice)) return kind;
    const handoff = await this.handOff();
    if (handoff && (handoff.calls.length > 0 || !handoff.planned)) return handoff;
    if (isEmpty(menu)) return undefined;
    if (mustAct || kind?.choice === 'lookup') return this.plan(first ?? menu);
    if (kind?.choice === 'calculation') return this.findSpecialist(menu);
    if (menu.teammates.length > 0 && !assignment.options) return this.plan(menu);
    const way = await this.ask(questions.whichWay(assignment.task), choiceSchema(questions.WAYS));
    return way.choice === 'tools' ? this.plan(menu) : way;
  }

  /** Whether the task is somebody else's is asked once, before any work on it. */
  private async handOff(): Promise<Decided | undefined> {
    const ids = this.task.session.brief.handoffs.map(({ id }) => id);
    if (ids.length === 0) return undefined;
    const found = await this.ask(questions.whoTakesOver(ids), choiceSchema([...ids, 'none']));
    const calls = ids
      .filter((id) => id === found.choice)
      .map((id) => ({ name: HANDOFF, arguments: { target_agent_id: id } }));
    return calls.length > 0 ? { ...found, calls } : found;
  }

  /** A model does a calculation itself, unless a teammate or a tool is made for it. */
  private async findSpecialist(menu: Menu): Promise<Decided> {
    const names = [...menu.teammates.map(({ id }) => id), ...menu.tools.map(({ name }) => name)];
    const found = await this.ask(questions.whichSpecialist(names), choiceSchema([...names, 'none']));
    return names.includes(found.choice ?? '') ? this.plan(menu) : found;
  }

  private plan(menu: Menu): Promise<Decided> {
    return this.ask(questions.whichSteps(menu), planSchema(menu));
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
      if (!skill || !key || !isRecord(given) || (given[key] ?? FOLLOWS) !== FOLLOWS) {
        written.calls.push(call);
        continue;
      }
      this.beforeWriting ??= conversation.transcript.entries.length;
      const path = pathIn(given);
      const description = asText(propertiesOf(skill.parameters)[key]?.description ?? `the ${key}`);
      conversation.transcript.note(
        path ? questions.writeFile(path, verifier !== undefined) : questions.writeArgument(description),
      );
      const write = (stop?: string[]): Promise<Said> =>
        conversation.ask({
          frame: () => this.frame(),
          purpose: 'argument',
          stop,
          temperature: verifier?.isFailing ? RETRY_TEMPERATURE : undefined,
        });
      const first = await write(stopAfterBlock(path));
      const { text, reply } = stoppedBeforeBlock(first.text) ? await write() : first;
      const isOpen = (text.match(/^ {0,3}```/gm) ?? []).length % 2 === 1;
      conversation.transcript.said(isOpen ? `${text.trimEnd()}\n\`\`\`` : text);
      written.calls.push({ ...call, arguments: { ...given, [key]: blockIn(text, path) } });
      if (reply.cut_short) return { ...written, cutShort: true };
    }
    return written;
  }

  private async answer(unsatisfied: boolean): Promise<Answer> {
    const answer = (await this.withoutWriting()) ?? (await this.write(unsatisfied));
    this.task.conversation.transcript.said(answer.text);
    return answer;
  }

  private async withoutWriting(): Promise<Answer | undefined> {
    const found = findings(this.task);
    if (found !== undefined) return { text: found };
    const files = hasWrittenAll(this.task) ? filesToShow(this.task) : [];
    if (files.length > 0) return { text: files.map(({ block }) => block).join('\n\n') };
    const offer = adoptable(this.task);
    const verdict =
      offer && (await this.ask(questions.whetherToAdopt(offer.id), choiceSchema(['yes', 'no'])));
    return offer && verdict?.choice === 'yes' ? { text: offer.text } : undefined;
  }

  private async write(unsatisfied: boolean): Promise<Answer> {
    const { conversation, toolbox, assignment } = this.task;
    const { calls, changes } = toolbox.progress;
    const files = filesToShow(this.task);
    const aside = questions.writeAnswer({
      request: assignment.task,
      isPart: assignment.material?.startsWith(OVERALL_REQUEST) ?? false,
      unsatisfied,
      hasResults: calls.length > 0,
      failed: calls.length > 0 && allFailed(calls),
      idle: changes === 0 && toolbox.skills.some(({ effect }) => effect !== 'read'),
      changedFiles: calls.flatMap(filesOf).length > 0,
    });
    const alone = calls.length === 0 && toolbox.specs().length === 0;
    const { text, reply } = await conversation.ask({ frame: () => this.frame(alone ? undefined : aside) });
    const blocks = files.filter((file) => !text.includes(file.text)).map(({ block }) => block);
    return { text: [withoutTemplateTags(text), ...blocks].join('\n\n'), cutShort: reply.cut_short };
  }
}
