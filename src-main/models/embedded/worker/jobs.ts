import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import {
  InsufficientMemoryError,
  type Llama,
  type LlamaEmbeddingContext,
  LlamaLogLevel,
  type LlamaModel,
  getLlama,
} from 'node-llama-cpp';
import pLimit from 'p-limit';
import { fail, toProblem } from '../../../domain/problem';
import type { ModelReply } from '../../../protocol/team/model';
import type { EmbeddedRuntime } from '../../../protocol/views/model-setup';
import type { ChatJob, EmbedJob, Piece } from '../wire';
import { ChatModel } from './chat-model';

/** Passages, capabilities and queries are short. A longer text is ranked by its start. */
const EMBEDDING_TOKENS = 512;
/** Room for the marks that a model puts around a text. */
const EMBEDDING_MARKS = 8;

let started: Promise<Llama> | undefined;
/** A failed load says only that it failed. The reason is in llama.cpp's log. */
let firstError: string | undefined;

async function start(): Promise<Llama> {
  const llama = await getLlama({
    build: 'never',
    progressLogs: false,
    logLevel: LlamaLogLevel.error,
    logger: (_level, message) => void (firstError ??= message.trim()),
  });
  // Threads spin while they wait for each other, so one that shares its core with the app slows them all.
  const usable = Math.max(1, Math.min(llama.cpuMathCores, availableParallelism() - 1));
  const asked = Number(process.env.MUSTER_THREADS);
  llama.maxThreads = Number.isInteger(asked) && asked > 0 ? asked : usable;
  return llama;
}

const runtime = (): Promise<Llama> => (started ??= start());

/** Keeps one model in memory, and lets one job at a time use it. */
class ModelCache<Use> {
  private readonly inTurn = pLimit(1);
  private held?: { key: string; model: LlamaModel; use: Use };

  constructor(private readonly prepare: (model: LlamaModel) => Use | Promise<Use>) {}

  with<T>(job: ChatJob | EmbedJob, signal: AbortSignal, work: (use: Use) => Promise<T>): Promise<T> {
    return this.inTurn(async () => {
      signal.throwIfAborted();
      try {
        return await work(await this.load(job, signal));
      } catch (error) {
        if (!(error instanceof InsufficientMemoryError)) throw error;
        return fail('model_too_large', `"${job.name}" does not fit in the free memory. ${error.message}`, {
          hint: 'Close other programs, lower context_tokens, or choose a smaller model.',
        });
      }
    });
  }

  private async load(job: ChatJob | EmbedJob, loadSignal: AbortSignal): Promise<Use> {
    const key = `${statSync(job.path).mtimeMs} ${job.path}`;
    if (this.held?.key === key) return this.held.use;
    await this.held?.model.dispose();
    this.held = firstError = undefined;
    const contextSize = job.op === 'chat' ? job.context_tokens : EMBEDDING_TOKENS;
    const options = { modelPath: job.path, gpuLayers: { fitContext: { contextSize } }, loadSignal };
    const model = await (await runtime()).loadModel(options).catch((error: unknown) => {
      if (error instanceof InsufficientMemoryError || loadSignal.aborted) throw error;
      const why = firstError ?? toProblem(error).message;
      return fail('model_invalid', `llama.cpp cannot load "${job.name}": ${why}`, {
        hint: 'The file may be damaged, or of a kind that this version does not know. Try another model.',
      });
    });
    try {
      this.held = { key, model, use: await this.prepare(model) };
      return this.held.use;
    } catch (error) {
      await model.dispose();
      throw error;
    }
  }
}

const embeddingSize = ({ trainContextSize }: LlamaModel): number =>
  Math.min(EMBEDDING_TOKENS, trainContextSize);

const chatModels = new ModelCache((model) => new ChatModel(model));
const embeddingModels = new ModelCache<LlamaEmbeddingContext>((model) =>
  model.createEmbeddingContext({ contextSize: embeddingSize(model), batchSize: embeddingSize(model) }),
);

export async function probe(): Promise<EmbeddedRuntime> {
  const { gpu, maxThreads } = await runtime();
  return { device: gpu || 'cpu', threads: maxThreads };
}

export function chat(
  job: ChatJob,
  signal: AbortSignal,
  onPiece: (piece: Piece) => void,
): Promise<ModelReply> {
  return chatModels.with(job, signal, (one) => one.reply(job, signal, onPiece));
}

export function embed(job: EmbedJob, signal: AbortSignal): Promise<number[][]> {
  return embeddingModels.with(job, signal, async (context) => {
    const vectors: number[][] = [];
    for (const text of job.texts) {
      signal.throwIfAborted();
      const tokens = context.model.tokenize(text).slice(0, embeddingSize(context.model) - EMBEDDING_MARKS);
      const { vector } = await context.getEmbeddingFor(tokens);
      const length = Math.hypot(...vector) || 1;
      vectors.push(vector.map((part) => part / length));
    }
    return vectors;
  });
}
