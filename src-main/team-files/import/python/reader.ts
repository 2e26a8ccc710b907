// Works out what a project's Python would build, from its syntax tree. Nothing is run: a library's calls are only noted.
import type { SyntaxNode } from '@lezer/common';
import { fail } from '../../../domain/problem';
import { foldWord } from '../../shape';
import type { Tree } from '../../tree';
import { FUNCTIONS, methodOfDict, methodOfList, methodOfText } from './builtins';
import { Doubts } from './doubts';
import { evaluate } from './expressions';
import { findModule, parseModule } from './modules';
import type { Reading } from './reading';
import { follow, repeat } from './statements';
import { listedIn } from './syntax';
import {
  type Args,
  Class,
  Func,
  Instance,
  Made,
  NO_ARGS,
  Scope,
  type Site,
  Unknown,
  type Value,
  isPlain,
  lastName,
} from './values';

const MAX = { steps: 2_000_000, depth: 300 };
const CHARS_IN_A_STEP = 20;

/** What a library does that bears on the reading. Each gives nothing to leave the matter to the reader. */
export interface Library {
  call(made: Made): Value | undefined;
  attribute(instance: Instance, name: string): Value | undefined;
}

export class Reader implements Reading {
  readonly doubts = new Doubts();
  /** In the order in which they were made. */
  readonly made: Made[] = [];
  readonly syntaxFaults: Site[] = [];
  /** The names in braces that stand in texts for what only a run would tell. */
  readonly placeholders = new Set<string>();
  private readonly modules = new Map<string, Scope>();
  private readonly paths: Set<string>;
  private readonly calling: Func[] = [];
  private readonly called = new Set<SyntaxNode>();
  private readonly kept = new WeakMap<Instance, Map<string, Value>>();
  private steps = 0;
  private depth = 0;

  constructor(
    private readonly tree: Tree,
    private readonly library: Library,
  ) {
    this.paths = new Set(tree.paths);
  }

  open(path: string): Scope {
    const known = this.modules.get(path);
    if (known) return known;
    const { source, script, faultAt } = parseModule(this.tree, path);
    if (faultAt !== undefined) this.syntaxFaults.push({ source, at: faultAt });
    const scope = new Scope(source);
    this.modules.set(path, scope);
    scope.names.set('__name__', '__main__');
    follow(this, scope, script);
    return scope;
  }

  module({ source }: Scope, dotted: string): Value {
    const path = findModule(this.paths, source.path, dotted, this.tree.name);
    return path === undefined ? new Unknown(dotted) : this.open(path);
  }

  wasCalled({ node }: Func): boolean {
    return this.called.has(node);
  }

  step<T>(work: () => T): T {
    this.count(1);
    if (++this.depth > MAX.depth) fail('too_large', `The Python nests more than ${MAX.depth} levels deep.`);
    const result = work();
    this.depth--;
    return result;
  }

  counted<T>(items: T[]): T[] {
    this.count(items.length);
    return items;
  }

  joined(pieces: string[], between = ''): string {
    this.count(pieces.reduce((chars, { length }) => chars + length + between.length, 0) / CHARS_IN_A_STEP);
    return pieces.join(between);
  }

  show(value: Value, written = ''): string {
    if (isPlain(value)) return String(value);
    if (Array.isArray(value) && value.every(isPlain)) return `[${this.joined(value.map(String), ', ')}]`;
    const known = value instanceof Made ? (value.name ?? value.type) : value instanceof Unknown && value.name;
    const name = (written || known || '').match(/[\p{L}_][\p{L}\p{N}_]*/gu)?.at(-1) ?? 'value';
    this.placeholders.add(name);
    return `{${name}}`;
  }

  add(list: Value[], items: Value[], at = list.length): null {
    const later = this.counted(list.splice(at));
    for (const item of this.counted([...items, ...later])) list.push(item);
    this.doubts.wrote(list);
    return null;
  }

  repeat(scope: Scope, targets: SyntaxNode[], items: SyntaxNode | undefined, body: () => void): void {
    repeat(this, scope, targets, items, body);
  }

  attribute(owner: Value, name: string): Value {
    const found = this.memberOf(owner, name);
    if (found !== undefined) return found;
    if (owner instanceof Made) return new Unknown(`${owner.type}.${name}`, owner);
    return new Unknown(owner instanceof Unknown ? `${owner.name.slice(-200)}.${name}` : name);
  }

  /** A key may be in another letter case, as everywhere in an import. */
  item(owner: Value, key: string | number | boolean | null): Value | undefined {
    if (Array.isArray(owner)) return typeof key === 'number' ? owner.at(key) : undefined;
    const wanted = String(key);
    if (owner instanceof Unknown)
      return new Unknown(owner.name, owner.owner, this.counted([...owner.keys, wanted]));
    if (!(owner instanceof Map)) return new Unknown(wanted, undefined, [wanted]);
    const written = owner.has(wanted)
      ? wanted
      : this.counted([...owner.keys()]).find((one) => foldWord(one) === foldWord(wanted));
    return written === undefined ? new Unknown(wanted, undefined, [wanted]) : this.doubts.get(owner, written);
  }

  call(callee: Value, args: Args, site: Site): Value {
    if (typeof callee === 'function') return callee(args, site);
    if (callee instanceof Func) return this.invoke(callee, args);
    if (callee instanceof Class) return this.instantiate(callee, args, site);
    const unknown = callee instanceof Unknown ? callee : new Unknown('call');
    const self = this.calling.at(-1)?.self;
    if (unknown.name === 'super' && self instanceof Instance) return this.parentOf(self, site);
    const known = FUNCTIONS.get(lastName(unknown.name))?.(args);
    if (known !== undefined) return this.sized(known);
    const made = new Made(unknown, { given: args.given, named: new Map(args.named) }, site);
    if (self instanceof Instance) made.self = self;
    this.made.push(made);
    return this.library.call(made) ?? made;
  }

