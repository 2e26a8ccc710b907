// What the rules for expressions and statements ask of the reader.
import type { SyntaxNode } from '@lezer/common';
import type { Writer } from './builtins';
import type { Doubts } from './doubts';
import type { Args, Scope, Site, Value } from './values';

export interface Reading extends Writer {
  readonly doubts: Doubts;
  /** Counts the work against the limits. */
  step<T>(work: () => T): T;
  counted<T>(items: T[]): T[];
  add(list: Value[], items: Value[], at?: number): null;
  attribute(owner: Value, name: string): Value;
  item(owner: Value, key: string | number | boolean | null): Value | undefined;
  call(callee: Value, args: Args, site: Site): Value;
  /** Gives the targets each item in turn. Unknown items count as one. */
  repeat(scope: Scope, targets: SyntaxNode[], items: SyntaxNode | undefined, body: () => void): void;
  module(importer: Scope, dotted: string): Value;
}
