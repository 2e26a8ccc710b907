import type { ChildProcess } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { createInterface } from 'node:readline';
import { setImmediate as breathe } from 'node:timers/promises';
import pLimit from 'p-limit';
import { toProblem } from '../domain/problem';
import { HEARTBEAT_MS, type Ticket } from '../protocol/frames/agent';
import { forkEntry } from '../rpc/fork';

export interface Timings {
  /** How often heartbeats are looked for. Checks are counted, not time, so a machine's sleep kills nobody. */
  checkMs: number;
  warnAfterChecks: number;
  killAfterChecks: number;
  firstBackOffMs: number;
  maxBackOffMs: number;
  /** A process that lives this long has its back-off forgotten. */
  stableMs: number;
}

export const TIMINGS: Timings = {
  checkMs: HEARTBEAT_MS,
  warnAfterChecks: 4,
  killAfterChecks: 20,
  firstBackOffMs: 100,
  maxBackOffMs: 10_000,
  stableMs: 10_000,
};

const STOP_GRACE_MS = 2000;

/**
 * Processes start in turns, until each has been heard. Hundreds at once would block this thread with their forks, and
 * be so slow to come up that they were taken for hung.
 */
const inTurn = pLimit(availableParallelism() + 1);
let lastFork = Promise.resolve();
/** One that is never heard holds up the others for no longer than this. */
const LONGEST_TURN_MS = 1000;

export interface Program {
  entry: string;
  /** A folder for its compiled code. */
  codeCache?: string;
}

export interface ProcessOwner {
  /** A process is about to start. Each gets a ticket of its own. */
  admit(): Ticket;
  /** Heartbeats are late. If they stay away, the process is killed. */
  late(): void;
  /** The process ended by itself, and will be started again. */
  died(reason: string): void;
  output(line: string): void;
}

/** Keeps one agent process alive: starts it, watches its heartbeats, and restarts it with back-off. */
export class Supervised {
  private child?: ChildProcess;
  private restart?: NodeJS.Timeout;
  private readonly watchdog: NodeJS.Timeout;
  private missedChecks = 0;
  private quickDeaths = 0;
  private stopped = false;
  private endTurn?: () => void;

  constructor(
    private readonly program: Program,
    private readonly label: string,
    private readonly owner: ProcessOwner,
    private readonly timings: Timings,
  ) {
    this.watchdog = setInterval(() => this.check(), timings.checkMs);
  }

  get pid(): number | null {
    return this.child?.pid ?? null;
  }

  start(): void {
    void inTurn(async () => {
      // A fork blocks for some milliseconds. Whatever waits, such as the user's input, gets through between two.
      await (lastFork = lastFork.then(() => breathe()));
      if (this.stopped) return;
      const turn = new Promise<void>((resolve) => (this.endTurn = resolve));
      const overdue = setTimeout(() => this.endTurn?.(), LONGEST_TURN_MS);
      try {
        this.fork();
        await turn;
      } catch (error) {
        this.restartLater(`it could not start: ${toProblem(error).message}`, 0);
      }
      clearTimeout(overdue);
    });
  }

  beat(): void {
    this.missedChecks = 0;
    this.endTurn?.();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    clearInterval(this.watchdog);
    clearTimeout(this.restart);
    const { child } = this;
    if (child?.pid === undefined) return;
    const exited = new Promise((resolve) => child.once('exit', resolve));
    const force = setTimeout(() => child.kill('SIGKILL'), STOP_GRACE_MS);
    child.kill('SIGTERM');
    await exited;
    clearTimeout(force);
  }

  private fork(): void {
    // The ticket goes over the private channel: arguments and the environment can be read by other processes.
    // The agent exits when that channel closes, so it cannot outlive the engine, however the engine ends.
    const child = forkEntry(this.program.entry, [`--agent=${this.label}`], {
      // By default, V8 and glibc together keep some 25 MB of freed memory in each agent that has been busy.
      execArgv: ['--max-semi-space-size=1'],
      env: { MALLOC_TRIM_THRESHOLD_: `${2 ** 17}`, NODE_COMPILE_CACHE: this.program.codeCache },
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    });
    const startedAt = performance.now();
    const ended = (reason: string): void => {
      if (this.child !== child) return;
      this.child = undefined;
      this.endTurn?.();
      if (!this.stopped) this.restartLater(reason, performance.now() - startedAt);
    };
    this.child = child;
    this.missedChecks = 0;
    child.on('exit', (code, signal) => ended(this.explain(code, signal)));
    child.on('error', (error) => child.pid === undefined && ended(`it could not start: ${error.message}`));
    for (const input of [child.stdout, child.stderr]) {
      if (input) createInterface({ input }).on('line', (line) => this.owner.output(line));
    }
    child.once('spawn', () => !this.stopped && child.send(this.owner.admit()));
  }

  private check(): void {
    if (!this.child) return;
    this.missedChecks += 1;
    if (this.missedChecks === this.timings.warnAfterChecks) this.owner.late();
    if (this.missedChecks >= this.timings.killAfterChecks) this.child.kill('SIGKILL');
  }

  private explain(code: number | null, signal: string | null): string {
    if (this.missedChecks >= this.timings.killAfterChecks) return 'it stopped sending heartbeats';
    return signal ? `it was ended by ${signal}` : `it exited with code ${code}`;
  }

  private restartLater(reason: string, livedMs: number): void {
    const { stableMs, firstBackOffMs, maxBackOffMs } = this.timings;
    if (livedMs >= stableMs) this.quickDeaths = 0;
    const delay = Math.min(firstBackOffMs * 2 ** this.quickDeaths++, maxBackOffMs);
    this.restart = setTimeout(() => this.start(), delay);
    this.owner.died(reason);
  }
}
