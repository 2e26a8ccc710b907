import {
  type ChatHistoryItem,
  LlamaChat,
  type LlamaContextSequence,
  type LlamaModel,
  type Token,
} from 'node-llama-cpp';
import { describeParts } from '../../../domain/parts';
import { fail } from '../../../domain/problem';
import type { ChatMessage, ModelReply } from '../../../protocol/team/model';
import { THINKING_TOKENS } from '../../capabilities';
import { grammarFor } from '../grammar';
import type { ChatJob, Piece } from '../wire';
import { Caches } from './caches';
import type { ChatFormats } from './chat-formats';
import { CopyPredictor } from './predictor';
import { withOwnSpaces } from './spaces';
import { onFreeCores } from './threads';

const TEMPERATURE = 0.7;
/** A prompt is read in steps of this size, so that a cancel need not wait for all of it. */
const STEP_TOKENS = { gpu: 256, cpu: 64 };
/** Left free, so that the library never finds the context full and drops the start of the prompt. */
const MARGIN_TOKENS = 16;
const LEAST_REPLY_TOKENS = 16;
/** Takes out only the tokens that are far less likely than the best. */
const MIN_P = 0.05;
/** More than `MIN_P` nearly ever leaves. With no such bound, the library sorts the whole vocabulary for each token. */
const TOP_K = 100;

/** Many chat templates want the roles to alternate, so neighbours of one role become one message. */
function historyOf(messages: ChatMessage[]): ChatHistoryItem[] {
  const history: ChatHistoryItem[] = [];
  for (const { role, parts } of messages) {
    const content = describeParts(parts);
    const last = history.at(-1);
    if (role === 'system') history.push({ type: 'system', text: content });
    else if (role === 'assistant') history.push({ type: 'model', response: [content] });
    else if (last?.type === 'user') last.text += `\n\n${content}`;
    else history.push({ type: 'user', text: content });
  }
  return [...history, { type: 'model', response: [] }];
}

/** Reads all but the prompt's last token, from where the cache leaves off. Says how many tokens it spared. */
async function readPrompt(
  sequence: LlamaContextSequence,
  prompt: Token[],
  signal: AbortSignal,
): Promise<number> {
  const tokens = prompt.slice(0, -1);
  await sequence.adaptStateToTokens(tokens, false);
  const cached = sequence.nextTokenIndex;
  const step = STEP_TOKENS[sequence.model.gpuLayers > 0 ? 'gpu' : 'cpu'];
  for (let at = cached; at < tokens.length; at += step) {
    signal.throwIfAborted();
    await sequence.evaluateWithoutGeneratingNewTokens(tokens.slice(at, at + step));
  }
  return cached;
}

/** One chat model in memory. */
export class ChatModel {
  private readonly caches: Caches;

  constructor(
    private readonly model: LlamaModel,
    private readonly formats: ChatFormats,
  ) {
    this.caches = new Caches(model);
  }

  async reply(job: ChatJob, signal: AbortSignal, onPiece: (piece: Piece) => void): Promise<ModelReply> {
    const { model } = this;
    const chatWrapper = this.formats.forJob(job);
    const chatHistory = historyOf(job.messages);
    const prompt = chatWrapper.generateContextState({ chatHistory }).contextText.tokenize(model.tokenizer);
    const room = job.context_tokens - prompt.length - MARGIN_TOKENS;
    if (room < LEAST_REPLY_TOKENS) {
      const sizes = `${prompt.length} tokens, in a context of ${job.context_tokens}`;
      fail('context_overflow', `The prompt leaves "${job.name}" no room to reply: it has ${sizes}.`, {
        hint: "Shorten the request or the instructions, or raise the model's context_tokens.",
      });
    }
    const maxTokens = Math.min(room, job.max_reply_tokens ?? Infinity);
    const grammar = job.format && (await model.llama.createGrammar({ grammar: grammarFor(job.format) }));
    const contextSequence = await this.caches.take({
      prompt,
      owner: describeParts(job.messages[0]?.parts ?? []),
      needed: prompt.length + maxTokens + MARGIN_TOKENS,
      limit: job.context_tokens,
    });
    if (contextSequence.tokenPredictor instanceof CopyPredictor)
      contextSequence.tokenPredictor.lookIn(prompt);

    const chat = new LlamaChat({ contextSequence, chatWrapper, autoDisposeSequence: false });
    const said = { text: '', thinking: '' };
    const vocabulary = model.fileInfo.metadata.tokenizer.ggml.tokens;
    let output_tokens = 0;
    return onFreeCores(model.llama, async (): Promise<ModelReply> => {
      const cached_tokens = await readPrompt(contextSequence, prompt, signal);
      const { metadata } = await chat.generateResponse(chatHistory, {
        signal,
        grammar,
        maxTokens,
        temperature: job.temperature ?? TEMPERATURE,
        seed: job.seed,
        // The library's own defaults punish repeated tokens, of which code, JSON and quotations are made.
        repeatPenalty: false,
        topK: TOP_K,
        topP: 1,
        minP: MIN_P,
        customStopTriggers: job.stop,
        contextShift: { size: 1 },
        // Thinking is cut off in time for an answer to follow.
        budgets: {
          thoughtTokens: grammar
            ? Infinity
            : Math.min(THINKING_TOKENS[job.thinking], Math.ceil(maxTokens / 2)),
        },
        onResponseChunk({ type, text: cleaned, tokens }) {
          output_tokens += tokens.length;
          const text = withOwnSpaces(cleaned, tokens.map((token) => vocabulary[token]).join(''));
          // Some templates open a thought whatever they are told. What a grammar shapes is the reply all the same.
          const channel = type === 'segment' && !grammar ? 'thinking' : 'text';
          const piece = said[channel] ? text : text.trimStart();
          said[channel] += piece;
          if (piece) onPiece({ [channel]: piece });
        },
      });
      return {
        parts: (['thinking', 'text'] as const)
          .filter((type) => said[type])
          .map((type) => ({ type, text: said[type] })),
        input_tokens: prompt.length,
        cached_tokens,
        output_tokens,
        cut_short: metadata.stopReason === 'maxTokens' || undefined,
      };
    }).finally(() => chat.dispose());
  }
}
