// Reads other programs' files as data, and remembers which keys were used, so that the rest can be listed.
import { type ParseError, parse, printParseErrorCode, visit } from 'jsonc-parser';
import { visit as visitYaml } from 'yaml';
import { asText } from '../../domain/messages';
import { fail } from '../../domain/problem';
import { isRecord } from '../../domain/record';
import { MAX } from '../../protocol/limits';
import { foldWord } from '../shape';
import { TOO_DEEP, readSource, refuse } from '../source';
import { type Tree, textOf } from '../tree';

const MAX_ALIASES = 1000;

function readJson(text: string, path: string): unknown {
  let depth = 0;
  const enter = (_offset: number, _length: number, line: number): void => {
    if (++depth > MAX.jsonDepth) refuse(path, line + 1, TOO_DEEP);
  };
  const leave = (): void => void depth--;
  visit(text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave });
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (!first) return value;
  const cause = printParseErrorCode(first.error).replace(/(?<=.)[A-Z]/g, ' $&');
  const found = text.slice(first.offset, first.offset + Math.min(first.length, 40));
  const fault = found.startsWith('```')
    ? 'Remove the Markdown fence (```) around the text.'
    : `${cause.toLowerCase()}${found && ` at ${JSON.stringify(found)}`}.`;
  return refuse(path, text.slice(0, first.offset).split('\n').length, `Syntax error: ${fault}`);
}

function readYaml(text: string, path: string): unknown {
  const { document } = readSource(text, path, { merge: true });
  let aliases = 0;
  // The library searches the whole file for each alias's anchor.
  visitYaml(document, { Alias: () => void aliases++ });
  if (aliases > MAX_ALIASES) refuse(path, 1, `The file has more than ${MAX_ALIASES} aliases.`);
  try {
    // An alias that contains itself would never end, and JSON refuses it.
    return JSON.parse(JSON.stringify(document.toJS({ maxAliasCount: MAX_ALIASES })));
  } catch {
    return refuse(path, 1, 'An alias has no anchor, contains itself, or grows far larger than any team.');
  }
}

export function readData(tree: Tree, path: string): unknown {
  const text = textOf(tree, path);
  if (text.trim() === '') refuse(path, 1, 'The file is empty.');
  return /\.jsonc?$/i.test(path) ? readJson(text, path) : readYaml(text, path);
}

const isUnset = (value: unknown): boolean =>
  typeof value === 'object' ? Object.keys(value ?? {}).length === 0 : value === undefined || value === '';

/** A set of keys, which may be in any case. A value of the wrong kind is refused, with its place. */
export class Fields {
  readonly raw: Record<string, unknown>;
  private readonly keys: Map<string, string>;
  private readonly used = new Set<string>();

  constructor(
    value: unknown,
    private readonly file: string,
    private readonly path = '',
  ) {
    if (!isRecord(value) && !isUnset(value)) this.refuse('', 'must be a set of keys and values');
    this.raw = isRecord(value) ? value : {};
    this.keys = new Map(Object.keys(this.raw).map((key) => [foldWord(key), key]));
  }

  refuse(key: string, cause: string): never {
    const place = this.placeOf(key);
    return fail('bad_input', `${this.file}: ${place ? `"${place}"` : 'The file'} ${cause}.`);
  }

  /** The first of these keys that has a value. */
  get(...keys: string[]): unknown {
    for (const key of keys) this.used.add(foldWord(key));
    const written = keys.flatMap((key) => this.keys.get(foldWord(key)) ?? []);
    return written.map((key) => this.raw[key]).find((value) => !isUnset(value));
  }

  text(...keys: string[]): string | undefined {
    const value = this.get(...keys);
    if (typeof value === 'object')
      this.refuse(keys[0] ?? '', 'must be text. Put text that starts with { in quotes');
    return value === undefined ? undefined : String(value).replace(/\r\n/g, '\n').trim() || undefined;
  }

  /** Python's YAML also reads `yes` and `on` as true. */
  flag(key: string): boolean | undefined {
    const text = this.text(key);
    if (text !== undefined && !/^(true|yes|on|1|false|no|off|0)$/i.test(text))
      this.refuse(key, 'must be true or false');
    return text === undefined ? undefined : /^(true|yes|on|1)$/i.test(text);
  }

  number(...keys: string[]): number | undefined {
    const text = this.text(...keys);
    const value = text === undefined ? undefined : Number(text.replaceAll('_', ''));
    return Number.isNaN(value) ? this.refuse(keys[0] ?? '', 'must be a number') : value;
  }

  /** One value counts as a list of one. */
  list(key: string): unknown[] {
    return [this.get(key)].flat().filter((item) => !isUnset(item));
  }

  isEmptyList(key: string): boolean {
    const value = this.raw[this.keys.get(foldWord(key)) ?? key];
    return Array.isArray(value) && value.length === 0;
  }

  child(key: string): Fields {
    return this.wrap(this.get(key), key);
  }

  children(key: string): Fields[] {
    return this.list(key).map((item, index) => this.wrap(item, `${key}[${index}]`));
  }

  entries(): [string, Fields][] {
    return Object.entries(this.raw).map(([key, value]) => [key.trim(), this.wrap(value, key)]);
  }

  wrap(value: unknown, key: string): Fields {
    return new Fields(value, this.file, this.placeOf(key));
  }

  /** The keys that switch something on, and that nothing has read. */
  unused(...ignored: string[]): string[] {
    this.get(...ignored);
    const isOn = (value: unknown): boolean => !isUnset(value) && !/^(false|no|off)$/i.test(asText(value));
    return [...this.keys].flatMap(([folded, key]) =>
      !this.used.has(folded) && isOn(this.raw[key]) ? key : [],
    );
  }

  private placeOf(key: string): string {
    return [this.path, key].filter(Boolean).join('.');
  }
}

/** The keys at the top of a file. */
export const fieldsIn = (tree: Tree, path: string): Fields => new Fields(readData(tree, path), path);
