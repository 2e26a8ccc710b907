// Goes through XML tag by tag, and keeps no tree.
import { DomUtils, parseDocument } from 'htmlparser2';
import { Parser, decode } from 'saxen';
import { xmlText } from '../office/archive';

const CHUNK_BYTES = 2 ** 16;

export type Attributes = Record<string, string | undefined>;

/** Names come without their prefix. Phonetic readings are left out. */
export interface Walker {
  open?(name: string, attributes: () => Attributes): void;
  /** `text` is all since the last tag's start. */
  close(name: string, text: string): void;
  /** It is asked now and then. */
  isDone?(): boolean;
  /** What the global pattern matches goes to `take`, and not to the parser. It must leave as many tags open as it found. */
  shortcut?: { pattern: RegExp; take(match: RegExpExecArray): void };
}

/** saxen's own decoder garbles a character above U+FFFF that is written as a number. */
const decoded = (text: string): string =>
  text.includes('&#') ? DomUtils.textContent(parseDocument(text, { xmlMode: true })) : decode(text);

const unprefixed = (name: string): string => name.slice(name.indexOf(':') + 1);

/** Throws where the XML is malformed. */
export function walk(xml: Buffer, { open, close, isDone, shortcut }: Walker): void {
  let [text, isReading] = ['', false];
  const parser = new Parser()
    .on('openTag', (written, attributes) => {
      const name = unprefixed(written);
      text = '';
      if (name === 'rPh') isReading = true;
      else open?.(name, attributes);
    })
    .on('closeTag', (written) => {
      const name = unprefixed(written);
      if (!isReading) close(name, text);
      else if (name === 'rPh') isReading = false;
    })
    .on('text', (more) => (text += decoded(more)))
    .on('cdata', (more) => (text += more));
  // It may begin with the byte order mark of UTF-16 or UTF-8.
  const bytes = xml[0]! >= 0xfe ? Buffer.from(xmlText(xml)) : xml.subarray(xml[0] === 0xef ? 3 : 0);
  // In a comment or a CDATA section, what looks like a tag is none.
  let mayCut = true;
  for (let at = 0, end; at < bytes.length; at = end) {
    // A chunk that ends before a tag splits no character and no attribute.
    end = bytes.indexOf('<', at + CHUNK_BYTES);
    if (end < 0) end = bytes.length;
    const chunk = bytes.toString('utf8', at, end);
    mayCut &&= !(chunk.includes('!') && chunk.includes('<!'));
    let from = 0;
    for (let match; mayCut && (match = shortcut?.pattern.exec(chunk)); from = match.index + match[0].length) {
      if (match.index > from) parser.write(chunk.slice(from, match.index));
      shortcut?.take(match);
    }
    parser.write(chunk.slice(from));
    if (isDone?.()) return;
  }
  parser.end();
}
