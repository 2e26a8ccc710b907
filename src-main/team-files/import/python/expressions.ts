// The value of a Python expression.
import type { SyntaxNode } from '@lezer/common';
import type { Reading } from './reading';
import { listedIn, partsOf, splitAt, stringOf } from './syntax';
import { type Args, type Dict, Made, Scope, Unknown, type Value, isPlain, itemsOf, truthOf } from './values';

type Rule = (reader: Reading, scope: Scope, parts: SyntaxNode[], node: SyntaxNode) => Value | undefined;

/** Expressions with commas between, some of which may be unpacked. */
function valuesOf(reader: Reading, scope: Scope, parts: SyntaxNode[]): Value[] {
  return splitAt(parts, ',').flatMap((run) => {
    const value = evaluate(reader, scope, run.at(-1));
    return reader.counted((run[0]?.name === '*' && itemsOf(value)) || [value]);
  });
}

export function argsOf(reader: Reading, scope: Scope, list: SyntaxNode | null | undefined): Args {
  const args: Args = { given: [], named: new Map() };
  for (const run of list ? listedIn(list) : []) {
    const [first, second] = run;
    if (second?.name === 'AssignOp') args.named.set(scope.textOf(first!), evaluate(reader, scope, run[2]));
    else if (first?.name === '**') merge(reader, args.named, evaluate(reader, scope, second));
    else if (second?.name === 'for') args.given.push(comprehension(reader, scope, run));
    else args.given = args.given.concat(valuesOf(reader, scope, run));
  }
  return args;
}

/** Keys that are not known stand under `**`. */
function merge(reader: Reading, dict: Dict, more: Value): void {
  if (more instanceof Map) for (const entry of reader.counted([...more])) dict.set(...entry);
  else dict.set('**', more);
}

function comprehension(reader: Reading, outer: Scope, parts: SyntaxNode[]): Value[] {
  const scope = new Scope(outer.source, outer);
  const [result, loop = []] = splitAt(parts, 'for');
  const [targets = [], rest = []] = splitAt(loop, 'in');
  const [[items] = [], [test] = []] = splitAt(rest, 'if');
  const found: Value[] = [];
  reader.repeat(scope, targets, items, () => {
    const values = (): void => {
      const [key = null, value] = splitAt(result ?? [], ':').map(([one]) => evaluate(reader, scope, one));
      reader.add(found, [value === undefined ? key : [key, value]]);
    };
    const holds = test ? truthOf(evaluate(reader, scope, test)) : true;
    if (holds) values();
    else if (holds === undefined) reader.doubts.under(scope.siteOf(test!), values);
  });
  reader.doubts.read(found);
  return found;
}

export function sum(reader: Reading, left: Value, right: Value, names = ['', '']): Value | undefined {
  if (typeof left === 'string' || typeof right === 'string')
    return reader.joined([reader.show(left, names[0]), reader.show(right, names[1])]);
  if (typeof left === 'number' && typeof right === 'number') return left + right;
  if (!Array.isArray(left) && !Array.isArray(right)) return undefined;
  return reader.counted([left, right].flat());
}

const binary: Rule = (reader, scope, parts, node) => {
  const [first, last] = [parts[0]!, parts.at(-1)!];
  const operator = parts
    .slice(1, -1)
    .map((part) => scope.textOf(part))
    .join(' ');
  const left = evaluate(reader, scope, first);
  if (operator === 'or' || operator === 'and') {
    const holds = truthOf(left);
    if (holds === (operator === 'or')) return left;
    const right = evaluate(reader, scope, last);
    // `given or default`, where nothing says that one is given.
    return holds !== undefined || operator === 'or' || truthOf(right) === false ? right : undefined;
  }
  const right = evaluate(reader, scope, last);
  const equal = ['==', 'is'].includes(operator);
  if (equal || ['!=', 'is not'].includes(operator)) {
    const isKnown = [left, right].every((side) => truthOf(side) !== undefined);
    return isKnown ? (left === right) === equal : undefined;
  }
  if (operator === '%' && typeof left === 'string') {
    const values = [right].flat();
    return reader.joined(
      left.split(/(%[sd])/).map((piece, at) => (at % 2 ? reader.show(values[at >> 1] ?? piece) : piece)),
    );
  }
  const added =
    operator === '+'
      ? sum(
          reader,
          left,
          right,
          [first, last].map((one) => scope.textOf(one)),
        )
      : undefined;
  return (
    added ?? new Made(new Unknown(operator), { given: [left, right], named: new Map() }, scope.siteOf(node))
  );
};

