import { basename, dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { ProblemError, fail, problem, resultOf, valueOf } from '../../domain/problem';
import { MAX } from '../../protocol/limits';
import type { Problem, Result } from '../../protocol/problem';
import { minimalEnvironment, proxyEnvironment } from '../environment';
import { CALL_TOO_LARGE } from '../host/open-calls';
import { Excerpt, type Log, readLines, throttled } from '../output';
import { PROGRAM_MISSING, type ProcessTree, startTree } from '../process-tree';
import type { SkillRunnerOptions } from '../runner';
import { type Isolation, isolating } from '../sandbox/isolated';
import { CallQueue, type ContextCall } from './call-queue';
import { FromHost, type ToHost } from './host-messages';

/** How long a cancelled skill has to tidy up before it is killed. */
const GRACE_MS = 250;
const MESSAGE_CHARS = 2 * MAX.frameBytes;

export type Serve = (method: string, args: unknown[]) => Promise<unknown>;

/** Where a host's skills come from: a file, or with no `path` the built-in skills. */
export interface Origin {
  source: 'builtin' | 'module' | 'python';
  path?: string;
}

export function cancellation({ reason }: AbortSignal): ProblemError {
  if (reason instanceof ProblemError) return reason;
  const late = reason instanceof Error && reason.name === 'TimeoutError';
  return new ProblemError(
    late
      ? problem('timeout', 'The skill ran out of time.')
      : problem('cancelled', 'The skill was cancelled.'),
  );
}

/** A child that loads one origin and serves one request at a time, so that killing it ends that request alone. */
export class SkillHost {
  /** The user's files that it has read. */
  imports: string[] = [];
  /** A timer of its last call is still set, and could spin or exit in the middle of another. */
  lingering = false;
  private readonly log: Log;
  private readonly errors = new Excerpt(500);
  private readonly calls = new CallQueue();
  private open?: { serve?: Serve; settle(result: Result<unknown>): void };
  private death?: Problem;

  constructor(
    private readonly tree: ProcessTree,
    log: Log,
    missing: Problem,
  ) {
    const { child } = tree;
    this.log = throttled(log);
    if (child.stdin) readLines(child.stdout, (line) => this.receiveLine(line), MESSAGE_CHARS);
    else readLines(child.stdout, (line) => this.log('info', line));
    child.on('message', (message) => this.receive(message));
    readLines(child.stderr, (line) => {
      this.errors.add(`\n${line}`);
      // The Python host sends all that a skill prints this way.
      this.log(child.stdin ? 'info' : 'warn', line);
    });
    void tree.exited.then(({ code, signal }) => {
      const how = signal ? `was ended by ${signal}` : `exited with code ${code}`;
      this.death ??=
        code === PROGRAM_MISSING && this.imports.length === 0
          ? missing
          : problem('skill_failed', `The skill's process ${how}.${String(this.errors)}`);
      this.open?.settle({ ok: false, problem: this.death });
    });
  }

  get alive(): boolean {
    return !this.death;
  }

  /** Rejects with a `ProblemError`. After an abort the host has ended. */
  async request(message: ToHost, signal: AbortSignal, serve?: Serve): Promise<unknown> {
    if (signal.aborted) throw cancellation(signal);
    if (this.death) throw new ProblemError(this.death);
    const abort = (): void => {
      void this.send({ type: 'abort' });
      void delay(GRACE_MS).then(() => this.end());
    };
    signal.addEventListener('abort', abort);
    const result = await new Promise<Result<unknown>>((settle) => {
      this.open = { serve, settle };
      void this.send(message);
    });
    this.open = undefined;
    signal.removeEventListener('abort', abort);
    if (signal.aborted) {
      await this.end();
      throw cancellation(signal);
    }
    return valueOf(result);
  }

  end(): Promise<void> {
    return this.tree.end();
  }

  /** Settles once the host has room for it, or has ended. */
  private send(message: ToHost): Promise<unknown> {
    const { child } = this.tree;
    return new Promise((sent) =>
      child.stdin ? child.stdin.write(`${JSON.stringify(message)}\n`, sent) : child.send(message, sent),
    );
  }

  private endFor(cause: Problem): void {
    if (this.death) return;
    this.death = cause;
    void this.end();
  }

  private receiveLine(line: string): void {
    if (line.length === MESSAGE_CHARS) return this.endFor(CALL_TOO_LARGE);
    try {
      this.receive(JSON.parse(line));
    } catch {
      // Python's start-up files can print before the host has taken over its output.
      this.log('info', line);
    }
  }

  private receive(raw: unknown): void {
    const { data: message } = FromHost.safeParse(raw);
    switch (message?.type) {
      case 'done':
        this.imports = message.imports;
        this.lingering = message.lingering;
        return this.open?.settle({ ok: true, value: message.value ?? null });
      case 'failed':
        this.lingering = message.lingering;
        return this.open?.settle({ ok: false, problem: message.problem });
      case 'log':
        return this.log(message.level, message.text);
      case 'ask': {
        if (this.death) return;
        const serve = this.open?.serve;
        const refusal = this.calls.add(message, () => this.answer(message, serve));
        return refusal && this.endFor(refusal);
      }
      case undefined:
        // Some libraries greet whatever process started them.
        return;
    }
  }

  private async answer({ id, method, args }: ContextCall, serve?: Serve): Promise<void> {
    const refuse = (): never => fail('not_permitted', `${method} can be used only during a call.`);
    const result = await resultOf(() => (serve ?? refuse)(method, args), 'skill_failed');
    await this.send({ type: 'answer', id, result });
  }
}

export async function startHost(
  { source, path }: Origin,
  cache: string,
  isolation: Isolation,
  { buildFolder, log }: SkillRunnerOptions,
): Promise<SkillHost> {
  const named: Log = (level, text) => log(level, path ? `[${basename(path)}] ${text}` : text);
  if (source === 'python') {
    const { pythonHost } = await import('./python');
    const { program, args, missing } = await pythonHost(cache);
    const options = { cwd: path && dirname(path), env: minimalEnvironment(), stdin: 'pipe' } as const;
    const [first = '', ...rest] = [...(await isolating(isolation, options.cwd)), program, ...args];
    return new SkillHost(startTree(first, rest, options), named, missing);
  }
  const env = {
    ...minimalEnvironment(),
    ...(source === 'builtin' && proxyEnvironment()),
    ELECTRON_RUN_AS_NODE: '1',
  };
  const wrapper = source === 'builtin' ? [] : await isolating(isolation);
  const [program = '', ...args] = [...wrapper, process.execPath, join(buildFolder, 'skill-host.js')];
  const missing = problem('skill_failed', `The skill's process exited with code ${PROGRAM_MISSING}.`);
  return new SkillHost(startTree(program, args, { env, stdin: 'ignore', ipc: true }), named, missing);
}