  private count(steps: number): void {
    if ((this.steps += steps) > MAX.steps)
      fail('too_large', `The Python takes more than ${MAX.steps.toLocaleString('en')} steps to read.`);
  }

  /** Counts a copy that one call has made. */
  private sized(value: Value): Value {
    if (typeof value === 'string') this.count(value.length / CHARS_IN_A_STEP);
    else this.count(value instanceof Map ? value.size : Array.isArray(value) ? value.length : 0);
    return value;
  }

  private memberOf(owner: Value, name: string): Value | undefined {
    if (owner instanceof Scope) return this.doubts.get(owner.names, name);
    if (owner instanceof Made) return this.doubts.get(owner.args.named, name);
    if (owner instanceof Instance || owner instanceof Class) return this.memberOfObject(owner, name);
    const method =
      (typeof owner === 'string' && methodOfText(owner, name, this)) ||
      (Array.isArray(owner) && methodOfList(owner, name, (items, at) => this.add(owner, items, at))) ||
      (owner instanceof Map && methodOfDict(owner, name));
    if (method) return (args, site) => this.sized(method(args, site));
    if (typeof owner !== 'string' && !Array.isArray(owner)) return undefined;
    // What another method does is not known, so the value stays as it is, and in doubt.
    return (_, site) => {
      this.doubts.touch(site);
      if (Array.isArray(owner)) this.doubts.wrote(owner);
      return owner;
    };
  }

  private memberOfObject(owner: Instance | Class, name: string): Value | undefined {
    const given = owner instanceof Instance ? this.library.attribute(owner, name) : undefined;
    if (given !== undefined) return given;
    if (owner instanceof Instance && owner.attributes.has(name))
      return this.doubts.get(owner.attributes, name);
    const type = owner instanceof Class ? owner : owner.type;
    const member = type.members.get(name);
    if (!(member instanceof Func) || member.decorators.includes('staticmethod')) return member;
    if (member.decorators.includes('classmethod')) return member.boundTo(type);
    if (owner instanceof Class) return member;
    const isProperty = member.decorators.some((one) => one.endsWith('property'));
    return isProperty ? this.invoke(member.boundTo(owner), NO_ARGS) : member.boundTo(owner);
  }

  private instantiate(type: Class, args: Args, site: Site): Instance {
    const instance = new Instance(type);
    const init = type.members.get('__init__');
    if (init instanceof Func) this.doubts.during(() => this.invoke(init.boundTo(instance), args));
    else {
      // As a dataclass or a library's model would.
      for (const entry of args.named) instance.attributes.set(...entry);
      this.call(this.attribute(this.parentOf(instance, site), '__init__'), args, site);
    }
    return instance;
  }

  /** What `super()` gives: the methods of the first base, of which a library's has only `__init__`. */
  private parentOf(instance: Instance, site: Site): Scope {
    const parent = new Scope(site.source);
    const [base] = instance.type.bases;
    for (const [name, member] of base instanceof Class ? this.counted([...base.members]) : [])
      parent.names.set(name, member instanceof Func ? member.boundTo(instance) : member);
    if (base instanceof Unknown)
      parent.names.set('__init__', (args) => {
        const made = this.call(base, args, site);
        if (made instanceof Made) instance.base = Object.assign(made, { name: instance.type.name });
        return null;
      });
    return parent;
  }

  /** A decorated method without arguments gives the same object each time, as CrewAI's do. */
  private invoke(func: Func, args: Args): Value {
    const { name, node, self, decorators } = func;
    const keeps =
      self instanceof Instance && decorators.length > 0 && args.given.length + args.named.size === 0;
    const results = (keeps && this.kept.get(self)) || new Map<string, Value>();
    if (keeps) this.kept.set(self, results);
    if (results.has(name)) return results.get(name) ?? null;
    if (this.calling.some((one) => one.node === node)) return new Unknown(name);
    this.called.add(node);
    this.calling.push(func);
    const exit = follow(this, this.scopeOfCall(func, args), node.getChild('Body') ?? undefined);
    this.calling.pop();
    this.doubts.touch(exit?.condition);
    const result = exit?.value ?? null;
    if (result instanceof Made && (keeps || !result.name)) result.name = name;
    results.set(name, result);
    return result;
  }

  /** A parameter that is neither given nor has a default is unknown. */
  private scopeOfCall({ node, scope: outer, self }: Func, args: Args): Scope {
    const scope = new Scope(outer.source, outer);
    const given = self === undefined ? [...args.given] : [self, ...args.given];
    const named = new Map(args.named);
    const list = node.getChild('ParamList');
    for (const run of list ? listedIn(list) : []) {
      const variable = run.find(({ name }) => name === 'VariableName');
      if (!variable) continue;
      const name = scope.textOf(variable);
      const fallback = (): Value =>
        run.at(-2)?.name === 'AssignOp' ? evaluate(this, outer, run.at(-1)) : new Unknown(name);
      const take = (): Value =>
        (named.has(name) ? named.get(name) : given.length > 0 ? given.shift() : fallback()) ?? null;
      scope.names.set(name, run[0]?.name === '*' ? given.splice(0) : run[0]?.name === '**' ? named : take());
      named.delete(name);
    }
    return scope;
  }
}
