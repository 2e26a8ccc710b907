// Searches a folder through its index, which it first brings up to date. The work is done on a thread.
//
// The index is a cache: a SQLite file for each folder, with FTS5 for words and sqlite-vec for vectors. Nothing watches
// the folder, since each search first compares the files' times. A passage is given only if the call's own `Reader` can
// read that very version, so no guard depends on the index.
import { join } from 'node:path';
import { toProblem } from '../../domain/problem';
import type { IndexProgress, IndexReport } from '../../protocol/views/search-index';
import { JobThread } from '../../rpc/job-thread';
import type { Bounds } from '../../workspace/bounds';
import type { JOBS, View } from './jobs';
import { INDEX_DAMAGED } from './limits';
import type { Ranking } from './rank';
import type { Meaning } from './vectors';

type Jobs = typeof JOBS;

export interface Embedder {
  /** Tells its vectors from those of any other model. */
  key: string;
  /** It runs off this machine. */
  hosted: boolean;
  embed(texts: string[]): Promise<number[][]>;
}

export interface Indexing {
  bounds: Bounds;
  embedder?: Embedder;
  /** Of the folder's documents, those that are local only, and whether this caller may have their text. */
  localOnly?(paths: string[]): Promise<{ paths: string[]; allowed: boolean }>;
  /** It is awaited before each batch of work. */
  onProgress(progress: IndexProgress): unknown;
  signal: AbortSignal;
}

/** A question waits for the vectors that can be made in the first time. Where they cannot, it waits for the second. */
const WAIT_MS = { forAll: 45_000, forSome: 3000 };
const BATCH = { files: 500, passages: 16, hosted: 96 };
/** After this long without work the thread ends, which gives its memory back. */
const IDLE_MS = 5 * 60_000;
/** A scan makes much that lives briefly, for which V8 would keep tens of megabytes. */
const HEAP = { maxYoungGenerationSizeMb: 6 };
const NO_VECTORS = `sqlite-vec has no working build for ${process.platform} on ${process.arch}.`;

type Updated = Pick<IndexReport, 'meaning' | 'unread' | 'withheld'> & { view: View };

export class FolderSearch {
  private thread?: JobThread;
  private idle?: NodeJS.Timeout;
  private open = 0;

  constructor(private readonly buildFolder: string) {}

  async ask<Name extends keyof Jobs>(
    name: Name,
    input: Parameters<Jobs[Name]>[0],
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    clearTimeout(this.idle);
    this.open += 1;
    this.thread ??= new JobThread(join(this.buildFolder, 'index-worker.js'), undefined, HEAP);
    try {
      return (await this.thread.ask({ name, input })) as never;
    } finally {
      if (--this.open === 0) this.idle = setTimeout(() => void this.close(), IDLE_MS).unref();
    }
  }

  /** Indexes all of the folder, however long that takes. */
  update(indexing: Indexing): Promise<IndexReport> {
    return againIfDamaged(async () => {
      const { view, ...updated } = await this.refresh(indexing, false);
      return joined(updated, await this.ask('contents', view));
    });
  }

  /** Waits until all words are indexed, but only a while for their meaning. */
  search(indexing: Indexing, question: string, most: number): Promise<IndexReport & Ranking> {
    return againIfDamaged(async () => {
      const { embedder } = indexing;
      const { view, ...updated } = await this.refresh(indexing, true);
      let meaning: Meaning | undefined;
      if (embedder && (updated.meaning.state === 'whole' || updated.meaning.state === 'partial')) {
        try {
          meaning = { model: embedder.key, vector: (await vectorsOf(embedder, [question]))[0] ?? [] };
        } catch (error) {
          updated.meaning = { state: 'failed', why: toProblem(error).message };
        }
      }
      const found = await this.ask('search', { ...view, question, meaning, most });
      return { ...found, ...joined(updated, found) };
    });
  }

  /** The next job starts it again. */
  async close(): Promise<void> {
    const { thread } = this;
    this.thread = undefined;
    clearTimeout(this.idle);
    await thread?.close();
  }

  private async refresh(indexing: Indexing, hurries: boolean): Promise<Updated> {
    const { bounds, embedder, onProgress, signal } = indexing;
    const withPaths = indexing.localOnly !== undefined;
    const { paths, changed, others, withheld, hasVectors } = await this.ask('scan', { bounds, withPaths });
    const local = (await indexing.localOnly?.(paths)) ?? { paths: [], allowed: true };
    for (let done = 0; done < changed.length;) {
      await onProgress({ stage: 'words', done, total: changed.length });
      signal.throwIfAborted();
      done += await this.ask('read', { bounds, paths: changed.slice(done, done + BATCH.files) });
    }
    const view = { bounds, without: local.allowed ? [] : local.paths };
    const updated = { view, unread: others, withheld: [...withheld, ...view.without] };
    if (!hasVectors) return { ...updated, meaning: { state: 'failed', why: NO_VECTORS } };
    if (!embedder) return { ...updated, meaning: { state: 'no_model' } };
    const embedded = embedder.hosted ? { bounds, without: local.paths } : view;
    return { ...updated, meaning: await this.embed(indexing, embedder, embedded, hurries) };
  }

  private async embed(
    { onProgress, signal }: Indexing,
    embedder: Embedder,
    view: View,
    hurries: boolean,
  ): Promise<IndexReport['meaning']> {
    const [model, most] = [embedder.key, embedder.hosted ? BATCH.hosted : BATCH.passages];
    // The first batch may have to load the model, so the time is taken from its end.
    let began = 0;
    for (let batches = 0; ; batches++) {
      const { count, total, next } = await this.ask('lacking', { ...view, model, most });
      if (count === 0) return { state: 'whole' };
      if (batches === 1) began = performance.now();
      const spent = batches > 1 ? performance.now() - began : 0;
      const isTooLong =
        spent > WAIT_MS.forSome && spent + (spent / (batches - 1)) * (count / most) > WAIT_MS.forAll;
      if (hurries && isTooLong) return { state: 'partial', done: total - count, total };
      await onProgress({ stage: 'meaning', done: total - count, total });
      signal.throwIfAborted();
      let made: number[][];
      try {
        made = await vectorsOf(
          embedder,
          next.map(({ text }) => text),
        );
      } catch (error) {
        return { state: 'failed', why: toProblem(error).message };
      }
      const vectors = next.map(({ id }, at): [number, number[]] => [id, made[at] ?? []]);
      await this.ask('store', { bounds: view.bounds, model, vectors });
    }
  }
}

async function vectorsOf(embedder: Embedder, texts: string[]): Promise<number[][]> {
  const vectors = await embedder.embed(texts);
  if (vectors.length === texts.length && vectors.every(({ length }) => length > 0)) return vectors;
  throw new Error('The embedding model gave no vector for a text.');
}

function joined(updated: Omit<Updated, 'view'>, contents: Omit<IndexReport, 'meaning'>): IndexReport {
  return {
    documents: contents.documents,
    unread: [...contents.unread, ...updated.unread],
    withheld: [...new Set([...updated.withheld, ...contents.withheld])].sort(),
    meaning: updated.meaning,
  };
}

function againIfDamaged<T>(work: () => Promise<T>): Promise<T> {
  return work().catch((error: unknown) =>
    toProblem(error).message === INDEX_DAMAGED ? work() : Promise.reject(error),
  );
}
