import type { Readable } from 'node:stream';
import type { SkillRunnerOptions } from './runner';

export type Log = SkillRunnerOptions['log'];

const LINE_CHARS = 4000;
const LINES_PER_SECOND = 2000;

/** Calls back with each line, however it was split into chunks. What is past `limit` in a line is dropped. */
export function readLines(stream: Readable | null, onLine: (line: string) => void, limit = LINE_CHARS): void {
  let line = '';
  const add = (piece: string): void => {
    if (line.length < limit) line += piece.slice(0, limit - line.length);
  };
  const flush = (): void => {
    const whole = line.trimEnd();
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
    if (count <= LINES_PER_SECOND) log(level, text.slice(0, LINE_CHARS));
    else if (count === LINES_PER_SECOND + 1) {
      log('warn', `More than ${LINES_PER_SECOND} lines were printed in a second. The rest are left out.`);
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
