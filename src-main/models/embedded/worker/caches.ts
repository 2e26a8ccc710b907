import { mkdir, rm } from 'node:fs/promises';
import { freemem } from 'node:os';
import { join } from 'node:path';
import type { LlamaContextSequence, LlamaModel, Token } from 'node-llama-cpp';
import { CopyPredictor } from './predictor';
import { SCRATCH } from './scratch';

const MAX_CACHES = 4;
/** Another cache is made only while this many of its size would fit in the free memory. */
const HEADROOM = 3;
/** A context takes all its memory at once, so it starts at this size, and doubles when a call needs more. */
const FIRST_TOKENS = 6144;
/** A cache is copied whole, which is worth it if one token in so many then need not be read. */
const WORTH_COPYING = 20;

interface Cache {
  sequence: LlamaContextSequence;
  owner: string;
}

export interface Wanted {
  prompt: Token[];
  /** What stays the same from one call of an agent to its next. */
  owner: string;
  /** The tokens that the call may come to, and the most that a context may have. */
  needed: number;
  limit: number;
}

/**
 * A model's contexts, each with the tokens that it has read. Agents take turns on the model, so with one context a
 * lead would read its whole prompt again after every teammate's call.
 */
export class Caches {
  /** The least recently used comes first. */
  private caches: Cache[] = [];

  constructor(private readonly model: LlamaModel) {}

  /** The context that this prompt continues, or else one that has as much of the prompt's start as any. */
  async take({ prompt, owner, needed, limit }: Wanted): Promise<LlamaContextSequence> {
    const shared = ({ sequence }: Cache): number => sequence.compareContextTokens(prompt).firstDifferentIndex;
    const [best] = this.caches.toSorted((a, b) => shared(b) - shared(a));
    const held = best?.sequence.nextTokenIndex ?? 0;
    const continues = best?.owner === owner && shared(best) >= Math.min(held, prompt.length) / 2;
    const spent = continues ? best : (await this.hasRoom()) ? undefined : this.caches[0];
    const fits = spent !== undefined && spent.sequence.contextSize >= needed;
    const size = Math.min(
      limit,
      FIRST_TOKENS * 2 ** Math.max(0, Math.ceil(Math.log2(needed / FIRST_TOKENS))),
    );
    const source =
      best && !(fits && best === spent) && shared(best) * WORTH_COPYING >= held ? best : undefined;
    this.caches = this.caches.filter((one) => one !== spent);
    const sequence = await withStateOf(source?.sequence, async () => {
      if (fits) return spent.sequence;
      await spent?.sequence.context.dispose();
      return this.create(size);
    });
    this.caches.push({ sequence, owner });
    return sequence;
  }

  /** Where memory is short, the other caches make way. */
  private async create(contextSize: number): Promise<LlamaContextSequence> {
    const { model } = this;
    const context = await model.createContext({ contextSize }).catch(async () => {
      for (const { sequence } of this.caches.splice(0)) await sequence.context.dispose();
      return model.createContext({ contextSize });
    });
    // These models cannot forget a wrong guess cheaply.
    const { isHybrid, isRecurrent, swaSize } = model.fileInsights;
    return context.getSequence(
      isHybrid || isRecurrent || swaSize ? {} : { tokenPredictor: new CopyPredictor() },
    );
  }

  private async hasRoom(): Promise<boolean> {
    const [oldest] = this.caches;
    if (!oldest || this.caches.length >= MAX_CACHES) return !oldest;
    const { ram, vram } = oldest.sequence.context.memoryUsage;
    const freeRam = process.availableMemory?.() ?? freemem();
    return ram * HEADROOM <= freeRam && vram * HEADROOM <= (await this.model.llama.getVramState()).free;
  }
}

/** Gives the sequence from `make` what `source` has read. The library passes that only through a file. */
async function withStateOf(
  source: LlamaContextSequence | undefined,
  make: () => Promise<LlamaContextSequence>,
): Promise<LlamaContextSequence> {
  if (!source || source.needsCheckpoints || source.nextTokenIndex < 2) return make();
  const file = join(SCRATCH, 'state');
  try {
    // Guessed tokens may stand past its end, and go with the last one.
    await source.eraseContextTokenRanges([{ start: source.nextTokenIndex - 1, end: source.nextTokenIndex }]);
    // Without room on the disk or in the new context, the prompt is simply read again.
    const isSaved = await mkdir(SCRATCH, { mode: 0o700 })
      .then(() => source.saveStateToFile(file))
      .then(
        () => true,
        () => false,
      );
    const sequence = await make();
    if (isSaved)
      await sequence.loadStateFromFile(file, { acceptRisk: true }).catch(() => sequence.clearHistory());
    return sequence;
  } finally {
    await rm(SCRATCH, { recursive: true, force: true }).catch(() => {});
  }
}
