import { type CST, Composer, type Document, Lexer, LineCounter, Parser } from 'yaml';
import { fail } from '../domain/problem';
import { MAX } from '../protocol/limits';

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
const TOO_MANY = `The file has more than ${MAX.yamlTokens} words and signs.`;

/** What a line with a syntax error may show, where the parser's own message would not name the cause. */
const SLIPS: [RegExp, string][] = [
  [/^\s*```/, 'Remove the Markdown fence (```) around the text.'],
  [/^\s*\/[/*]/, 'A comment starts with #, and JSON has none.'],
  [/^ *\u00a0|[:-]\u00a0/, 'This line has a no-break space. Type a plain space in its place.'],
  [/^ *\t/, 'Tabs are not allowed as indentation.'],
];

export function refuse(fileName: string, line: number, cause: string): never {
  return fail('team_invalid', `${fileName}:${line}: ${cause}`);
}

/** Only the first is shown, and a file could have one at every character, each with a stack trace. */
function withFirstErrorOnly(composer: Composer): Composer {
  const report = Reflect.get(composer, 'onError');
  let reported = false;
  Reflect.set(composer, 'onError', (place: unknown, code: string, message: string, isWarning?: boolean) => {
    if (reported || isWarning) return;
    reported = true;
    report(place, code, message);
  });
  return composer;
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
    let count = 0;
    for (const lexeme of new Lexer().lex(text)) {
      if (++count > MAX.yamlTokens) refuse(fileName, lineAt(parser.offset), TOO_MANY);
      for (const token of parser.next(lexeme)) {
        yield token;
        if (token.type === 'error') return yield* parser.end();
      }
      if (parser.stack.length > MAX.jsonDepth + 2) refuse(fileName, lineAt(parser.offset), TOO_DEEP);
    }
    yield* parser.end();
  }

  // The library's check for duplicate keys takes quadratic time, so `ValueReader` makes its own.
  const composer = withFirstErrorOnly(new Composer({ uniqueKeys: false, merge }));
  const [document, second] = composer.compose(tokens(), true, text.length);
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
