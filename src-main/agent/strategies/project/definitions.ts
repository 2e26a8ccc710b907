// Finds functions and constants in source text by its layout, so that one way serves most languages.
import { indentOf } from '../../../domain/files/indent';

const MODIFIERS = String.raw`(?:(?:export|default|async|pub|pub\(crate\)|public|private|protected|static|final)\s+)*`;
const KEYWORDS = /^\s*(?:if|else|for|while|switch|match|catch|return|await|with|do|new|throw)\b/;
const CLOSER = /^\s*(?:[)\]}]|end\b)/;
/** Of languages and of test libraries. A project that defines one of these has no fault there. */
const COMMON = new Set(
  `a assert expect describe test it self this def function return const let var import from require class new if else elif
   for while in not and or the is of to with that true false True False None null len str int range print main`.split(
    /\s+/,
  ),
);

export interface Definition {
  name: string;
  /** Whole lines, as they are indented in the file. */
  text: string;
  /** The first line's place among those that were searched. */
  at: number;
}

/** The lines that begin a definition of such a name. It means the same to ripgrep and to JavaScript. */
export function definitionPattern(name: string): string {
  return [
    String.raw`^\s*${MODIFIERS}(?:def|function\*?|func|fun|fn|class)\s+(?:\([^)]*\)\s*)?(${name})\b`,
    String.raw`^${MODIFIERS}(?:const |let |var |(?:module\.)?exports\.)?(${name})\s*(?::[^=]+)?=[^=]`,
    String.raw`^\s*(?:[\w<>\[\],*&]+\s+){0,5}(${name})\s*\([^;'"]*\)[^;(=]*\{\s*$`,
  ].join('|');
}

const ANY_DEFINITION = new RegExp(definitionPattern(String.raw`[A-Za-z_]\w*`));

function nameDefinedBy(line: string): string | undefined {
  if (line.length > 300 || KEYWORDS.test(line) || /\brequire\(/.test(line)) return undefined;
  return ANY_DEFINITION.exec(line)?.slice(1).find(Boolean);
}

/** The line at `at`, with all that is indented below it, and the bracket that closes that. */
export function blockAt(lines: string[], at: number): string[] {
  const { length: depth } = indentOf(lines[at] ?? '');
  let end = at + 1;
  for (const [next, line] of lines.entries()) {
    if (next <= at || line.trim() === '') continue;
    const { length } = indentOf(line);
    if (length < depth || (length === depth && !CLOSER.test(line))) break;
    end = next + 1;
    if (length === depth && !/[:({[]\s*$/.test(line)) break;
  }
  return lines.slice(at, end);
}

/** Each before those that it holds. */
export function definitionsIn(lines: string[]): Definition[] {
  return lines.flatMap((line, at) => {
    const name = nameDefinedBy(line);
    return name ? { name, at, text: blockAt(lines, at).join('\n') } : [];
  });
}

export const isClass = ({ text }: Pick<Definition, 'text'>): boolean => /^[^(\n]*\bclass\s/.test(text);

/** The same lines, with the first one indented by `indent`. */
export function reindented(text: string, indent: string): string {
  const own = indentOf(text);
  return text
    .split('\n')
    .map((line) => (line.trim() && line.startsWith(own) ? indent + line.slice(own.length) : line))
    .join('\n');
}

/** The words that could be names in a project, each once. */
export function namesIn(text: string): string[] {
  return [...new Set(text.match(/\b[A-Za-z_]\w*/g))].filter((word) => !COMMON.has(word));
}

/** The same for code, without its strings and comments. */
export function namesInCode(code: string): string[] {
  return namesIn(code.replace(/"""[^]*?"""|(?<!\bf)(["'])(?:\\.|(?!\1)[^\\\n])*\1|(?:#|\/\/) .*/g, ' '));
}
