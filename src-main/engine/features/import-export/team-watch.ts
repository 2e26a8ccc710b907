import { unwatchFile, watchFile } from 'node:fs';

const POLL_MS = 500;
/** Each tab of a browser can have another team open, and none says when it closes. */
const MOST_WATCHED = 8;

/** Polls, because that also sees a file that is replaced, that comes back, or that lies on a network drive. */
export class TeamWatch {
  private readonly listeners = new Map<string, () => void>();

  constructor(private readonly changed: (path: string) => void) {}

  add(path: string): void {
    const listener = this.listeners.get(path) ?? (() => this.changed(path));
    if (!this.listeners.delete(path)) watchFile(path, { interval: POLL_MS, persistent: false }, listener);
    this.listeners.set(path, listener);
    for (const old of [...this.listeners.keys()].slice(0, -MOST_WATCHED)) this.remove(old);
  }

  close(): void {
    for (const path of this.listeners.keys()) this.remove(path);
  }

  private remove(path: string): void {
    unwatchFile(path, this.listeners.get(path));
    this.listeners.delete(path);
  }
}
