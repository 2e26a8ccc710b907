// The few functions of Python itself with which crews build their texts and lists.
import { type Args, type Builtin, type Dict, type Value, isPlain, itemsOf } from './values';

/** Gives nothing where an argument is not known. */
type Attempt = (args: Args) => Value | undefined;

function dedent(text: string): string {
  const indents = text.match(/^[ \t]*(?=\S)/gm) ?? [];
  const least = indents.reduce((width, { length }) => Math.min(width, length), Infinity);
  return text.replace(/^[ \t]+/gm, (indent) => indent.slice(least));
}

const onText =
  (change: (text: string) => string): Attempt =>
  ({ given: [text] }) =>
    typeof text === 'string' ? change(text) : undefined;

const copied: Attempt = ({ given: [items = []] }) => itemsOf(items)?.slice();

export const FUNCTIONS = new Map<string, Attempt>([
  ['dedent', onText(dedent)],
  ['cleandoc', onText((text) => dedent(text).trim())],
  ['str', ({ given: [value] }) => (isPlain(value) ? String(value) : undefined)],
  ['cast', ({ given: [, value] }) => value],
  ['list', copied],
  ['tuple', copied],
  [
    'dict',
    ({ given: [base = new Map()], named }) =>
      base instanceof Map ? new Map([...base, ...named]) : undefined,
  ],
  ['enumerate', ({ given: [items] }) => itemsOf(items)?.map((item, index) => [index, item])],
  [
    'zip',
    ({ given }) =>
      given.every(itemsOf)
        ? itemsOf(given[0])?.map((_, at) => given.map((one) => itemsOf(one)?.[at] ?? null))
        : undefined,
  ],
]);

/** `show` gives a value's text, or a placeholder with that name. `joined` refuses a text that would be too long. */
export interface Writer {
  show(value: Value, name?: string): string;
  joined(pieces: string[], between?: string): string;
}

function formatted(text: string, { given, named }: Args, writer: Writer): string {
  let next = 0;
  const pieces = text.split(/(\{\{|\}\}|\{\w*\})/).map((piece, index) => {
    if (index % 2 === 0) return piece;
    if (piece[0] === piece[1]) return piece.slice(1);
    const name = piece.slice(1, -1);
    const value = /^\d*$/.test(name) ? given[name ? Number(name) : next++] : named.get(name);
    return value === undefined ? piece : writer.show(value, name);
  });
  return writer.joined(pieces);
}

export function methodOfText(text: string, name: string, writer: Writer): Builtin | undefined {
  if (/^[lr]?strip$/.test(name)) return () => text.trim();
  if (name === 'replace')
    return ({ given: [old, fresh = ''] }) =>
      writer.joined(typeof old === 'string' && old ? text.split(old) : [text], writer.show(fresh));
  if (name === 'format') return (args) => formatted(text, args, writer);
  if (name !== 'join') return undefined;
  return ({ given: [items = []] }) =>
    writer.joined(
      (itemsOf(items) ?? [items]).map((item) => writer.show(item)),
      text,
    );
}

/** `add` puts items into the list. */
export function methodOfList(
  list: Value[],
  name: string,
  add: (items: Value[], at?: number) => null,
): Builtin | undefined {
  if (name === 'append') return ({ given }) => add(given);
  if (name === 'extend') return ({ given: [items = []] }) => add(itemsOf(items) ?? [items]);
  if (name === 'insert')
    return ({ given: [at, ...items] }) => add(items, typeof at === 'number' ? at : undefined);
  // Adding nothing still notes that the list was changed here.
  if (name === 'reverse') return () => (list.reverse(), add([], 0));
  if (name === 'pop') return ({ given: [at = -1] }) => (add([], 0), list.splice(Number(at), 1)[0] ?? null);
  if (name === 'remove')
    return ({ given: [item = null] }) => (
      list.includes(item) && list.splice(list.indexOf(item), 1),
      add([], 0)
    );
  return name === 'copy' ? () => [...list] : undefined;
}

export function methodOfDict(dict: Dict, name: string): Builtin | undefined {
  if (name === 'get') return ({ given: [key, otherwise = null] }) => dict.get(String(key)) ?? otherwise;
  if (name === 'update')
    return ({ given: [more = new Map()], named }) => {
      for (const entry of [...(more instanceof Map ? more : [['**', more] as const]), ...named])
        dict.set(entry[0], entry[1]);
      return null;
    };
  if (name === 'items') return () => [...dict];
  if (name === 'keys') return () => [...dict.keys()];
  if (name === 'values') return () => [...dict.values()];
  return name === 'copy' ? () => new Map(dict) : undefined;
}
