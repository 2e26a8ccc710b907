// What a Python statement does to the names around it.
import type { SyntaxNode } from '@lezer/common';
import { argsOf, evaluate, evaluateAll, sum } from './expressions';
import type { Reading } from './reading';
import { partsOf, splitAt } from './syntax';
import {
  Class,
  type Dict,
  Func,
  Instance,
  Made,
  Scope,
  type Site,
  Unknown,
  type Value,
  isPlain,
  itemsOf,
  lastName,
  truthOf,
} from './values';

/** How a body ended early. One that only may have, under a condition, goes on. */
export interface Exit {
  kind: 'return' | 'break' | 'continue';
  value: Value;
  condition?: Site;
}

type Rule = (reader: Reading, scope: Scope, parts: SyntaxNode[], node: SyntaxNode) => Exit | void;

function holderOf(owner: Value): Dict | undefined {
  if (owner instanceof Instance) return owner.attributes;
  if (owner instanceof Made) return owner.args.named;
  return owner instanceof Map ? owner : undefined;
}

function assign(reader: Reading, scope: Scope, targets: SyntaxNode[], value: Value): void {
  const [target] = targets;
  if (!target) return;
  const parts = partsOf(target);
  if (targets.length > 1 || /^(Tuple|Array)Expression$/.test(target.name)) {
    for (const [at, run] of splitAt(targets.length > 1 ? targets : parts, ',').entries())
      assign(reader, scope, run.slice(-1), itemsOf(value)?.[at] ?? new Unknown(scope.textOf(run.at(-1)!)));
    return;
  }
  const member = parts.at(-1);
  const key =
    member?.name === 'Subscript'
      ? evaluate(reader, scope, partsOf(member)[0])
      : scope.textOf(member ?? target);
  const holder = member ? holderOf(evaluate(reader, scope, parts[0])) : scope.names;
  if (!holder || !isPlain(key)) return;
  holder.set(String(key), value);
  reader.doubts.wrote(holder, String(key));
}

export function repeat(
  reader: Reading,
  scope: Scope,
  targets: SyntaxNode[],
  list: SyntaxNode | undefined,
  body: () => void,
): void {
  const items = itemsOf(evaluate(reader, scope, list));
  const once = (item: Value): void => {
    assign(reader, scope, targets, item);
    body();
  };
  if (items) reader.counted([...items]).forEach(once);
  else if (list)
    reader.doubts.under(scope.siteOf(list), () => once(new Unknown(scope.textOf(targets[0] ?? list))));
}

function undecided(
  reader: Reading,
  scope: Scope,
  test: SyntaxNode,
  body: SyntaxNode | undefined,
): Exit | undefined {
  const condition = scope.siteOf(test);
  const exit = reader.doubts.under(condition, () => follow(reader, scope, body));
  return exit && { ...exit, condition };
}

/** Where it is open which branch is taken, all are followed, and the first has the last word. */
function branches(
  reader: Reading,
  scope: Scope,
  [keyword, test, body, ...rest]: SyntaxNode[],
  open?: SyntaxNode,
): Exit | undefined {
  const taken = (chosen?: SyntaxNode): Exit | undefined =>
    open ? undecided(reader, scope, open, chosen) : follow(reader, scope, chosen);
  if (!test || keyword?.name === 'else') return taken(test);
  const holds = truthOf(evaluate(reader, scope, test));
  if (holds) return taken(body);
  const other = reader.step(() => branches(reader, scope, rest, holds === false ? open : test));
  return holds === false ? other : (undecided(reader, scope, test, body) ?? other);
}

const decoratorsOf = (scope: Scope, node: SyntaxNode): string[] =>
  (node.parent?.getChildren('Decorator') ?? []).map((one) =>
    lastName(/[\w.]+/.exec(scope.textOf(one))?.[0] ?? ''),
  );

const importing: Rule = (reader, scope, parts) => {
  const spelled = (run: SyntaxNode[] = []): string => run.map((part) => scope.textOf(part)).join('');
  const at = parts.findIndex(({ name }) => name === 'import');
  const from = spelled(parts.slice(1, at));
  const module = at > 0 ? reader.module(scope, from) : undefined;
  for (const run of splitAt(parts.slice(at + 1), ',')) {
    const [name = '', alias] = splitAt(run, 'as').map(spelled);
    if (name === '*') {
      if (module instanceof Scope)
        for (const entry of reader.counted([...module.names])) scope.names.set(...entry);
    } else if (module === undefined) scope.names.set(alias ?? name, reader.module(scope, name));
    else {
      const inner = reader.module(scope, from.endsWith('.') ? from + name : `${from}.${name}`);
      const member = reader.attribute(module, name);
      scope.names.set(alias ?? name, member instanceof Unknown && inner instanceof Scope ? inner : member);
    }
  }
};

