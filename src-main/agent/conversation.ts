import { callsIn, textIn } from '../domain/parts';
import { choiceSchema, readAction } from '../models/actions';
import type { Fit } from '../models/budget';
import { textOf, USER } from '../protocol/hiacp';
import type { JsonSchema, ModelReply, ToolCall } from '../protocol/model';
import { type Problem, ProblemError, problem } from '../protocol/problem';
import { PromptLog } from '../protocol/prompt-log';
import type { ModelInput, StepOutcome } from '../protocol/step';
import type { Assignment } from './assignment';
import { menuOf, schemaOf } from './menu';
import { Retries, callModel, capabilitiesOf } from './model-call';
import { type Entry, type View, buildPrompt, longTextsOf } from './prompt';
import type { Session } from './session';
import type { Toolbox } from './toolbox';

export interface Said {
  stepId: string;
  mode: ModelInput['mode'];
  reply: ModelReply;
}

/** `act`: use a tool or answer. Otherwise write, freely or by a schema. */
type Purpose = 'act' | { format?: JsonSchema };

function faultIn({ mode, reply }: Said, purpose: Purpose): Problem | undefined {
  const unusable =
    purpose === 'act' && mode === 'constrained'
      ? readAction(textIn(reply.parts)) === undefined
      : textIn(reply.parts).trim() === '' && (purpose !== 'act' || callsIn(reply.parts).length === 0);
  if (!unusable) return undefined;
  return problem(
    'model_empty_reply',
    'The model replied with no text and no action, several times running.',
    {
      retryable: true,
      hint: reply.cut_short
        ? 'It ran out of room. Raise context_tokens or max_reply_tokens.'
        : 'Try another model.',
    },
  );
}

/** A task's exchange with its model. Each call is a step, and so is each retry. */
export class Conversation {
  inboxRead = 0;
  private readonly entries: Entry[] = [];
  private readonly prompts = new PromptLog();
  private calls = 0;
  private nativeFailed = false;
  /** The share of the context that a prompt may fill. It shrinks whenever the server finds one too long. */
  private fill = 1;
  private fit?: Fit;

  constructor(
    private readonly session: Session,
    private readonly toolbox: Toolbox,
    private readonly assignment: Assignment,
  ) {
    toolbox.longTexts.source = () => longTextsOf(assignment, this.entries);
  }

  isReplaying(): boolean {
    return this.session.recorded(`m${this.calls}`) !== undefined;
  }

  addNudge(text: string): void {
    this.entries.push({ kind: 'nudge', text: `[${text}]` });
  }

  addAnswer(text: string): void {
    this.entries.push({ kind: 'answer', text });
  }

  /** A reply's own calls go back as they came. Those that were read from its text stand in its place. */
  addCalls({ stepId, reply }: Said, made: ToolCall[], results: string[]): void {
    const read = made.map((call, at) => ({ type: 'call' as const, id: `${stepId}.${at}`, ...call }));
    const said = callsIn(reply.parts).length > 0 ? reply.parts : read;
    this.entries.push({ kind: 'calls', text: textIn(said), said, calls: callsIn(said), results });
  }

  act(): Promise<Said> {
    return this.call('act');
  }

  async write(): Promise<string> {
    const { reply } = await this.call({});
    this.addAnswer(textIn(reply.parts));
    return textIn(reply.parts);
  }

  async choose(options: string[]): Promise<string> {
    const text = `[Which is it: ${options.join(' | ')}? Reply as {"choice": <one of them>}.]`;
    this.entries.push({ kind: 'note', text });
    return textIn((await this.call({ format: choiceSchema(options) })).reply.parts);
  }

  private async call(purpose: Purpose): Promise<Said> {
    const retries = new Retries(this.session);
    for (let attempt = 1; ; attempt++) {
      const stepId = `m${this.calls++}`;
      const { mode, outcome } = this.replay(stepId) ?? (await this.callAnew(stepId, purpose));
      const said = outcome.kind === 'reply' ? { stepId, mode, reply: outcome.reply } : undefined;
      const fault = outcome.kind === 'error' ? outcome.problem : said && faultIn(said, purpose);
      if (said && !fault) return said;
      const cause = fault ?? problem('internal', `Step ${stepId} is not a model call.`);
      const retryable = this.adapt(cause, mode, attempt) || cause.retryable;
      if (!(await retries.allow({ ...cause, retryable }, `m${this.calls}`))) throw new ProblemError(cause);
    }
  }

