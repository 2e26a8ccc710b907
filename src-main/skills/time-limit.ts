import { ProblemError, problem } from '../domain/problem';
import type { Problem } from '../protocol/problem';
import type { SkillCall } from './runner';

/** The time that some work may take by itself. It stands still while the work waits for others. */
export class TimeLimit {
  private readonly controller = new AbortController();
  /** Aborted once the time is used up. */
  readonly signal = this.controller.signal;
  private leftMs: number;
  private since = 0;
  private waits = 1;
  private timer?: NodeJS.Timeout;

  constructor(
    seconds: number,
    private readonly cause: Problem,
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
    const runOut = (): void => this.controller.abort(new ProblemError(this.cause));
    this.timer = setTimeout(runOut, Math.max(0, this.leftMs));
  }
}

export function timeLimitOf({ name, setup: { call_seconds } }: SkillCall): TimeLimit {
  const message = `${name} was ended after ${call_seconds} seconds (max_skill_seconds). It may have done part of its work.`;
  const hint = 'Raise limits.max_skill_seconds in the team if it needs longer.';
  return new TimeLimit(call_seconds, problem('timeout', message, { hint }));
}