const inOrder: Rule = (reader, scope, parts) => {
  let possible: Exit | undefined;
  for (const part of parts) {
    const exit = follow(reader, scope, part);
    if (exit?.condition) possible ??= exit;
    else if (exit) {
      reader.doubts.touch(possible?.condition);
      return exit;
    }
  }
  return possible;
};

const RULES: Record<string, Rule> = {
  Script: inOrder,
  Body: inOrder,
  StatementGroup: inOrder,
  DecoratedStatement: inOrder,
  ImportStatement: importing,
  ExpressionStatement: (reader, scope, parts) =>
    void reader.doubts.during(() => evaluateAll(reader, scope, parts)),
  AssignStatement(reader, scope, parts) {
    const sides = splitAt(
      parts.filter(({ name }) => name !== 'TypeDef'),
      'AssignOp',
    );
    if (sides.length < 2) return;
    reader.doubts.during(() => {
      const value = evaluateAll(reader, scope, sides.pop()!);
      for (const targets of sides) assign(reader, scope, targets, value);
      if (value instanceof Made) value.name = lastName(scope.textOf(sides[0]![0]!));
    });
  },
  UpdateStatement(reader, scope, [target, operator, ...rest]) {
    if (!target || !operator) return;
    reader.doubts.during(() => {
      const [before, more] = [evaluate(reader, scope, target), evaluateAll(reader, scope, rest)];
      const value = scope.textOf(operator) === '+=' ? sum(reader, before, more) : undefined;
      assign(reader, scope, [target], value ?? new Unknown(scope.textOf(target)));
    });
  },
  ReturnStatement: (reader, scope, parts) => ({
    kind: 'return',
    value: evaluateAll(reader, scope, parts.slice(1)),
  }),
  BreakStatement: () => ({ kind: 'break', value: null }),
  ContinueStatement: () => ({ kind: 'continue', value: null }),
  IfStatement: (reader, scope, parts) => branches(reader, scope, parts),
  WhileStatement(reader, scope, [, test, body]) {
    const exit = test && undecided(reader, scope, test, body);
    return exit?.kind === 'return' ? exit : undefined;
  },
  MatchStatement: (reader, scope, parts, node) =>
    (parts.at(-1)?.getChildren('MatchClause') ?? []).reduceRight<Exit | undefined>(
      (later, clause) => undecided(reader, scope, node, clause.getChild('Body') ?? undefined) ?? later,
      undefined,
    ),
  ForStatement(reader, scope, parts, node) {
    const [targets = [], [items] = []] = splitAt(
      parts.slice(parts.findIndex(({ name }) => name === 'for') + 1),
      'in',
    );
    let ended: Exit | undefined;
    repeat(reader, scope, targets, items, () => {
      const exit = ended ?? follow(reader, scope, node.getChild('Body') ?? undefined);
      if (exit && !exit.condition && exit.kind !== 'continue') ended = exit;
    });
    return ended?.kind === 'return' ? ended : undefined;
  },
  // Nothing fails here, so no handler is followed.
  TryStatement: (reader, scope, parts, node) =>
    inOrder(
      reader,
      scope,
      parts.filter((_, at) => /^(try|else|finally)$/.test(parts[at - 1]?.name ?? '')),
      node,
    ),
  WithStatement(reader, scope, parts) {
    for (const run of splitAt(parts.slice(parts.findIndex(({ name }) => name === 'with') + 1, -1), ','))
      assign(reader, scope, run.slice(2), evaluate(reader, scope, run[0]));
    return follow(reader, scope, parts.at(-1));
  },
  FunctionDefinition(_, scope, __, node) {
    const name = scope.textOf(node.getChild('VariableName') ?? node);
    // A method does not see the names in its class's body.
    const isMethod =
      node.matchContext(['ClassDefinition', 'Body']) ||
      node.matchContext(['ClassDefinition', 'Body', 'DecoratedStatement']);
    scope.names.set(
      name,
      new Func(name, node, (isMethod && scope.parent) || scope, decoratorsOf(scope, node)),
    );
  },
  ClassDefinition(reader, scope, parts, node) {
    const name = scope.textOf(parts[1] ?? node);
    const type = new Class(
      name,
      scope.source,
      argsOf(reader, scope, node.getChild('ArgList')).given,
      decoratorsOf(scope, node),
    );
    const body = new Scope(scope.source, scope);
    follow(reader, body, parts.at(-1));
    const inherited = type.bases
      .toReversed()
      .flatMap((base) => (base instanceof Class ? [...base.members] : []));
    for (const entry of reader.counted([...inherited, ...body.names])) type.members.set(...entry);
    scope.names.set(name, type);
  },
};

export function follow(reader: Reading, scope: Scope, node: SyntaxNode | undefined): Exit | undefined {
  return (node && reader.step(() => RULES[node.name]?.(reader, scope, partsOf(node), node))) || undefined;
}
