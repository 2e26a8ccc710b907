// Values from a table in a check's command. None is ever read as a command.
import { fail } from '../../../domain/problem';

/** What cmd.exe acts on, also between quotes. */
const ACTIVE_ON_WINDOWS = /["%!^\r\n]/;
const CLOSERS: Record<string, string> = { '"': '"', "'": "'", '$(': ')', '(': ')', '`': '`' };

/** The quote that is open at the end of a shell's text, if any. A command inside it begins with none. */
function openQuote(text: string): string {
  const open: string[] = [];
  for (let at = 0; at < text.length; at++) {
    const [inner, sign] = [open.at(-1), text.startsWith('$(', at) ? '$(' : text[at]!];
    if (sign === inner) open.pop();
    else if (inner === "'") continue;
    else if (sign === '\\') at++;
    else if (inner === '"' ? ['$(', '`'].includes(sign) : sign in CLOSERS) {
      open.push(CLOSERS[sign]!);
      at += sign.length - 1;
    }
  }
  return /^["']$/.test(open.at(-1) ?? '') ? open.at(-1)! : '';
}

/** A POSIX shell gets each value in a variable, which it does not read again wherever that stands. */
export class ShellValues {
  private readonly values: string[] = [];

  /** What stands for `value`, after the command's text `before`. */
  readonly refer = (value: string, before: string): string => {
    if (process.platform === 'win32') {
      if (ACTIVE_ON_WINDOWS.test(value))
        fail('bad_input', 'A value in a command cannot hold ", %, ! or ^, nor a line break.');
      return before.split('"').length % 2 === 0 ? value : `"${value}"`;
    }
    const quote = openQuote(before);
    return `${quote}"$cell${this.values.push(value)}"${quote}`;
  };

  /** Goes before the command. */
  assignments(): string {
    return this.values
      .map((value, at) => `cell${at + 1}='${value.replaceAll("'", String.raw`'\''`)}'; `)
      .join('');
  }
}
