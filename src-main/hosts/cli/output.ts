import { isLoopback } from '../../domain/addresses';
import { clipped } from '../../domain/words/figures';
import type { Problem } from '../../protocol/problem';

export const EXIT = { done: 0, failed: 1, badInput: 2, paused: 3 } as const;

const BAD_INPUT = new Set([
  'bad_input',
  'not_found',
  'too_large',
  'file_exists',
  'team_invalid',
  'workspace_missing',
  'model_invalid',
  'unknown_agent',
  'ambiguous_agent',
  'already_answered',
  'run_not_active',
  'duplicate_id',
  'port_in_use',
]);

export function exitCodeOf({ code }: Problem): number {
  return BAD_INPUT.has(code) ? EXIT.badInput : EXIT.failed;
}

/** What could move a terminal's cursor, start an escape sequence or reorder a line. */
const CONTROL = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** The text with its control characters written out. The escapes are JSON's, so JSON keeps its value. */
export function harmless(text: string): string {
  return text.replace(CONTROL, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** A result, on stdout. */
export function print(text: string): void {
  process.stdout.write(`${harmless(text.replaceAll('\r\n', '\n'))}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value));
}

/** Progress or a complaint, on stderr. */
export function tell(text: string): void {
  process.stderr.write(`${harmless(text)}\n`);
}

/** Writes over the terminal's last line of progress. Without a text, it clears that line. */
export function overwriteLine(text = ''): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\u001b[K${text}`);
}

export function warnOfPlainHttp({ host = 'localhost' }: { host?: string }, url: string): void {
  if (isLoopback(host) || url.startsWith('https:')) return;
  tell(
    'Warning: this is plain HTTP, which others on the network can read. Put a TLS proxy in front, and give --url.',
  );
}

export const oneLine = (text: string, width = 100): string => clipped(text, width);

export function indent(text: string): string {
  return text.replace(/^/gm, '    ');
}

export function printTable(rows: string[][]): void {
  const widths = rows[0]?.map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  for (const row of rows) {
    const cells = row.map((cell, column) => cell.padEnd(widths?.[column] ?? 0));
    print(cells.join('  ').trimEnd());
  }
}

/** Prints a file's text as it is, unless a terminal would take some of it for commands. */
export const output = (text: string): void =>
  void process.stdout.write(process.stdout.isTTY ? harmless(text) : text);
