import { Composer, type CST, type Document, Lexer, LineCounter, Parser } from 'yaml';
import { MAX } from '../protocol/limits';
import { fail } from '../protocol/problem';

/** The text of a team file, as a YAML syntax tree. JSON is read as the subset of YAML that it is. */
export interface Source {
  document: Document.Parsed;
  fileName: string;
  /** The text that the tree's offsets refer to: without a BOM, and with LF line ends. */
  text: string;
  lineAt(offset: number): number;
}

export const TOO_LARGE = `The file is larger than ${MAX.teamFileBytes / 1024 / 1024} MiB.`;
export const TOO_DEEP = `Values are nested more than ${MAX.jsonDepth} levels deep.`;

/** What a line with a syntax error may show, where the parser's own message would not name the cause. */
const SLIPS: [RegExp, string][] = [
  [/^\s*```/, 'Remove the Markdown fence (```) around the team.'],
  [/^\s*\/[/*]/, 'A comment starts with #, and JSON has none.'],
  [/^ *\u00a0|[:-]\u00a0/, 'This line has a no-break space. Type a plain space in its place.'],
  [/^ *\t/, 'Tabs are not allowed as indentation.'],
];

export function refuse(fileName: string, line: number, cause: string): never {
  return fail('team_invalid', `${fileName}:${line}: ${cause}`);
}

export function readSource(raw: string, fileName: string, { merge = false } = {}): Source {
  if (Buffer.byteLength(raw) > MAX.teamFileBytes) refuse(fileName, 1, TOO_LARGE);
  const text = raw.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const lines = new LineCounter();
  lines.addNewLine(0);
  const lineAt = (offset: number): number => lines.linePos(offset).line;

  // The parser is driven by hand, so that deep nesting is refused before the composer recurses into it.
  function* tokens(): Iterable<CST.Token> {
    const parser = new Parser(lines.addNewLine);
    for (const lexeme of new Lexer().lex(text)) {
      yield* parser.next(lexeme);
      if (parser.stack.length > MAX.jsonDepth + 2) refuse(fileName, lineAt(parser.offset), TOO_DEEP);
    }
    yield* parser.end();
  }

  // The library's check for duplicate keys takes quadratic time, so `ValueReader` makes its own.
  const [document, second] = new Composer({ uniqueKeys: false, merge }).compose(tokens(), true, text.length);
  if (!document) return refuse(fileName, 1, 'The file is empty.');
  const [error] = document.errors;
  if (error) {
    const line = lineAt(Math.min(error.pos[0], text.trimEnd().length));
    const written = text.slice(lines.lineStarts[line - 1], lines.lineStarts[line]);
    const hint = error.code === 'BLOCK_AS_IMPLICIT_KEY' ? ' Put text that holds ": " in quotes.' : '';
    const slip = SLIPS.find(([pattern]) => pattern.test(written))?.[1];
    refuse(fileName, line, `Syntax error: ${slip ?? `${error.message}.${hint}`}`);
  }
  if (second?.contents && second.contents.range[1] > second.contents.range[0]) {
    refuse(fileName, lineAt(second.range[0]), 'A second document starts here. A file holds one team.');
  }
  return { document, fileName, text, lineAt };
}
