import { ProblemError, describeProblem } from '../../../domain/problem';
import { RunFeed } from '../../../domain/run-feed';
import type { RunState } from '../../../domain/run/run-state';
import type { Api } from '../../../protocol/api';
import type { RunSummary } from '../../../protocol/events/events';
import { debugCommand } from '../debugger/holds';
import { onceSignalled } from '../host';
import { tell } from '../output';
import { CommandOutput } from './command-output';
import { progressLine } from './progress';
import { type Wait, askPerson, describeWait, waitsOf } from './waits';

/** Shows a run's progress, and settles what it waits for: by asking on a terminal, or else by pausing it. */
export class RunFollower {
  private readonly feed: RunFeed;
  private canAsk = process.stdin.isTTY && process.stderr.isTTY;
  private asking?: { id: string; abort: AbortController };
  /** Progress is held back while a question is on the screen. */
  private held: string[] = [];
  private toldHalted = false;
  private wish?: 'stop' | 'leave';

  constructor(
    private readonly api: Api,
    private readonly run_id: string,
    private readonly state: RunState,
    /** This command asked for the debugger. If not, whoever halts the run is at it in another host, and is waited for. */
    private readonly debugging = false,
    private readonly describe = progressLine,
  ) {
    this.feed = new RunFeed(api, run_id, state);
  }

  /**
   * Resolves once the run is not running, or this process is told to end. Ctrl-C stops a run that this host
   * owns, and leaves another's alone.
   */
  async follow(owned: boolean): Promise<RunSummary> {
    const output = new CommandOutput(this.api, this.run_id, (lines) => this.show(lines));
    const disposers = [
      this.feed.close,
      onceSignalled(['SIGINT'], () => this.want(owned ? 'stop' : 'leave')),
      onceSignalled(['SIGTERM', 'SIGHUP'], () => this.want('leave')),
    ];
    try {
      for (;;) {
        const run = await this.api.call('run.get', { run_id: this.run_id });
        await this.showProgress();
        if (run.status !== 'running' || this.wish === 'leave') return run;
        if (this.state.finished) continue;
        await this.act();
        await this.feed.changed();
      }
    } finally {
      this.asking?.abort.abort();
      for (const dispose of disposers) dispose();
      await output.close();
    }
  }

  private want(wish: 'stop' | 'leave'): void {
    this.wish = wish;
    this.asking?.abort.abort();
    this.feed.wake();
  }

  private async showProgress(): Promise<void> {
    for await (const event of this.feed.catchUp()) {
      const line = this.describe(event, this.state);
      if (line) this.held.push(line);
    }
    this.show([]);
  }

  private show(lines: string[]): void {
    this.held.push(...lines);
    if (this.asking) return;
    for (const line of this.held) tell(line);
    this.held = [];
  }

  private async act(): Promise<void> {
    const { api, run_id, state } = this;
    const waits = waitsOf(state);
    if (this.asking) {
      // It may have been answered in another host.
      if (!waits.some(({ id }) => id === this.asking?.id)) this.asking.abort.abort();
    } else if (state.stopping) {
      return;
    } else if (this.wish === 'stop') {
      tell('Stopping the run.');
      await api.call('run.stop', { run_id });
    } else if (waits[0] && this.canAsk) {
      void this.ask(waits[0]);
    } else if (state.isHalted() && !this.debugging) {
      if (!this.toldHalted)
        tell(`The run is being debugged elsewhere. To go on: ${debugCommand(run_id, state)}`);
      this.toldHalted = true;
    } else if (waits[0] && (await api.call('run.pause', { run_id }))) {
      this.feed.wake();
    }
  }

  private async ask(wait: Wait): Promise<void> {
    const abort = new AbortController();
    this.asking = { id: wait.id, abort };
    tell(`\n${describeWait(wait, this.state)}`);
    try {
      await askPerson(this.api, this.run_id, wait, abort.signal);
    } catch (error) {
      if (error instanceof ProblemError) tell(describeProblem(error.problem));
      // The terminal's input has ended, so the run pauses.
      else if (!abort.signal.aborted) this.canAsk = false;
    }
    this.asking = undefined;
    this.feed.wake();
  }
}
