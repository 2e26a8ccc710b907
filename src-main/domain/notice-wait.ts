import type { Api, Notice } from '../protocol/api';

/** Notices can be missed, so no wait is longer than this. */
const LOOK_AGAIN_MS = 1000;

/** Lets a loop that reads from the engine sleep until there may be more to read. */
export class NoticeWait {
  private woken = false;
  private resume?: () => void;
  readonly close: () => void;

  constructor(api: Api, concerns: (notice: Notice) => boolean, signal?: AbortSignal) {
    const unsubscribe = api.subscribe((notice) => concerns(notice) && this.wake());
    signal?.addEventListener('abort', this.wake);
    this.close = () => {
      unsubscribe();
      signal?.removeEventListener('abort', this.wake);
    };
  }

  /** Resolves at once if it has been woken since the last call. */
  async changed(mostMs = Infinity): Promise<void> {
    const timer = setTimeout(this.wake, Math.max(0, Math.min(mostMs, LOOK_AGAIN_MS)));
    if (!this.woken) await new Promise<void>((resolve) => (this.resume = resolve));
    clearTimeout(timer);
    this.woken = false;
  }

  readonly wake = (): void => {
    this.woken = true;
    this.resume?.();
  };
}
