// The parts of a node of Python's syntax tree.
import type { SyntaxNode } from '@lezer/common';

const BRACKETS = /^[()[\]{}]$/;
const ESCAPES: Record<string, string> = {
  n: '\n',
  t: '\t',
  r: '\r',
  '\n': '',
  '\\': '\\',
  "'": "'",
  '"': '"',
};

/** Without comments and brackets. */
export function partsOf(node: SyntaxNode): SyntaxNode[] {
  const parts: SyntaxNode[] = [];
  for (let part = node.firstChild; part; part = part.nextSibling)
    if (part.name !== 'Comment' && !BRACKETS.test(part.name)) parts.push(part);
  return parts;
}

/** The runs of parts between those of a name. */
export function splitAt(parts: SyntaxNode[], name: string): SyntaxNode[][] {
  const runs: SyntaxNode[][] = [[]];
  for (const part of parts) {
    if (part.name === name) runs.push([]);
    else runs.at(-1)!.push(part);
  }
  return runs.filter((run) => run.length > 0);
}

export const listedIn = (node: SyntaxNode): SyntaxNode[][] => splitAt(partsOf(node), ',');

function unescaped(escape: string): string {
  const code = /^\\[xuU]([\da-f]+)$/i.exec(escape)?.[1];
  if (code && parseInt(code, 16) <= 0x10ffff) return String.fromCodePoint(parseInt(code, 16));
  return ESCAPES[escape.slice(1)] ?? escape;
}

/** A string literal's text. `fill` gives that of an expression in an f-string. */
export function stringOf(node: SyntaxNode, text: string, fill: (expression: SyntaxNode) => string): string {
  const [opening = '', quotes = ''] = /^\w*("""|'''|["'])/.exec(text.slice(node.from, node.from + 6)) ?? [];
  const plain = (from: number, to: number): string =>
    node.name === 'FormatString' ? text.slice(from, to).replace(/([{}])\1/g, '$1') : text.slice(from, to);
  let [result, at] = ['', node.from + opening.length];
  for (const part of partsOf(node)) {
    const [expression] = partsOf(part);
    result +=
      plain(at, part.from) + (expression ? fill(expression) : unescaped(text.slice(part.from, part.to)));
    at = part.to;
  }
  return result + plain(at, node.to - quotes.length);
}
