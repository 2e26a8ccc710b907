// A file's bytes as text, and text as the bytes that the same file would hold.
import { getEncoding } from 'encoding-sniffer';
import iconv from 'iconv-lite';
import { chardet } from 'jschardet';
import { fail } from '../../domain/problem';

const BOM = '\uFEFF';
const HALF_CHARACTER = /\p{Cs}/u;
/** Unicode, and the code pages in which Windows saves text. */
const ENCODINGS = (
  'ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 iso-8859-1 ' +
  'cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 cp932 cp949 gb18030 big5'
).split(' ');
/** Western names fit these as well as Windows-1252. So, as in Windows, each stands only for users of its languages. */
const LANGUAGES_OF: Record<string, string[]> = {
  'windows-1250': ['bs', 'cs', 'hr', 'hu', 'pl', 'ro', 'sk', 'sl', 'sq'],
  'windows-1257': ['et', 'lt', 'lv'],
};
const LANGUAGE = new Intl.Locale(Intl.DateTimeFormat().resolvedOptions().locale).language;
/** What a page's `<meta>` may name. */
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

export function decodeText(bytes: Buffer, language = LANGUAGE): Decoded {
  const declared = DECLARABLE.exec(getEncoding(bytes))?.[0].toLowerCase();
  const options = { includeEncodings: ENCODINGS.concat(declared ?? []), maxBytes: bytes.length || 1 };
  const name = chardet.detect(bytes, options).encoding ?? 'utf-8';
  const key = name.toLowerCase();
  const isForeign = LANGUAGES_OF[key]?.includes(language) === false && key !== declared;
  const forms = isForeign ? ['Windows-1252'] : (WRITTEN_AS[key] ?? [name]);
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
