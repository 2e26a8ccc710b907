import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { type Node, type ToStringOptions, isAlias, isCollection, isMap, isScalar, isSeq, visit } from 'yaml';
import { ProblemError } from '../../domain/problem';
import type { Team } from '../../protocol/team/team';
import { parseTeam } from '../parse';
import { type Source, readSource } from '../source';
import { type TeamFormat, YAML_STYLE, formatTeam } from './format';
import { patchNode } from './patch';
import type { SavedText } from './saved-texts';

/** How far the file indents, as its list of agents shows. */
function indentationOf({ document, text }: Source): ToStringOptions {
  const values = isMap(document.contents) ? document.contents.items.map(({ value }) => value) : [];
  const columnOf = (isKind: (node: unknown) => boolean): number | undefined => {
    const node = values.find((value) => isKind(value) && isCollection(value) && !value.flow);
    return node ? node.range[0] - text.lastIndexOf('\n', node.range[0]) - 1 : undefined;
  };
  const listColumn = columnOf(isSeq);
  return { indent: columnOf(isMap) || listColumn || 2, indentSeq: listColumn !== 0 };
}

/** The parser gives a comment that follows `key:` to the block below it, and would print it there. */
function keepCommentsOnKeys({ document, text }: Source): void {
  visit(document, {
    Pair(_, { key, value }) {
      if (!isScalar(key) || !key.range || !isCollection(value) || !value.commentBefore) return;
      if (!/^:[ \t]+#/.test(text.slice(key.range[1], text.indexOf('\n', key.range[1])))) return;
      const [first, ...rest] = value.commentBefore.split('\n');
      key.comment = first;
      value.commentBefore = rest.join('\n') || undefined;
    },
  });
}

/** Prints the tree, with the file's own spacing and line breaks wherever nothing else changed. */
function printAsWritten(source: Source, style: ToStringOptions): string {
  const marker = `m${randomUUID()}-`;
  const wrapped: string[] = [];
  visit(source.document, {
    Scalar(_, scalar) {
      const written = scalar.range && source.text.slice(scalar.range[0], scalar.range[1]).replace(/\n$/, '');
      if (!written?.includes('\n')) return;
      if (scalar.type?.startsWith('BLOCK')) scalar.comment = undefined;
      Object.assign(scalar, { type: 'PLAIN', value: marker + (wrapped.push(written) - 1) });
    },
  });
  const squeeze = (line: string): string => line.replace(/(?<=\S)[ \t]+/g, '');
  const spellings = new Map(
    source.text
      .split('\n')
      .toReversed()
      .map((line) => [squeeze(line), line]),
  );
  return source.document
    .toString(style)
    .split('\n')
    .map((line) => spellings.get(squeeze(line)) ?? line)
    .join('\n')
    .replace(new RegExp(`${marker}(\\d+)`, 'g'), (_, index: string) => wrapped[Number(index)] ?? '');
}

/** Puts a copy of its target in the place of each alias, so that an edit to one place stays there. */
function writeOutAliases(source: Source): void {
  const anchors = new Map<string, Node>();
  visit(source.document, {
    Node(_, node) {
      if (isAlias(node)) return anchors.get(node.source)?.clone() as Node;
      if (node.anchor) anchors.set(node.anchor, node);
      node.anchor = undefined;
      return undefined;
    },
  });
}

/** Puts the other's text after the source's own, so that nodes from there are printed as they were written too. */
function append(source: Source, other: Source): void {
  const shift = source.text.length + 1;
  visit(other.document, {
    Scalar(_, scalar) {
      if (scalar.range)
        scalar.range = [scalar.range[0] + shift, scalar.range[1] + shift, scalar.range[2] + shift];
    },
  });
  source.text += `\n${other.text}`;
}

function readsAs(text: string, team: Team): boolean {
  try {
    return isDeepStrictEqual(parseTeam(text, '').team, team);
  } catch (error) {
    if (error instanceof ProblemError) return false;
    throw error;
  }
}

/** Ways to write the change, from the one that keeps most of the file to the one that keeps least. */
function* drafts(
  text: string,
  before: Team,
  after: Team,
  format: TeamFormat,
  earlier?: SavedText,
): Iterable<string> {
  const patched = (prepare?: (source: Source) => void): { source: Source; style: ToStringOptions } => {
    const source = readSource(text, '');
    const style = { ...YAML_STYLE, ...indentationOf(source), verifyAliasOrder: false };
    keepCommentsOnKeys(source);
    prepare?.(source);
    const old = earlier && readSource(earlier.text, '');
    if (old) {
      keepCommentsOnKeys(old);
      prepare?.(old);
      append(source, old);
    }
    patchNode(
      source.document.contents,
      before,
      after,
      undefined,
      old && { node: old.document.contents, value: earlier.team },
    );
    return { source, style };
  };
  if (format === 'json') {
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? 2;
    yield `${JSON.stringify(patched(writeOutAliases).source.document.toJS(), null, indent)}\n`;
    return;
  }
  for (const prepare of [undefined, writeOutAliases]) {
    const exact = patched(prepare);
    yield printAsWritten(exact.source, exact.style);
    const plain = patched(prepare);
    yield plain.source.document.toString(plain.style);
  }
}

/**
 * The text of a file that held `before`, changed to hold `after`, with its comments, key order and layout.
 * A draft is used only if it reads back as `after`. What comes back from an `earlier` text is written as it was there.
 */
export function rewriteTeam(
  text: string,
  before: Team,
  after: Team,
  format: TeamFormat,
  earlier?: SavedText,
): string {
  const withLineEnds = (draft: string): string =>
    text.includes('\r\n') ? draft.replaceAll('\n', '\r\n') : draft;
  for (const draft of drafts(text, before, after, format, earlier)) {
    if (readsAs(draft, after)) return withLineEnds(draft);
  }
  return earlier ? rewriteTeam(text, before, after, format) : withLineEnds(formatTeam(after, format));
}
