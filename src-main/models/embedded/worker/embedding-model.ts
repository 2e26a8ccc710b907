import type { LlamaEmbeddingContext, LlamaModel } from 'node-llama-cpp';
import { onFreeCores } from './threads';

/** Passages, capabilities and queries are short. A longer text is ranked by its start. */
export const EMBEDDING_TOKENS = 512;
/** Room for the marks that a model puts around a text. */
const MARKS = 8;
/** No longer than most questions. */
const SHORT_TOKENS = 48;

/**
 * llama.cpp keeps a number for every word of the vocabulary and every token of the longest text so far, which soon
 * outweighs a small model. So a question that follows on passages gets a new context, which gives that back.
 */
export class EmbeddingModel {
  private readonly size: number;
  private held?: { context: LlamaEmbeddingContext; isGrown: boolean };

  constructor(private readonly model: LlamaModel) {
    this.size = Math.min(EMBEDDING_TOKENS, model.trainContextSize);
  }

  /** Each has a length of 1. */
  async vectorsOf(texts: string[], signal: AbortSignal): Promise<number[][]> {
    const inputs = texts.map((text) => this.model.tokenize(text).slice(0, this.size - MARKS));
    const context = await this.contextFor(inputs.some(({ length }) => length > SHORT_TOKENS));
    return onFreeCores(this.model.llama, async () => {
      const vectors: number[][] = [];
      for (const tokens of inputs) {
        signal.throwIfAborted();
        const { vector } = await context.getEmbeddingFor(tokens);
        const length = Math.hypot(...vector) || 1;
        vectors.push(vector.map((part) => part / length));
      }
      return vectors;
    });
  }

  async contextFor(isLong: boolean): Promise<LlamaEmbeddingContext> {
    const { held, size } = this;
    if (held?.isGrown && !isLong) {
      this.held = undefined;
      await held.context.dispose();
    }
    this.held ??= {
      context: await this.model.createEmbeddingContext({ contextSize: size, batchSize: size }),
      isGrown: false,
    };
    this.held.isGrown = isLong;
    return this.held.context;
  }
}
