// Calls that are written as Python: `[f(a=1), g(b="x")]`, or `print(default_api.f(a=1))`. Only literals are read.
import { MAX } from '../../../protocol/limits';
import type { ToolCall } from '../../../protocol/team/model';
import { type Read, matchAt, skip } from './json';

const CONSTANTS: Record<string, unknown> = { true: true, false: false, none: null, null: null };
const ESCAPES: Record<string, string> = {
  n: '\n',
  t: '\t',
  r: '\r',
  '\\': '\\',
  '"': '"',
  "'": "'",
  '\n': '',
};
const NOT_PYTHON = new Error('This is no call of literals.');

function unescape(text: string): string {
  return text.replace(/\\(u[\da-fA-F]{4}|x[\da-fA-F]{2}|[^])/g, (all, code: string) =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? all),
  );
}

class Parser {
  constructor(
    private readonly text: string,
    public at: number,
  ) {}

  calls(): ToolCall[] {
    return this.take(/\[/y) ? this.until(/\]/y, () => this.call()) : [this.call()];
  }

  private call(): ToolCall {
    const printed = this.take(/print\((?=\s*[\w.-]+\()/y);
    const name = this.need(/([\w.-]+)\(/y)[1] ?? '';
    const given = this.until(/\)/y, () => [this.take(/(\w+)\s*[=:]/y)?.[1], this.value(1)] as const);
    if (printed) this.need(/\)/y);
    if (given.every(([key]) => key !== undefined)) return { name, arguments: Object.fromEntries(given) };
    // Which parameter a position stands for is not known here.
    return { name, arguments: given.length === 1 ? given[0]?.[1] : given.map(([, value]) => value) };
  }

  private value(depth: number): unknown {
    if (depth > MAX.jsonDepth) throw NOT_PYTHON;
    const inner = (): unknown => this.value(depth + 1);
    if (this.take(/\[/y)) return this.until(/\]/y, inner);
    if (this.take(/\(/y)) return this.until(/\)/y, inner);
    if (this.take(/\{/y)) {
      return Object.fromEntries(this.until(/\}/y, () => [String(inner()), this.need(/:/y) && inner()]));
    }
    const opening = this.take(/(r?)("""|'''|"|')/y);
    if (opening) return opening[1] ? this.quoted(opening[2] ?? '') : unescape(this.quoted(opening[2] ?? ''));
    const [word] = this.need(/-?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?|true|false|none|null/iy);
    return /\d/.test(word) ? Number(word) : CONSTANTS[word.toLowerCase()];
  }

  private quoted(quote: string): string {
    const { text, at: start } = this;
    for (let at = start; at < text.length; at += text[at] === '\\' ? 2 : 1) {
      if (!text.startsWith(quote, at)) continue;
      this.at = at + quote.length;
      return text.slice(start, at);
    }
    throw NOT_PYTHON;
  }

  private until<T>(closing: RegExp, item: () => T): T[] {
    const items: T[] = [];
    while (!this.take(closing)) {
      items.push(item());
      if (this.take(/,/y)) continue;
      this.need(closing);
      break;
    }
    return items;
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    this.at = skip(/\s*/y, this.text, this.at);
    const found = matchAt(pattern, this.text, this.at);
    this.at += found?.[0].length ?? 0;
    return found;
  }

  private need(pattern: RegExp): RegExpExecArray {
    const found = this.take(pattern);
    if (!found) throw NOT_PYTHON;
    return found;
  }
}

export function readPythonCalls(text: string, start: number): Read {
  const parser = new Parser(text, start);
  try {
    return { calls: parser.calls(), end: parser.at };
  } catch (error) {
    if (error !== NOT_PYTHON) throw error;
    return { calls: [], end: start };
  }
}
