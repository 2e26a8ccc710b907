// Ways to damage a valid sample: its characters, or the values in it.
import fc from 'fast-check';
import { parse, stringify } from 'yaml';

/** What means something to one of the parsers. */
const TOKENS = [
  ...' \n\t\r"\'\\{}[](),:#&*!|>-/.?a0\0\uFEFF\uD800é',
  ...'\r\n~- ~: ~? ~\n  ~ \n~"""~```~//~/*~---\n~<<: ~&a ~*a ~${env:~{{~a: b\n~- a\n'.split('~'),
  ...'null~1e999~__proto__~<think>~</think>~<tool_call>~{"a":~"a",~[],~a,~\\u00~{a}~{a:1},~"a" '.split('~'),
  ...'Agent(~Task(~def a~a=~a/~sk-'.split('~'),
];
const ODD_VALUES = [
  null,
  true,
  0,
  -1,
  0.5,
  1e308,
  '',
  ' ',
  'user',
  '__proto__',
  'constructor',
  '../x',
  '(',
  [],
  {},
];
const ODD_KEYS = ['__proto__', 'constructor', 'toString', 'length', ''];

const place = fc.nat();
const token = fc.constantFrom(...TOKENS);
const span = fc.integer({ min: 1, max: 60 });
const value = fc.oneof(
  {
    arbitrary: fc.constantFrom<unknown>(...ODD_VALUES, [null], [[]], { toString: 1 }, [{ toString: 1 }]),
    weight: 4,
  },
  fc.jsonValue({ maxDepth: 2 }),
);

export const mutation = fc.oneof(
  fc.record({ kind: fc.constant('insert' as const), place, token }),
  fc.record({ kind: fc.constantFrom('cut' as const, 'repeat' as const, 'end' as const), place, span }),
  fc.record({ kind: fc.constant('byte' as const), place, code: fc.nat(255) }),
  { arbitrary: fc.record({ kind: fc.constant('set' as const), place, value }), weight: 3 },
  fc.record({ kind: fc.constant('swap' as const), place, other: place }),
  fc.record({ kind: fc.constant('rename' as const), place, key: fc.constantFrom(...ODD_KEYS) }),
);
type Mutation = typeof mutation extends fc.Arbitrary<infer One> ? One : never;

/** A token, or the sample's own next characters, to be written thousands of times at one place. */
export const pump = fc.record({ place, unit: fc.oneof({ arbitrary: token, weight: 3 }, span) });
type Pump = typeof pump extends fc.Arbitrary<infer One> ? One : never;

function partsOf(text: string, { place, unit }: Pump): [before: string, piece: string, after: string] {
  const at = place % 5 === 0 ? 0 : place % (text.length + 1);
  return [
    text.slice(0, at),
    typeof unit === 'string' ? unit : text.slice(at, at + unit) || ' ',
    text.slice(at),
  ];
}

export function pumped(text: string, how: Pump, chars: number): string {
  const [before, piece, after] = partsOf(text, how);
  return before + piece.repeat(chars / piece.length) + after;
}

export function describePump(text: string, how: Pump): string {
  const [before, piece, after] = partsOf(text, how);
  return JSON.stringify({ before: before.slice(-50), piece, after: after.slice(0, 30) });
}

type Slot = [holder: Record<string, unknown>, key: string];

function slotsOf(data: unknown): Slot[] {
  if (typeof data !== 'object' || data === null) return [];
  return Object.entries(data).flatMap(([key, part]) => [[data, key] as Slot, ...slotsOf(part)]);
}

/** JSON, lines of it, and YAML. */
const FORMATS: [read: (text: string) => unknown, write: (data: any) => string][] = [
  [JSON.parse, JSON.stringify],
  [
    (text) => text.split('\n').map((line) => JSON.parse(line)),
    (lines: unknown[]) => lines.map((line) => JSON.stringify(line)).join('\n'),
  ],
  [(text) => parse(text, { logLevel: 'error' }), stringify],
];

function withValues(text: string, change: (pick: (place: number) => Slot) => void): string {
  for (const [read, write] of FORMATS) {
    try {
      const data = read(text);
      const slots = slotsOf(data);
      change((at) => slots[at % slots.length]!);
      return write(data);
    } catch {
      // It is not in this format, or has no values.
    }
  }
  return text;
}

export function mutated(text: string, change: Mutation): string {
  const at = change.place % (text.length + 1);
  const [before, after] = [text.slice(0, at), text.slice(at)];
  switch (change.kind) {
    case 'insert':
      return before + change.token + after;
    case 'cut':
      return before + after.slice(change.span);
    case 'repeat':
      return before + after.slice(0, change.span) + after;
    case 'end':
      return before;
    case 'byte':
      return before + String.fromCharCode(change.code) + after.slice(1);
    default:
      return withValues(text, (pick) => {
        const [holder, key] = pick(change.place);
        if (change.kind === 'set') holder[key] = change.value;
        else if (change.kind === 'swap') holder[key] = structuredClone(Reflect.get(...pick(change.other)));
        else {
          Object.defineProperty(holder, change.key, { value: holder[key], enumerable: true });
          delete holder[key];
        }
      });
  }
}
