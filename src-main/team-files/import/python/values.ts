// What a Python expression stands for, as far as its source says.
import type { SyntaxNode } from '@lezer/common';

export type Dict = Map<string, Value>;
export type Builtin = (args: Args, site: Site) => Value;
export type Value =
  | string
  | number
  | boolean
  | null
  | Value[]
  | Dict
  | Builtin
  | Scope
  | Func
  | Class
  | Instance
  | Made
  | Unknown;

export interface Args {
  given: Value[];
  named: Dict;
}

export const NO_ARGS: Args = { given: [], named: new Map() };

export interface Source {
  path: string;
  text: string;
}

/** Where in a file something is written. */
export interface Site {
  source: Source;
  at: number;
}

/** The names of a module, a class's body or a call. */
export class Scope {
  readonly names: Dict = new Map();

  constructor(
    readonly source: Source,
    readonly parent?: Scope,
  ) {}

  /** The nearest names among which this one is. */
  holderOf(name: string): Dict | undefined {
    return this.names.has(name) ? this.names : this.parent?.holderOf(name);
  }

  siteOf({ from }: SyntaxNode): Site {
    return { source: this.source, at: from };
  }

  textOf({ from, to }: SyntaxNode): string {
    return this.source.text.slice(from, to);
  }
}

export class Func {
  constructor(
    readonly name: string,
    readonly node: SyntaxNode,
    readonly scope: Scope,
    readonly decorators: string[],
    /** The object that it is a method of. */
    readonly self?: Value,
  ) {}

  boundTo(self: Value): Func {
    return new Func(this.name, this.node, this.scope, this.decorators, self);
  }
}

export class Class {
  /** Its own members and those that it inherits, the inherited first. */
  readonly members: Dict = new Map();

  constructor(
    readonly name: string,
    readonly source: Source,
    readonly bases: Value[],
    readonly decorators: string[],
  ) {}
}

export class Instance {
  readonly attributes: Dict = new Map();
  /** What the library's class that it extends was given. */
  base?: Made;

  constructor(readonly type: Class) {}
}

/** Something that a library, the environment or a caller gives. */
export class Unknown {
  constructor(
    /** As it is written, with dots. */
    readonly name: string,
    /** What it is an attribute of, if that was made here. */
    readonly owner?: Made,
    /** The keys that were looked up in it, in order. */
    readonly keys: string[] = [],
  ) {}
}

/** The result of calling something unknown, known by what it was given. */
export class Made {
  /** The variable or method that it goes by. */
  name?: string;
  /** The object in whose method it was made. */
  self?: Instance;
  /** The undecided condition or loop on which its arguments depend. */
  condition?: Site;

  constructor(
    readonly callee: Unknown,
    readonly args: Args,
    readonly site: Site,
  ) {}

  get type(): string {
    return lastName(this.callee.name);
  }
}

export const lastName = (dotted: string): string => dotted.slice(dotted.lastIndexOf('.') + 1);

export function madeOf(value: Value | undefined): Made | undefined {
  if (value instanceof Instance) return value.base;
  return value instanceof Made ? value : undefined;
}

export const isPlain = (value: unknown): value is string | number | boolean | null =>
  value === null || ['string', 'number', 'boolean'].includes(typeof value);

/** Undefined where the source does not say. */
export function truthOf(value: Value): boolean | undefined {
  if (value instanceof Unknown || value instanceof Made) return undefined;
  if (Array.isArray(value)) return value.length > 0;
  return value instanceof Map ? value.size > 0 : Boolean(value);
}

export function itemsOf(value: Value | undefined): Value[] | undefined {
  if (value instanceof Map) return [...value.keys()];
  return Array.isArray(value) ? value : undefined;
}

export function describeSite({ source, at }: Site): string {
  return `${source.path}, line ${source.text.slice(0, at).split('\n').length}`;
}
