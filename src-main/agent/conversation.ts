import { isDeepStrictEqual } from 'node:util';
import { textOf } from '../domain/messages';
import { callsIn, textIn } from '../domain/parts';
import { ProblemError, problem } from '../domain/problem';
import { PromptLog } from '../domain/run/prompt-log';
import type { SeenFile } from '../protocol/events/seen';
import type { ModelInput, StepOutcome, ToolInput } from '../protocol/events/step';
import { USER } from '../protocol/hiacp';
import type { Problem } from '../protocol/problem';
import type { JsonSchema, ModelCapabilities, ModelReply } from '../protocol/team/model';
import { SHARES, digestOf } from './context/digest';
import { type Sighting, filesSeen } from './context/seen';
import { type Digest, Transcript } from './context/transcript';
import { withUndecodedNote } from './context/undecoded';
import { ContextWindow, type Frame } from './context/window';
import { withNotes } from './memory/prompt';
import { capabilitiesOf } from './model/capabilities';
import { Retries } from './model/retries';
import { withAgentsMd } from './prompts/agents-md';
import type { Assignment } from './prompts/assignment';
import type { TaskConnection } from './task-connection';

const COMPACT = 'compact_context';
/** After a loop or a useless reply, the likeliest reply is the same one. */
const RETRY_TEMPERATURE = 0.9;

/** One thing to ask of the model. */
export interface Question {
  frame(): Frame;
  format?: JsonSchema;
  purpose?: ModelInput['purpose'];
  answer?: ModelInput['answer'];
  temperature?: number;
  maxTokens?: number;
  stop?: string[];
  /** Whether a reply's text is of use. By default, any is. */
  accepts?(text: string): boolean;
}

export interface Said {
  stepId: string;
  reply: ModelReply;
  text: string;
}

/** The server or the model cannot do native tool calls after all. */
export class ToolsUnusable extends Error {}

type Try = { mode: ModelInput['mode']; outcome: StepOutcome };

function emptyReply({ cut_short }: ModelReply): Problem {
  return problem(
    'model_empty_reply',
    'The model replied with no text and no action, several times running.',
    {
      retryable: true,
      hint: cut_short
        ? 'It ran out of room. Raise context_tokens or max_reply_tokens.'
        : 'Try another model.',
    },
  );
}

/** A task's exchange with its model. Each call is a step, and so is each retry and each compaction. */
export class Conversation {
  readonly transcript: Transcript;
  readonly window: ContextWindow;
  inboxRead = 0;
  /** Whether the model of the latest call is small. */
  isSmall = false;
  private readonly prompts = new PromptLog();
  private calls = 0;
  private compactions = 0;
  private retries?: Retries;
  private emptyReplies = 0;
  private loops = 0;

  constructor(
    private readonly connection: TaskConnection,
    { task, material, pictures }: Assignment,
  ) {
    this.transcript = new Transcript(material, pictures);
    this.window = new ContextWindow(task, this.transcript, connection.brief.history);
  }

  /** The next model call, if the journal has it already. */
  get recordedNext(): ModelInput | undefined {
    const input = this.connection.recorded(this.nextId)?.input;
    return input?.kind === 'model' ? input : undefined;
  }

  /** Whether the next call was answered in this mode, and was not the last that the journal has. */
  isRecordedTwice(mode: ModelInput['mode']): boolean {
    const answered = this.connection.recorded(this.nextId)?.outcome?.kind === 'reply';
    return (
      answered &&
      this.recordedNext?.mode === mode &&
      this.connection.recorded(`m${this.calls + 1}`) !== undefined
    );
  }

  /** Takes in what the next call will read of the inbox, so that its question can speak of that. */
  catchUp(): void {
    this.readInbox(
      Math.max(this.inboxRead, this.recordedNext?.inbox_read ?? this.connection.brief.inbox.length),
    );
  }

  /** What the model had of the workspace's files at its latest call. */
  filesSeen(sightings: Sighting[]): SeenFile[] {
    return filesSeen(
      this.connection.brief.seen_files ?? [],
      sightings,
      this.transcript,
      this.prompts.messages,
    );
  }

