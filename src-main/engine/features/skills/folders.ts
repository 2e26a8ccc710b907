import { basename } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { ProblemError, problem, resultOf } from '../../../domain/problem';
import type { SkillTrial } from '../../../protocol/api';
import type { LogLine } from '../../../protocol/frames/registry';
import type { SkillCatalog, SkillSetup } from '../../../protocol/team/skill';
import { createSkillRunner } from '../../../skills/create-runner';
import type { SkillResult, SkillRunner } from '../../../skills/runner';
import { watchFolders } from './folder-watch';

const SETTLE_MS = 100;
const TRIAL_SECONDS = 600;
const TRIAL_LOG_LINES = 500;

/** Where the user's skills are listed, tried and watched for changes, apart from any run. */
export class SkillFolders {
  private readonly runner: SkillRunner;
  private trial?: { controller: AbortController; log: LogLine[] };
  private watching: Promise<(() => Promise<void>) | undefined> = Promise.resolve(undefined);
  private settling?: NodeJS.Timeout;

  constructor(
    buildFolder: string,
    private readonly changed: () => void,
  ) {
    this.runner = createSkillRunner({ buildFolder, log: (level, text) => this.log(level, text) });
  }

  /** Adds to the log of the try that is under way. */
  log(level: LogLine['level'], text: string): void {
    if (this.trial && this.trial.log.length < TRIAL_LOG_LINES)
      this.trial.log.push({ at: Date.now(), level, text });
  }

  list(setup: SkillSetup, wanted?: string[]): Promise<SkillCatalog> {
    return this.runner.list(setup, wanted);
  }

  async attempt(
    work: (runner: SkillRunner, signal: AbortSignal) => Promise<SkillResult>,
  ): Promise<SkillTrial> {
    this.stop();
    const trial = { controller: new AbortController(), log: [] };
    this.trial = trial;
    const tooLong = new ProblemError(
      problem('timeout', `The skill did not finish within ${TRIAL_SECONDS} seconds.`),
    );
    const timer = setTimeout(() => trial.controller.abort(tooLong), TRIAL_SECONDS * 1000);
    const started = performance.now();
    const outcome = await resultOf(() => work(this.runner, trial.controller.signal), 'skill_failed');
    clearTimeout(timer);
    // What a skill prints comes through another pipe than its result.
    await breathe();
    if (this.trial === trial) this.trial = undefined;
    return { outcome, log: trial.log, milliseconds: Math.round(performance.now() - started) };
  }

  /** Finding a skill can load other files, and what those said is no part of its try. */
  keepLogOf(path: string | undefined): void {
    if (!this.trial) return;
    this.trial.log = this.trial.log.filter(({ text }) => path && text.startsWith(`[${basename(path)}] `));
  }

  stop(): void {
    this.trial?.controller.abort(new ProblemError(problem('cancelled', 'The try was stopped.')));
  }

  /** Reports a change once the files have been quiet for a moment, since an editor saves in several steps. */
  touch(): void {
    clearTimeout(this.settling);
    this.settling = setTimeout(this.changed, SETTLE_MS);
  }

  /** Replaces the folders that are watched. They need not exist yet. */
  async watch(folders: string[]): Promise<void> {
    this.watching = this.watching.then(async (stop) => {
      await stop?.();
      return folders.length > 0 ? watchFolders(folders, () => this.touch()) : undefined;
    });
    await this.watching;
  }

  async close(): Promise<void> {
    this.stop();
    await Promise.all([this.watch([]), this.runner.close()]);
    clearTimeout(this.settling);
  }
}
