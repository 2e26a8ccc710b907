import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { attempt } from '../../domain/attempt';
import { ProblemError, problem, valueOf } from '../../domain/problem';
import { forkEntry } from '../../rpc/fork';
import { Requests } from '../../rpc/requests';
import type { FromWorker, Job, Piece, ToWorker } from './wire';

/** After this long without work the process ends, which gives the model's memory back. */
const IDLE_MS = 10 * 60_000;
const STDERR_CHARS = 300;

/**
 * On Linux, Electron's allocator ends a process that asks for over 1 GiB of aligned memory, as llama.cpp does for most
 * models. So the model runs in Node: the one that the app is packed with, or else the one that built it.
 */
function programForModel(): string {
  if (!process.versions.electron || process.platform !== 'linux') return process.execPath;
  const packed = join(dirname(process.execPath), 'resources', 'node', 'node');
  return existsSync(packed) ? packed : 'node';
}

/** The one process that holds the model. The first job starts it, and so does the first after it has ended. */
export class ModelProcess {
  private child?: ChildProcess;
  private readonly requests = new Requests();
  /** Where the pieces of each open job go. */
  private readonly streams = new Map<number, ((piece: Piece) => void) | undefined>();
  private idle?: NodeJS.Timeout;
  private closed = false;

  constructor(private readonly entry: string) {}

  async run<T>(job: Job, signal?: AbortSignal, onPiece?: (piece: Piece) => void): Promise<T> {
    const cancelled = problem('cancelled', 'The model call was cancelled.');
    if (this.closed || signal?.aborted) throw new ProblemError(cancelled);
    let id = 0;
    const cancel = (): void => {
      this.send({ id });
      this.requests.settle(id, { ok: false, problem: cancelled });
    };
    clearTimeout(this.idle);
    this.child ??= this.start();
    signal?.addEventListener('abort', cancel);
    const result = await this.requests.send((given) => {
      this.streams.set((id = given), onPiece);
      this.send({ id, job });
    });
    signal?.removeEventListener('abort', cancel);
    this.streams.delete(id);
    if (this.streams.size === 0) this.idle = setTimeout(() => void this.stop(), IDLE_MS).unref();
    return valueOf(result) as T;
  }

  /** Open jobs fail, and may be tried again. The process keeps nothing, so it needs no warning. */
  async stop(): Promise<void> {
    const { child } = this;
    if (child?.pid === undefined) return;
    const exited = new Promise((resolve) => child.once('exit', resolve));
    child.kill('SIGKILL');
    this.ended(child, 'it was stopped');
    await exited;
  }

  close(): Promise<void> {
    this.closed = true;
    return this.stop();
  }

  /** A send fails only if the process is gone, and its exit reports that. */
  private send(message: ToWorker): void {
    this.child?.send(message, () => undefined);
  }

  private start(): ChildProcess {
    // A file that it is killed over would hold a prompt, and hundreds of megabytes.
    const scratch = join(tmpdir(), `muster-model-${randomUUID()}`);
    // As an agent does, it ends when this channel closes.
    const child = forkEntry(this.entry, [scratch], {
      execPath: programForModel(),
      // By default, V8 and glibc together would keep more freed memory than a small embedding model takes.
      execArgv: ['--optimize-for-size'],
      env: { MALLOC_MMAP_THRESHOLD_: `${2 ** 22}`, MALLOC_TRIM_THRESHOLD_: `${2 ** 22}` },
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    let said = '';
    child.stderr?.on('data', (text) => (said = (said + String(text)).slice(-STDERR_CHARS)));
    child.on('message', (message: FromWorker) => {
      if ('piece' in message) this.streams.get(message.id)?.(message.piece);
      else this.requests.settle(message.id, message.result);
    });
    child.on('error', (error) => child.pid === undefined && this.ended(child, error.message));
    child.on('exit', () => attempt(() => rmSync(scratch, { recursive: true, force: true })));
    child.on('exit', (code, signal) =>
      this.ended(child, [signal ?? `exit code ${code}`, said.trim()].filter(Boolean).join(': ')),
    );
    return child;
  }

  private ended(child: ChildProcess, why: string): void {
    if (this.child !== child) return;
    this.child = undefined;
    const cause = problem('model_failed', `The embedded model's process ended (${why}).`, {
      retryable: true,
      hint: 'If that happens again, choose a smaller model or fewer context_tokens, or set NODE_LLAMA_CPP_GPU=false to leave the GPU out.',
    });
    this.requests.failOpen(cause);
  }
}
