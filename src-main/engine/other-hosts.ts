import type { Store } from '../journal/store';
import type { Transport } from '../protocol/api';
import type { Problem, Result } from '../protocol/problem';

const POLL_MS = 100;

/** What a command gives in place of its result, where another host must carry it out. */
export class PassTo {
  constructor(
    readonly hostId: string,
    /** For a command that is not safe to give twice: it fails with this if that host ends, or `signal` aborts. */
    readonly unlessGone?: { problem: Problem; signal: AbortSignal },
  ) {}
}

/** Follows what other hosts do in the data folder, passes commands to them, and carries out those that they pass. */
export class OtherHosts {
  private readonly timer = setInterval(() => this.look(), POLL_MS);
  private version: number;
  private lastChange: number;
  private running: string[];

  constructor(
    private readonly store: Store,
    private readonly invoke: Transport['invoke'],
    private readonly runChanged: (runId: string) => void,
  ) {
    this.version = store.foreignVersion();
    this.lastChange = store.journal.lastChange();
    this.running = store.journal.runningElsewhere();
  }

  /** If that host ends before it answers, the command is given here again, and finds who has the work now. */
  async pass({ hostId, unlessGone }: PassTo, name: string, input: unknown): Promise<Result<unknown>> {
    const result = await this.store.commands.pass(hostId, name, input, unlessGone?.signal);
    return result ?? (unlessGone ? { ok: false, problem: unlessGone.problem } : this.invoke(name, input));
  }

  close(): void {
    clearInterval(this.timer);
  }

  private look(): void {
    try {
      const version = this.store.foreignVersion();
      const written = version !== this.version;
      if (written) this.catchUp();
      // A host that is killed writes nothing, so its runs are watched for as long as there are any.
      if (written || this.running.length > 0) this.noticeDeaths();
      this.version = version;
      this.carryOutCommands();
    } catch {
      // The next look tries again, and any command that needs the journal reports what is wrong with it.
    }
  }

  private catchUp(): void {
    const { journal } = this.store;
    const latest = journal.lastChange();
    for (const runId of journal.changedSince(this.lastChange)) this.runChanged(runId);
    this.lastChange = latest;
  }

  private carryOutCommands(): void {
    for (const { name, input, answer } of this.store.commands.takeWaiting())
      this.invoke(name, input)
        .then(answer)
        .catch(() => undefined);
  }

  private noticeDeaths(): void {
    const running = this.store.journal.runningElsewhere();
    for (const runId of this.running) if (!running.includes(runId)) this.runChanged(runId);
    this.running = running;
  }
}
