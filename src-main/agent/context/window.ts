import { describeParts, message } from '../../domain/parts';
import { PromptLog } from '../../domain/run/prompt-log';
import type { ChatTurn } from '../../protocol/frames/agent';
import type { ChatMessage, ModelCapabilities, ToolSpec } from '../../protocol/team/model';
import { ReadMore } from '../tools/read-more';
import { type Fit, fitPrompt, messageTokens, sum } from './budget';
import { type Compaction, dueCompaction } from './compaction';
import { PICTURE_TOKENS, type PromptView, fixedTokens, longTextsOf, messagesOf } from './prompt';
import type { Digest, Transcript } from './transcript';

/** The parts of a prompt that are not in the transcript. */
export interface Frame {
  view: PromptView;
  system: string;
  tools?: ToolSpec[];
  /** Stands in the place of the task's own text. */
  task?: string;
  /** A last message, which later prompts do not have. */
  aside?: string;
  /** The prompt is this frame and nothing else. Its `task` must be short. */
  alone?: boolean;
}

export interface Prompt {
  /** Without the chat's turns. */
  messages: ChatMessage[];
  historyTurns: number;
  /** What was left out, in words. */
  shortened?: string;
}

function turnTokens(turn: ChatTurn): number {
  const [, ...messages] = PromptLog.withHistory([message('system', ''), message('user', '')], [turn], 1);
  return sum(messages.map(({ parts }) => messageTokens(describeParts(parts))));
}

/** Keeps a task's prompts within its model's context. */
export class ContextWindow {
  readonly readMore: ReadMore;
  private readonly turns: number[];
  /** The share of the context that a prompt may fill. It shrinks whenever the server finds one too long. */
  private fill = 1;
  private fit?: Fit;

  constructor(
    private readonly task: string,
    private readonly transcript: Transcript,
    history: ChatTurn[],
  ) {
    this.readMore = new ReadMore(transcript.texts);
    this.turns = history.map(turnTokens);
  }

  roomIn({ contextTokens, replyTokens }: ModelCapabilities): number {
    return (contextTokens - replyTokens) * this.fill;
  }

  shrink(): void {
    this.fill *= 0.6;
  }

  dueCompaction(frame: Frame, room: number): Compaction | undefined {
    const load = { room, base: this.baseOf(frame), history: sum(this.turns) };
    return dueCompaction(this.transcript, frame.view, load, this.fit);
  }

  apply(digest: Digest): void {
    this.transcript.digest = digest;
    this.readMore.offered = true;
    this.fit = undefined;
  }

  /** `frameNow` is asked again after the first cut, which brings the tool that reads on. */
  build(frameNow: () => Frame, room: number): { frame: Frame; prompt: Prompt } {
    const { task, transcript, turns, readMore } = this;
    const frame = frameNow();
    const { view, system, aside } = frame;
    if (frame.alone) {
      const messages = [message('system', system), message('user', frame.task ?? task)];
      return { frame, prompt: { messages, historyTurns: 0 } };
    }
    const { digest, recent } = transcript;
    const fixed = sum([
      this.baseOf(frame),
      digest ? messageTokens(digest.text) : 0,
      ...recent.map((entry) => fixedTokens(entry, view)),
    ]);
    const fitted = fitPrompt(room, { fixed, turns, texts: longTextsOf(transcript) }, this.fit);
    readMore.room = room;
    if (fitted.anyCut && !readMore.offered) {
      readMore.offered = true;
      return this.build(frameNow, room);
    }
    this.fit = fitted;
    const messages = [
      message('system', system),
      ...messagesOf(frame.task ?? task, transcript, view, fitted.texts),
      ...(aside ? [message('user', aside)] : []),
    ];
    const losses = [...(digest ? ['its earlier steps were summarised'] : []), ...fitted.losses];
    const shortened = losses.join(', and ') || undefined;
    return { frame, prompt: { messages, historyTurns: fitted.historyTurns, shortened } };
  }

  private baseOf({ system, tools, aside = '' }: Frame): number {
    const pictures = this.transcript.pictures.length * PICTURE_TOKENS;
    return pictures + sum([system, this.task, tools ? JSON.stringify(tools) : '', aside].map(messageTokens));
  }
}
