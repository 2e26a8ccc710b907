import { ProblemError, fail, toProblem } from '../../../domain/problem';
import type { Download, LocalProvider, Progress } from '../../../protocol/views/model-setup';

const REPORT_MS = 200;

/** Fetches the model, and gives the name that it then goes by. */
type Fetch = (signal: AbortSignal, onProgress: (progress: Progress) => void) => Promise<string>;

interface Entry {
  shown: Download;
  controller: AbortController;
  done: Promise<string>;
}

/** The model downloads of this host. They belong to the engine, so they go on while a window reloads. */
export class Downloads {
  private readonly entries = new Map<string, Entry>();

  constructor(private readonly changed: () => void) {}

  list(): Download[] {
    return [...this.entries.values()].map(({ shown }) => ({ ...shown }));
  }

  /** Asking for a download that is under way waits for that one. */
  run(provider: LocalProvider, name: string, fetch: Fetch): Promise<string> {
    const key = `${provider} ${name}`;
    const earlier = this.entries.get(key);
    if (earlier && !earlier.shown.problem) return earlier.done;
    const shown: Download = { provider, name, stage: 'starting', completed: 0, total: 0 };
    const controller = new AbortController();
    let report: NodeJS.Timeout | undefined;
    const onProgress = (progress: Progress): void => {
      Object.assign(shown, progress);
      report ??= setTimeout(() => {
        report = undefined;
        this.changed();
      }, REPORT_MS);
    };
    const done = fetch(controller.signal, onProgress)
      .catch((error: unknown) => {
        if (controller.signal.aborted)
          fail('cancelled', 'The download was stopped.', { hint: 'Started again, it goes on from here.' });
        shown.problem = toProblem(error, 'download_failed');
        throw new ProblemError(shown.problem);
      })
      .finally(() => {
        clearTimeout(report);
        if (!shown.problem) this.entries.delete(key);
        this.changed();
      });
    this.entries.set(key, { shown, controller, done });
    this.changed();
    return done;
  }

  /** Stops a download, or forgets one that failed. */
  async cancel(provider: LocalProvider, name: string): Promise<void> {
    const key = `${provider} ${name}`;
    const entry = this.entries.get(key);
    if (entry?.shown.problem) this.entries.delete(key);
    entry?.controller.abort();
    await entry?.done.catch(() => undefined);
    this.changed();
  }

  async close(): Promise<void> {
    await Promise.all(this.list().map(({ provider, name }) => this.cancel(provider, name)));
  }
}
