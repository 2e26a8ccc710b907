// The context that a local model gets where the user sets none: what it offers, and memory holds.

/** For a model that does not say what it was trained for. */
const UNKNOWN_CONTEXT_TOKENS = 8192;
const LEAST_TOKENS = 4096;
const GIB = 2 ** 30;
/** As in Llama 3 8B. */
const USUAL_BYTES_PER_TOKEN = 2 ** 17;

export interface ModelShape {
  /** The context that it was trained for. */
  trainedTokens?: number;
  /** What one token takes in the cache of keys and values. */
  bytesPerToken?: number;
}

export interface Machine {
  /** All of it, not what is free: Ollama loads a model anew whenever its context changes. */
  memoryBytes: number;
  gpu: boolean;
}

/** Reads a GGUF header's numbers, which Ollama passes on under the same keys. */
export function shapeOf(valueOf: (key: string) => unknown): ModelShape {
  const number = (key: string): number | undefined =>
    Number(valueOf(`${String(valueOf('general.architecture'))}.${key}`)) || undefined;
  const heads = number('attention.head_count') ?? NaN;
  const keyLength = number('attention.key_length') ?? (number('embedding_length') ?? NaN) / heads;
  const valueLength = number('attention.value_length') ?? keyLength;
  const cachedHeads = (number('block_count') ?? NaN) * (number('attention.head_count_kv') ?? heads);
  return {
    trainedTokens: number('context_length'),
    // Each number takes 16 bits.
    bytesPerToken: cachedHeads * (keyLength + valueLength) * 2 || undefined,
  };
}

/** A longer context than this would take minutes to read. */
function usefulTokens(small: boolean, { gpu, memoryBytes }: Machine): number {
  if (!gpu) return small ? 16_384 : 32_768;
  return small || memoryBytes < 44 * GIB ? 32_768 : memoryBytes < 88 * GIB ? 65_536 : 131_072;
}

export function localContextTokens(
  model: ModelShape & { small: boolean; weightBytes: number },
  machine: Machine,
): number {
  const { trainedTokens = UNKNOWN_CONTEXT_TOKENS, bytesPerToken = USUAL_BYTES_PER_TOKEN } = model;
  const spareBytes = Math.min(machine.memoryBytes * 0.3, machine.memoryBytes * 0.75 - model.weightBytes);
  const held = 2 ** Math.floor(Math.log2(Math.max(LEAST_TOKENS, spareBytes / bytesPerToken)));
  return Math.min(trainedTokens, held, usefulTokens(model.small, machine));
}