  isReplaying(): boolean {
    return this.connection.recorded(this.nextId) !== undefined;
  }

  async ask(question: Question): Promise<Said> {
    for (;;) {
      const said = (await this.makeRoom(question)) ?? (await this.tryOnce(question));
      if (said) return said;
    }
  }

  /** The step of the next model call. */
  get nextId(): string {
    return `m${this.calls}`;
  }

  /** The step of a compaction at this point. */
  private get compaction(): ToolInput {
    return { kind: 'tool', name: COMPACT, arguments: { before: this.nextId }, by_engine: true };
  }

  /** With what the run has pinned for this agent's prompts. */
  private whole(frame: Frame, capabilities: ModelCapabilities): Frame {
    const { brief } = this.connection;
    return frame.alone ? frame : withNotes(withAgentsMd(frame, brief, capabilities), brief);
  }

  /** Undefined where another try is to follow. */
  private async tryOnce(question: Question): Promise<Said | undefined> {
    const stepId = this.nextId;
    this.calls += 1;
    const { mode, outcome } = this.replay(stepId) ?? (await this.callAnew(stepId, question));
    if (outcome.kind === 'result') throw new Error(`Step ${stepId} is not a model call.`);
    if (outcome.kind === 'error') return this.recover(outcome.problem, mode);
    const { reply } = outcome;
    const text = textIn(reply.parts);
    const acts = question.frame().view === 'native' && callsIn(reply.parts).length > 0;
    if (!acts && !(question.accepts?.(text) ?? text.trim() !== ''))
      return this.recover(emptyReply(reply), mode);
    this.retries = undefined;
    this.emptyReplies = 0;
    this.loops = 0;
    return { stepId, reply, text };
  }

  /** Changes how the next call is made, where that can mend the fault. Throws where no try is left. */
  private async recover(cause: Problem, mode: ModelInput['mode']): Promise<undefined> {
    const { code } = cause;
    if (code === 'context_overflow') this.window.shrink();
    if (code === 'model_looping') this.loops += 1;
    // Ollama drops a malformed native call without a word, which shows as an empty reply.
    const toolsFail = code === 'model_no_tools' || (code === 'model_empty_reply' && ++this.emptyReplies > 1);
    const switches = toolsFail && mode === 'native' && this.connection.brief.model.tool_mode === 'auto';
    const retryable = cause.retryable || switches || code === 'context_overflow';
    this.retries ??= new Retries(this.connection);
    if (!(await this.retries.allow({ ...cause, retryable }, this.nextId))) throw new ProblemError(cause);
    if (switches) throw new ToolsUnusable();
    return undefined;
  }

  /** Compacts where that is due, or was done at this point before. A model may make calls in place of its notes. */
  private async makeRoom(question: Question): Promise<Said | undefined> {
    const { connection, window } = this;
    const recorded = this.recordedNext;
    const compacted = isDeepStrictEqual(connection.recorded(`c${this.compactions}`)?.input, this.compaction);
    if (!compacted && recorded && recorded.purpose !== 'summary') return undefined;
    let summarises = !compacted && recorded !== undefined;
    if (!compacted && !recorded) {
      const capabilities = await capabilitiesOf(connection);
      const due = window.dueCompaction(
        this.whole(question.frame(), capabilities),
        window.roomIn(capabilities),
      );
      if (!due) return undefined;
      // A small model's notes would take minutes, and could not be trusted.
      summarises = due.canSummarise && !capabilities.small;
    }
    const said = summarises ? await this.summarise(question) : undefined;
    const goesOn = said !== undefined && callsIn(said.reply.parts).length > 0;
    await this.compact(question, goesOn ? undefined : said?.text);
    return goesOn ? said : undefined;
  }

