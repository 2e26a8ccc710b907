import type { Readable } from 'node:stream';
import { MAX } from '../protocol/limits';
import type { SkillRunnerOptions } from './runner';

export type Log = SkillRunnerOptions['log'];

/**
 * Calls back with each line, however it was split into chunks. A line that reaches `limit` is given at once, as it
 * may never end, and its rest is dropped.
 */
export function readLines(
  stream: Readable | null,
  onLine: (line: string) => void,
  limit: number = MAX.logLineChars,
): void {
  let line = '';
  const add = (piece: string): void => {
    if (line.length === limit) return;
    line += piece.slice(0, limit - line.length);
    if (line.length === limit) onLine(line);
  };
  const flush = (): void => {
    const whole = line.length < limit && line.trimEnd();
    line = '';
    if (whole) onLine(whole);
  };
  stream?.setEncoding('utf8').on('close', flush);
  stream?.on('data', (chunk: string) => {
    const [first = '', ...rest] = chunk.split('\n');
    add(first);
    for (const piece of rest) {
      flush();
      add(piece);
    }
  });
}

/** Keeps a process that prints without end from flooding the log. */
export function throttled(log: Log): Log {
  let since = 0;
  let count = 0;
  return (level, text) => {
    if (Date.now() - since >= 1000) [since, count] = [Date.now(), 0];
    count += 1;
    if (count <= MAX.logLinesPerSecond) log(level, text.slice(0, MAX.logLineChars));
    else if (count === MAX.logLinesPerSecond + 1) {
      log(
        'warn',
        `More than ${MAX.logLinesPerSecond} lines were printed in a second. The rest are left out.`,
      );
    }
  };
}

/** Text of any length, in bounded memory: it keeps the start and the end. */
export class Excerpt {
  private head = '';
  private tail = '';
  private length = 0;

  constructor(private readonly half: number) {}

  add(text: string): void {
    const room = this.half - this.head.length;
    this.length += text.length;
    this.head += text.slice(0, room);
    this.tail = (this.tail + text.slice(room)).slice(-this.half);
  }

  toString(): string {
    const lost = this.length - this.head.length - this.tail.length;
    return this.head + (lost ? `\n[${lost} characters left out]\n` : '') + this.tail;
  }
}
