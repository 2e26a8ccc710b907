import { type Alias, type ParsedNode, type YAMLMap, isAlias, isMap, isScalar, isSeq, visit } from 'yaml';
import { isRecord } from '../domain/record';
import { MAX } from '../protocol/limits';
import type { TeamIssue } from '../protocol/team/team';
import { type Shape, asExpected, nearKey, propertiesOf, spelledAs, teamShape } from './shape';
import { type Source, TOO_DEEP, refuse } from './source';

type Path = TeamIssue['path'];

/** What a file may grow to once its aliases are written out, in characters of text. */
const MAX_EXPANDED = 4 * MAX.teamFileBytes;
const MAX_ALIASED_VALUES = 200_000;
const MAX_KEY_CHARS = 256;

export function isEmpty(node: unknown): boolean {
  return node === null || (isScalar(node) && node.value === null);
}

export function isMergeKey(key: unknown): boolean {
  return isScalar(key) && key.source === '<<' && key.type === 'PLAIN';
}

/** The node that each alias stands for, found in one pass. */
function aliasTargets({ document }: Source): Map<Alias, ParsedNode | undefined> {
  const anchors = new Map<string, ParsedNode>();
  const targets = new Map<Alias, ParsedNode | undefined>();
  visit(document, {
    Node(_, node) {
      if (isAlias(node)) targets.set(node, anchors.get(node.source));
      else if (node.anchor) anchors.set(node.anchor, node as ParsedNode);
    },
  });
  return targets;
}

/** Turns the syntax tree into plain data, spelled as the team schema spells it, and remembers each line. */
export class ValueReader {
  readonly warnings: TeamIssue[] = [];
  private readonly lines = new Map<string, number>();
  private readonly misspellings = new Map<string, Path>();
  private readonly targets: Map<Alias, ParsedNode | undefined>;
  private readonly openAliases: ParsedNode[] = [];
  private expanded = 0;
  private aliasedValues = 0;

  constructor(private readonly source: Source) {
    this.targets = aliasTargets(source);
  }

  read(shape = teamShape()): unknown {
    return this.readNode(this.source.document.contents, shape, []);
  }

  /** The line of this place, or of the nearest one above it that the file has and the schema knows. */
  lineOf(path: readonly PropertyKey[]): number {
    return this.lines.get(path.join('\0')) ?? (path.length > 0 ? this.lineOf(path.slice(0, -1)) : 1);
  }

  readonly refuseAt = (path: PropertyKey[], cause: string): never =>
    refuse(this.source.fileName, this.lineOf(path), cause);

  /** Where an unknown key stands that is near to the last key of this path. */
  misspellingOf(path: readonly PropertyKey[]): Path | undefined {
    return this.misspellings.get(path.join('\0'));
  }

  private refuse(node: ParsedNode, cause: string): never {
    return refuse(this.source.fileName, this.source.lineAt(node.range[0]), cause);
  }

  private place(path: Path, node: ParsedNode): void {
    if (this.openAliases.length === 0) this.lines.set(path.join('\0'), this.source.lineAt(node.range[0]));
  }

  private count(node: ParsedNode): void {
    const [alias] = this.openAliases;
    if (!alias) return;
    this.aliasedValues += 1;
    if (isScalar(node)) this.expanded += node.source.length;
    if (this.aliasedValues > MAX_ALIASED_VALUES || this.expanded > MAX_EXPANDED) {
      this.refuse(alias, 'Runaway aliases: written out, they would be far larger than any team.');
    }
  }

  private readNode(node: ParsedNode | null, shape: Shape | undefined, path: Path): unknown {
    if (node === null) return null;
    if (path.length + this.openAliases.length > MAX.jsonDepth) this.refuse(node, TOO_DEEP);
    this.count(node);
    if (isAlias(node)) return this.readAlias(node, shape, path);
    if (isMap(node)) return this.readMap(node, shape, path);
    if (!isSeq(node)) return node.value === null ? null : asExpected(node.value, node.source, shape);
    const items = shape?.items ? node.items.filter((item) => !isEmpty(item)) : node.items;
    return items.map((item, index) => {
      if (shape) this.place([...path, index], item);
      return this.readNode(item, shape?.items, [...path, index]);
    });
  }

  private readAlias(alias: Alias.Parsed, shape: Shape | undefined, path: Path): unknown {
    const target = this.targets.get(alias);
    if (!target) this.refuse(alias, `The alias *${alias.source} has no anchor above it.`);
    if (this.openAliases.includes(alias)) {
      this.refuse(alias, `Runaway aliases: *${alias.source} contains itself.`);
    }
    this.openAliases.push(alias);
    const value = this.readNode(target, shape, path);
    this.openAliases.pop();
    return value;
  }

  private readMap(map: YAMLMap.Parsed, shape: Shape | undefined, path: Path): object {
    const properties = propertiesOf(shape);
    const known = Object.keys(properties ?? {});
    const others = !properties && typeof shape?.additionalProperties === 'object';
    const entries = new Map<string, unknown>();
    const seen = new Set<string>();
    for (const { key: keyNode, value: node } of map.items) {
      if (!isScalar(keyNode))
        this.refuse(keyNode, 'A key must be text. Put text that starts with { or [ in quotes.');
      if (isMergeKey(keyNode)) {
        for (const [key, value] of this.readMerged(node, shape, path))
          if (!seen.has(key)) entries.set(key, value);
        continue;
      }
      if (keyNode.source.length > MAX_KEY_CHARS) {
        this.refuse(keyNode, `A key may have at most ${MAX_KEY_CHARS} characters.`);
      }
      this.count(keyNode);
      const key = spelledAs(keyNode.source, known) ?? keyNode.source;
      if (seen.has(key)) this.refuse(keyNode, `The key "${key}" is given twice.`);
      seen.add(key);
      if (shape) this.place([...path, key], keyNode);
      const isKnown = known.includes(key);
      if (properties && !isKnown) this.warnOfUnknown(key, known, path);
      const expected = isKnown
        ? properties?.[key]
        : others
          ? (shape.additionalProperties as Shape)
          : undefined;
      const value = this.readNode(node, expected, [...path, key]);
      if (value === null && expected && !expected.anyOf?.some(({ type }) => type === 'null'))
        entries.delete(key);
      else entries.set(key, value);
    }
    return Object.fromEntries(entries);
  }

  /** The entries that `<<` brings in. Those of the first map come last, so that they win. */
  private readMerged(node: ParsedNode | null, shape: Shape | undefined, path: Path): [string, unknown][] {
    if (node === null) return [];
    return (isSeq(node) ? node.items.toReversed() : [node]).flatMap((item) => {
      const value = this.readNode(item, shape, path);
      if (isRecord(value)) return Object.entries(value);
      return this.refuse(item, '"<<" needs a set of keys to merge.');
    });
  }

  private warnOfUnknown(key: string, known: string[], path: Path): void {
    if (key.startsWith('x-') || key === '$schema') return;
    const near = nearKey(key, known);
    if (near) this.misspellings.set([...path, near].join('\0'), [...path, key]);
    const message = `Unknown key "${key}" has no effect.${near ? ` Did you mean "${near}"?` : ''}`;
    this.warnings.push({ severity: 'warning', message, path: [...path, key], code: 'unknown_key' });
  }
}
