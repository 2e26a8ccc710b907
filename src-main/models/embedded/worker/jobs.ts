import { EventEmitter, once } from 'node:events';
import { statSync } from 'node:fs';
import {
  InsufficientMemoryError,
  type Llama,
  LlamaLogLevel,
  type LlamaModel,
  type LlamaModelOptions,
  getLlama,
} from 'node-llama-cpp';
import pLimit from 'p-limit';
import { fail, toProblem } from '../../../domain/problem';
import type { EmbeddedRuntime } from '../../../protocol/views/model-setup';
import type { ChatJob, EmbedJob, Job, LoadJob, Piece } from '../wire';
import { ChatFormats } from './chat-formats';
import { ChatModel } from './chat-model';
import { EMBEDDING_TOKENS, EmbeddingModel } from './embedding-model';
import { mostThreads } from './threads';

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
  llama.maxThreads = mostThreads(llama);
  return llama;
}

const runtime = (): Promise<Llama> => (started ??= start());

type Load = (options: Partial<LlamaModelOptions>) => Promise<LlamaModel>;

/** Keeps one model in memory, and lets one job at a time use it. */
class ModelCache<Wanted extends ChatJob | LoadJob | EmbedJob, Use> {
  private readonly inTurn = pLimit(1);
  private held?: { key: string; use: Use };
  private readonly loading: Promise<LlamaModel>[] = [];

  constructor(private readonly prepare: (job: Wanted, load: Load) => Promise<Use>) {}

  with<T>(job: Wanted, signal: AbortSignal, work: (use: Use) => Promise<T>): Promise<T> {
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

  private async load(job: Wanted, loadSignal: AbortSignal): Promise<Use> {
    const key = `${statSync(job.path).mtimeMs} ${job.path}`;
    if (this.held?.key === key) return this.held.use;
    await this.unload();
    const llama = await runtime();
    const load: Load = (options) => {
      // A processor works on a copy of the weights in its own order, so a mapped file would hold them twice.
      const useMmap = llama.gpu ? 'auto' : false;
      const model = llama.loadModel({ modelPath: job.path, useMmap, loadSignal, ...options });
      this.loading.push(model);
      return model;
    };
    try {
      this.held = { key, use: await this.prepare(job, load) };
      return this.held.use;
    } catch (error) {
      const why = firstError ?? toProblem(error).message;
      await this.unload();
      if (error instanceof InsufficientMemoryError || loadSignal.aborted) throw error;
      return fail('model_invalid', `llama.cpp cannot load "${job.name}": ${why}`, {
        hint: 'The file may be damaged, or of a kind that this version does not know. Try another model.',
      });
    }
  }

  private async unload(): Promise<void> {
    this.held = undefined;
    await Promise.allSettled(this.loading.splice(0).map(async (model) => (await model).dispose()));
    firstError = undefined;
  }
}

const chatModels = new ModelCache<ChatJob | LoadJob, ChatModel>(async (job, load) => {
  const formats = new ChatFormats(await load({ vocabOnly: true }));
  // The weights load on a thread of their own. Once they have begun, this one is free to work out the format.
  const begun = new EventEmitter();
  const weights = load({
    gpuLayers: { fitContext: { contextSize: job.context_tokens } },
    onLoadProgress: () => void begun.emit('progress'),
  });
  await Promise.race([weights, once(begun, 'progress')]);
  formats.forJob(job);
  return new ChatModel(await weights, formats);
});

const embeddingModels = new ModelCache<EmbedJob, EmbeddingModel>(async (_, load) => {
  const model = new EmbeddingModel(
    await load({ gpuLayers: { fitContext: { contextSize: EMBEDDING_TOKENS } } }),
  );
  // A model that can have no context fails here, as one that cannot be loaded.
  await model.contextFor(false);
  return model;
});

export async function perform(
  job: Job,
  signal: AbortSignal,
  onPiece: (piece: Piece) => void,
): Promise<unknown> {
  switch (job.op) {
    case 'probe': {
      const llama = await runtime();
      return { device: llama.gpu || 'cpu', threads: mostThreads(llama) } satisfies EmbeddedRuntime;
    }
    case 'load':
      return chatModels.with(job, signal, async () => null);
    case 'chat':
      return chatModels.with(job, signal, (model) => model.reply(job, signal, onPiece));
    case 'embed':
      return embeddingModels.with(job, signal, (model) => model.vectorsOf(job.texts, signal));
  }
}
