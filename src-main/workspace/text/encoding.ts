// A file's bytes as text, and text as the bytes that the same file would hold.
import { getEncoding } from 'encoding-sniffer';
import iconv from 'iconv-lite';
import { chardet } from 'jschardet';
import { fail } from '../../domain/problem';

const BOM = '\uFEFF';
const HALF_CHARACTER = /\p{Cs}/u;
const UNICODE = ['ascii', 'utf-8', 'utf-8-sig', 'utf-16', 'utf-32'];
/** UTF-16 without a byte order mark is known by its NULs, and one stray NUL is no sign of it. */
const UNMARKED = ['utf-16-le', 'utf-16-be'];
const CODE_PAGES = ['cp1252', 'iso-8859-1', 'cp932', 'cp949', 'gb18030'];
/** Texts in Windows-1252 too often pass for these. As in Windows, each serves only users of its languages. */
const LOCAL_CODE_PAGES = Object.entries({
  cp1250: /^(pl|cs|sk|hu|sl|hr|bs|ro|sq)\b/,
  cp1251: /^(ru|uk|be|bg|sr|mk|kk|ky|mn)\b/,
  cp1253: /^el\b/,
  cp1254: /^(tr|az)\b/,
  cp1255: /^he\b/,
  cp1256: /^(ar|fa|ur)\b/,
  cp1257: /^(et|lt|lv)\b/,
  cp874: /^th\b/,
  big5: /^zh\b/,
});
const LOCALE = Intl.DateTimeFormat().resolvedOptions().locale;
/** On offer where a page's `<meta>` names it. */
const DECLARABLE = /^(iso-8859-\d+|windows-\d+|koi8-[ru]|euc-jp)$/i;

/** The detector's names that stand for more than one way to write, or that the codec does not know. */
const WRITTEN_AS: Record<string, string[]> = {
  ascii: ['UTF-8'],
  // As browsers read it.
  'iso-8859-1': ['Windows-1252'],
  'utf-8': ['UTF-8'],
  'utf-8-sig': ['UTF-8'],
  'utf-16': ['UTF-16LE', 'UTF-16BE'],
  'utf-32': ['UTF-32LE', 'UTF-32BE'],
};

export interface Decoded {
  /** With its line ends as they are, and without its byte order mark. */
  text: string;
  encoding: string;
  bom: boolean;
}

export function decodeText(bytes: Buffer, locale = LOCALE): Decoded {
  const local = LOCAL_CODE_PAGES.filter(([, languages]) => languages.test(locale)).map(([page]) => page);
  const declared = DECLARABLE.exec(getEncoding(bytes))?.[0] ?? [];
  const unmarked = bytes.indexOf(0) === bytes.lastIndexOf(0) ? [] : UNMARKED;
  const includeEncodings = UNICODE.concat(unmarked, CODE_PAGES, local, declared);
  const name = chardet.detect(bytes, { includeEncodings, maxBytes: bytes.length || 1 }).encoding ?? 'utf-8';
  const forms = WRITTEN_AS[name.toLowerCase()] ?? [name];
  const marked = ['UTF-8', ...forms].find(
    (form) => /^utf/i.test(form) && startsWith(bytes, iconv.encode(BOM, form)),
  );
  const encoding = marked ?? forms[0] ?? name;
  return { text: iconv.decode(bytes, encoding), encoding, bom: marked !== undefined };
}

function startsWith(bytes: Buffer, start: Buffer): boolean {
  return bytes.subarray(0, start.length).equals(start);
}

/** An export may leave one stray NUL. Binary formats are full of them. */
export function isText({ text }: Decoded): boolean {
  return text.indexOf('\0') === text.lastIndexOf('\0');
}

function bytesOf({ text, encoding, bom }: Decoded): Buffer {
  return iconv.encode(bom ? BOM + text : text, encoding);
}

/** Whether the text holds all that the bytes do, so that writing it back loses nothing. */
export function isLossless(decoded: Decoded, bytes: Buffer): boolean {
  return bytesOf(decoded).equals(bytes);
}

/** Fails on a character that the encoding cannot hold. `path` is the file's name in that error. */
export function encodeText(decoded: Decoded, path: string): Buffer {
  const { text, encoding } = decoded;
  const survives = (piece: string): boolean =>
    !HALF_CHARACTER.test(piece) &&
    iconv.decode(iconv.encode(piece, encoding), encoding, { stripBOM: false }) === piece;
  if (survives(text)) return bytesOf(decoded);
  const lost = [...new Set(text)].find((character) => !survives(character)) ?? '';
  const code = `U+${(lost.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
  return fail(
    'bad_input',
    `${path} is saved as ${encoding}, which cannot hold ${HALF_CHARACTER.test(lost) ? code : `"${lost}" (${code})`}. Nothing was written. Use other characters.`,
  );
}
