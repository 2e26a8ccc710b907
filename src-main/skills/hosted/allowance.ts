import { ProblemError, problem } from '../../domain/problem';

/** The time that one call may take by itself. It stands still while the skill waits for others. */
export class Allowance {
  private readonly controller = new AbortController();
  /** Aborted once the time is used up. */
  readonly signal = this.controller.signal;
  private leftMs: number;
  private since = 0;
  private waits = 1;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly skill: string,
    private readonly seconds: number,
  ) {
    this.leftMs = seconds * 1000;
    this.go();
  }

  /** For a wait that has a limit of its own: for a teammate, a model, a person or a command. */
  async excluding<T>(wait: Promise<T>): Promise<T> {
    this.stop();
    return wait.finally(() => this.go());
  }

  stop(): void {
    if (this.waits++ > 0) return;
    clearTimeout(this.timer);
    this.leftMs -= performance.now() - this.since;
  }

  private go(): void {
    if (--this.waits > 0) return;
    this.since = performance.now();
    this.timer = setTimeout(() => this.runOut(), Math.max(0, this.leftMs));
  }

  private runOut(): void {
    const message = `${this.skill} was ended after ${this.seconds} seconds (max_skill_seconds). It may have done part of its work.`;
    const hint = 'Raise limits.max_skill_seconds in the team if it needs longer.';
    this.controller.abort(new ProblemError(problem('timeout', message, { hint })));
  }
}