const text: Rule = (reader, scope, _, node) => {
  const fill = (part: SyntaxNode): string =>
    reader.joined([reader.show(evaluate(reader, scope, part), scope.textOf(part))]);
  return stringOf(node, scope.source.text, fill);
};

function sliced(reader: Reading, scope: Scope, owner: Value, parts: SyntaxNode[]): Value | undefined {
  const bounds: Value[] = [null];
  for (const part of parts) {
    if (part.name === ':') bounds.push(null);
    else bounds[bounds.length - 1] = evaluate(reader, scope, part);
  }
  const isKnown = bounds.length === 2 && bounds.every((one) => one === null || typeof one === 'number');
  const [from, to] = bounds.map((one) => (typeof one === 'number' ? one : undefined));
  return isKnown && Array.isArray(owner) ? reader.counted(owner.slice(from, to)) : undefined;
}

const last: Rule = (reader, scope, parts) => evaluate(reader, scope, parts.at(-1));

const RULES: Record<string, Rule> = {
  String: text,
  FormatString: text,
  ContinuedString: (reader, scope, parts) =>
    reader.joined(parts.map((part) => reader.show(evaluate(reader, scope, part)))),
  Number(_, scope, __, node) {
    const value = Number(scope.textOf(node).replaceAll('_', ''));
    return Number.isFinite(value) ? value : undefined;
  },
  Boolean: (_, scope, __, node) => scope.textOf(node) === 'True',
  None: () => null,
  VariableName(reader, scope, _, node) {
    const name = scope.textOf(node);
    return reader.doubts.get(scope.holderOf(name), name);
  },
  ParenthesizedExpression: last,
  AwaitExpression: last,
  ArrayExpression: valuesOf,
  TupleExpression: valuesOf,
  SetExpression: valuesOf,
  ArrayComprehensionExpression: comprehension,
  ComprehensionExpression: comprehension,
  DictionaryComprehensionExpression: (reader, scope, parts) =>
    new Map(
      comprehension(reader, scope, parts).map((pair) => [
        reader.show(itemsOf(pair)?.[0] ?? ''),
        itemsOf(pair)?.[1] ?? null,
      ]),
    ),
  DictionaryExpression(reader, scope, parts) {
    const dict: Dict = new Map();
    for (const run of splitAt(parts, ',')) {
      const value = evaluate(reader, scope, run.at(-1));
      if (run[0]?.name === '**') merge(reader, dict, value);
      else dict.set(reader.show(evaluate(reader, scope, run[0])), value);
    }
    return dict;
  },
  BinaryExpression: binary,
  UnaryExpression(reader, scope, [operator, operand]) {
    const value = evaluate(reader, scope, operand);
    if (operator?.name === 'not') return truthOf(value) === undefined ? undefined : !truthOf(value);
    return typeof value === 'number' && scope.textOf(operator!) === '-' ? -value : undefined;
  },
  ConditionalExpression(reader, scope, [chosen, , test, , otherwise], node) {
    const holds = truthOf(evaluate(reader, scope, test));
    if (holds === undefined) reader.doubts.touch(scope.siteOf(node));
    return evaluate(reader, scope, holds === false ? otherwise : chosen);
  },
  MemberExpression(reader, scope, parts) {
    const [owner, member] = [evaluate(reader, scope, parts[0]), parts.at(-1)!];
    if (member.name === 'PropertyName') return reader.attribute(owner, scope.textOf(member));
    const [index] = partsOf(member);
    if (index?.name === 'Slice') return sliced(reader, scope, owner, partsOf(index));
    const key = evaluate(reader, scope, index);
    return isPlain(key) ? reader.item(owner, key) : undefined;
  },
  CallExpression(reader, scope, [callee, list], node) {
    const called = evaluate(reader, scope, callee);
    const [args, doubt] = reader.doubts.during(() => argsOf(reader, scope, list));
    const result = reader.call(called, args, scope.siteOf(node));
    if (result instanceof Made) result.condition ??= doubt;
    else reader.doubts.touch(doubt);
    return result;
  },
};

export function evaluate(reader: Reading, scope: Scope, node: SyntaxNode | undefined): Value {
  if (!node) return null;
  const value = reader.step(() => RULES[node.name]?.(reader, scope, partsOf(node), node));
  return value === undefined ? new Unknown(scope.textOf(node).slice(0, 100)) : value;
}

/** One expression, or a tuple that has no brackets. */
export function evaluateAll(reader: Reading, scope: Scope, parts: SyntaxNode[]): Value {
  return parts.length > 1 ? valuesOf(reader, scope, parts) : evaluate(reader, scope, parts[0]);
}