  /** Changes how the next call is made, where that can mend the fault. */
  private adapt({ code }: Problem, mode: ModelInput['mode'], attempt: number): boolean {
    if (code === 'context_overflow') {
      this.fill *= 0.6;
      return true;
    }
    // Ollama drops a malformed native call without a word, which shows as an empty reply.
    const failedNatively =
      mode === 'native' && (code === 'model_no_tools' || (code === 'model_empty_reply' && attempt > 1));
    if (!failedNatively || this.session.brief.model.tool_mode !== 'auto') return false;
    this.nativeFailed = true;
    return true;
  }

  private replay(stepId: string): { mode: ModelInput['mode']; outcome: StepOutcome } | undefined {
    const { input, outcome } = this.session.recorded(stepId) ?? {};
    if (input?.kind !== 'model' || !outcome) return undefined;
    this.readInbox(input.inbox_read);
    this.prompts.read(input);
    return { mode: input.mode, outcome };
  }

  private async callAnew(
    stepId: string,
    purpose: Purpose,
  ): Promise<{ mode: ModelInput['mode']; outcome: StepOutcome }> {
    const { session, toolbox } = this;
    const { history, inbox } = session.brief;
    const capabilities = await capabilitiesOf(session);
    this.readInbox(inbox.length);

    const native = capabilities.toolMode === 'native' && !this.nativeFailed;
    const room = (capabilities.contextTokens - capabilities.replyTokens) * this.fill;
    const canAct = (): boolean => purpose === 'act' && toolbox.specs().length > 0;
    const viewNow = (): View => (native ? 'native' : canAct() ? 'constrained' : 'plain');
    const prompt = this.fitted(viewNow, room);
    const [acts, view] = [canAct(), viewNow()];
    const tools = acts && native ? toolbox.specs() : undefined;
    const format =
      purpose !== 'act' ? purpose.format : view === 'constrained' ? schemaOf(toolbox) : undefined;
    const mode = tools ? 'native' : format ? 'constrained' : 'text';

    const input: ModelInput = {
      kind: 'model',
      model: capabilities.name,
      mode,
      ...this.prompts.write({ messages: prompt.messages, tools, format }),
      history_turns: prompt.historyTurns,
      inbox_read: this.inboxRead,
      shortened: prompt.shortened,
    };
    const messages = PromptLog.withHistory(prompt.messages, history, prompt.historyTurns);
    return {
      mode,
      outcome: await callModel(session, stepId, input, { capabilities, messages, tools, format }),
    };
  }

  /** The first cut brings the tool that reads on, which takes room of its own. */
  private fitted(viewNow: () => View, room: number): ReturnType<typeof buildPrompt> {
    const view = viewNow();
    const { session, toolbox, assignment, entries, fit: earlier } = this;
    const tools = view === 'native' ? toolbox.specs() : menuOf(toolbox);
    const prompt = buildPrompt({ brief: session.brief, assignment, entries, tools, view, room, earlier });
    toolbox.longTexts.room = room;
    if (prompt.anyCut && !toolbox.longTexts.offered) {
      toolbox.longTexts.offered = true;
      return this.fitted(viewNow, room);
    }
    this.fit = prompt;
    return prompt;
  }

  private readInbox(upTo: number): void {
    for (const message of this.session.brief.inbox.slice(this.inboxRead, upTo)) {
      const { sender_id, content } = message;
      const topic = typeof content.topic === 'string' ? ` on "${content.topic}"` : '';
      const source = sender_id === USER ? 'The user adds' : `Message from ${sender_id}${topic}`;
      this.entries.push({ kind: 'note', text: `[${source}] ${textOf(message)}` });
    }
    this.inboxRead = upTo;
  }
}
