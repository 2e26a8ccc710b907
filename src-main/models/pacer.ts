/** Text is gathered for this long, so that a fast model costs no more than a slow one. */
const LEAST_MS = 20;
/** Less text than this waits its turn. A slow model is usually on this processor, which showing each token would take from it. */
const FEW_CHARS = 32;
const TURN_MS = 500;

/** Decides when streamed text is passed on: the first at once, and then a few words at a time. */
export class Pacer {
  private chars = 0;
  private gatheredFrom = 0;
  private passedAt = -Infinity;
  private timer?: NodeJS.Timeout;

  constructor(private readonly pass: () => void) {}

  gathered(text: string): void {
    const now = performance.now();
    if (!this.timer) this.gatheredFrom = now;
    this.chars += text.length;
    const due = Math.max(this.gatheredFrom + LEAST_MS, this.chars < FEW_CHARS ? this.passedAt + TURN_MS : 0);
    clearTimeout(this.timer);
    if (due <= now) this.passOn();
    else this.timer = setTimeout(() => this.passOn(), due - now);
  }

  /** Passes on what is left. The next text is a first again. */
  flush(): void {
    if (this.timer) this.passOn();
    this.passedAt = -Infinity;
  }

  private passOn(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.chars = 0;
    this.passedAt = performance.now();
    this.pass();
  }
}
