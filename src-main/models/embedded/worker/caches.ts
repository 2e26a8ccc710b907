import { freemem } from 'node:os';
import type { LlamaContextSequence, LlamaModel, Token } from 'node-llama-cpp';

const MAX_CACHES = 4;
/** Another cache is made only while this many of its size would fit in the free memory. */
const HEADROOM = 3;

/**
 * A model's contexts, each with the tokens that it has read. Agents take turns on the model, so with one context a
 * lead would read its whole prompt again after every teammate's call.
 */
export class Caches {
  /** The least recently used comes first. */
  private sequences: LlamaContextSequence[] = [];

  constructor(private readonly model: LlamaModel) {}

  /** A context of at least `size` tokens: the one that this prompt continues, or else the cheapest to give up. */
  async take(prompt: Token[], size: number): Promise<LlamaContextSequence> {
    const shared = (one: LlamaContextSequence): number =>
      one.compareContextTokens(prompt).firstDifferentIndex;
    const roomy = this.sequences.filter(({ contextSize }) => contextSize >= size);
    const [best] = roomy.toSorted((a, b) => shared(b) - shared(a));
    const continues = best && shared(best) >= Math.min(best.nextTokenIndex, prompt.length) / 2;
    const sequence = continues ? best : await this.spare(size, roomy[0]);
    this.sequences = [...this.sequences.filter((one) => one !== sequence), sequence];
    return sequence;
  }

  private async spare(contextSize: number, oldest?: LlamaContextSequence): Promise<LlamaContextSequence> {
    const create = async (): Promise<LlamaContextSequence> =>
      (await this.model.createContext({ contextSize, threads: this.model.llama.maxThreads })).getSequence();
    if (oldest) return (await this.hasRoomBeside(oldest)) ? create().catch(() => oldest) : oldest;
    for (const { context } of this.sequences.splice(0)) await context.dispose();
    return create();
  }

  private async hasRoomBeside({ context }: LlamaContextSequence): Promise<boolean> {
    if (this.sequences.length >= MAX_CACHES) return false;
    const { ram, vram } = context.memoryUsage;
    const freeRam = process.availableMemory?.() ?? freemem();
    return ram * HEADROOM <= freeRam && vram * HEADROOM <= (await this.model.llama.getVramState()).free;
  }
}
