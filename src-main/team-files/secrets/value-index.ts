/** Shorter values would match ordinary words, and are no real keys. */
const MIN_SECRET_LENGTH = 6;
const FILTER_BITS = 18;

function hashAt(text: string, at: number): number {
  let hash = 0;
  for (let next = at; next < at + MIN_SECRET_LENGTH; next++) hash = (hash * 31 + text.charCodeAt(next)) | 0;
  return Math.imul(hash, 0x9e3779b1) >>> (32 - FILTER_BITS);
}

/** Finds any of many values in a text, in a time that does not grow with their number. */
export class ValueIndex<Entry> {
  private readonly entries = new Map<string, Entry>();
  /** The lengths of the values, longest first, by the hash of their beginning. */
  private readonly lengths: (number[] | undefined)[] = Array.from({ length: 2 ** FILTER_BITS });

  add(value: string, entry: Entry): void {
    if (value.length < MIN_SECRET_LENGTH || this.entries.has(value)) return;
    this.entries.set(value, entry);
    const hash = hashAt(value, 0);
    this.lengths[hash] = [...new Set(this.lengths[hash]).add(value.length)].toSorted((a, b) => b - a);
  }

  /** From left to right, the longest value at each place where one begins. */
  *findIn(text: string): Iterable<{ start: number; end: number; entry: Entry }> {
    if (this.entries.size === 0) return;
    for (let start = 0; start <= text.length - MIN_SECRET_LENGTH; start++) {
      const lengths = this.lengths[hashAt(text, start)];
      if (!lengths) continue;
      for (const length of lengths) {
        const entry = start + length <= text.length && this.entries.get(text.slice(start, start + length));
        if (!entry) continue;
        yield { start, end: start + length, entry };
        start += length - 1;
        break;
      }
    }
  }
}