  /** The prompt is the usual one, tools and all, so that the server's cache holds. If it is too long, there are no notes. */
  private async summarise({ frame }: Question): Promise<Said | undefined> {
    const capabilities = await capabilitiesOf(this.connection);
    const aside =
      '[Your context is nearly full, and the older part will now be taken out. Call no tool. Write the notes that ' +
      'you need to go on: what is done, the facts and decisions that still matter, and what is left to do. ' +
      `Keep what still holds of earlier notes. Use at most ${Math.round((capabilities.contextTokens * SHARES.summary) / 3)} words.]`;
    const question: Question = {
      frame: () => ({ ...frame(), aside }),
      purpose: 'summary',
      accepts: () => true,
    };
    for (const room = this.window.roomIn(capabilities); this.window.roomIn(capabilities) === room;) {
      const said = await this.tryOnce(question);
      if (said) return said;
    }
    return undefined;
  }

  private async compact({ frame }: Question, notes?: string): Promise<void> {
    const { connection, window, transcript } = this;
    const outcome = await connection.step(`c${this.compactions++}`, this.compaction, async () => {
      const capabilities = await capabilitiesOf(connection);
      const room = window.roomIn(capabilities);
      const whole = this.whole(frame(), capabilities);
      const entries = window.dueCompaction(whole, room)?.entries ?? transcript.digest?.entries ?? 0;
      const summary = notes?.trim() || transcript.digest?.summary;
      return { kind: 'result', result: digestOf(transcript.entries.slice(0, entries), summary, room) };
    });
    if (outcome.kind === 'error') throw new ProblemError(outcome.problem);
    if (outcome.kind === 'result') window.apply(outcome.result as Digest);
  }

  private replay(stepId: string): Try | undefined {
    const { input, outcome } = this.connection.recorded(stepId) ?? {};
    if (input?.kind !== 'model' || !outcome) return undefined;
    this.readInbox(input.inbox_read);
    this.prompts.read(input);
    this.isSmall = input.capabilities?.small ?? this.isSmall;
    return { mode: input.mode, outcome };
  }

  private async callAnew(stepId: string, question: Question): Promise<Try> {
    const { connection, window } = this;
    const { history, inbox } = connection.brief;
    const { format, purpose, answer, temperature, maxTokens, stop } = question;
    const capabilities = await capabilitiesOf(connection);
    this.isSmall = capabilities.small;
    this.readInbox(inbox.length);
    const { frame, prompt } = window.build(
      () => this.whole(question.frame(), capabilities),
      window.roomIn(capabilities),
    );
    const messages = prompt.messages.map(withUndecodedNote);
    const tools = frame.tools?.length ? frame.tools : undefined;
    const mode = tools ? 'native' : format ? 'constrained' : 'text';
    const input: ModelInput = {
      kind: 'model',
      model: capabilities.name,
      mode,
      purpose,
      answer,
      ...this.prompts.write({ messages, tools, format }),
      history_turns: prompt.historyTurns,
      inbox_read: this.inboxRead,
      shortened: prompt.shortened,
    };
    const request = {
      capabilities,
      // With no system prompt, a model's template gives the one that it was trained with.
      messages: PromptLog.withHistory(messages, history, prompt.historyTurns).slice(frame.system ? 0 : 1),
      tools,
      format,
      temperature: this.loops + this.emptyReplies > 0 && !tools ? RETRY_TEMPERATURE : temperature,
      // What comes twice may be what was asked for.
      mayRepeat: this.loops > 1,
      // A small model that goes in circles would otherwise write until its context is full.
      maxTokens: capabilities.small ? Math.min(maxTokens ?? Infinity, capabilities.replyTokens) : undefined,
      // Some hosted models refuse it, and are quick enough without.
      stop: capabilities.hosted ? undefined : stop,
    };
    return { mode, outcome: await connection.modelStep(stepId, input, request) };
  }

  private readInbox(upTo: number): void {
    for (const message of this.connection.brief.inbox.slice(this.inboxRead, upTo)) {
      const { sender_id, content } = message;
      const topic = typeof content.topic === 'string' ? ` on "${content.topic}"` : '';
      const source = sender_id === USER ? 'The user adds' : `Message from ${sender_id}${topic}`;
      const kind = sender_id === USER ? 'correction' : 'note';
      this.transcript.entries.push({ kind, text: `[${source}] ${textOf(message)}` });
    }
    this.inboxRead = upTo;
  }
}
