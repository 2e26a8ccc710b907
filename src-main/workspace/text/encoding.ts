// A file's bytes as text, and text as the bytes that the same file would hold.
import { getEncoding } from 'encoding-sniffer';
import iconv from 'iconv-lite';
import { chardet } from 'jschardet';
import { fail } from '../../domain/problem';

const BOM = '\uFEFF';
const WESTERN = 'Windows-1252';
const HALF_CHARACTER = /\p{Cs}/u;
/** Unicode, and the code pages in which Windows saves text. */
const ENCODINGS = (
  'ascii utf-8 utf-8-sig utf-16 utf-32 iso-8859-1 ' +
  'cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 cp932 cp949 gb18030 big5'
).split(' ');
/** These are known by their NULs, and one stray NUL is no sign of them. */
const UNMARKED = ['utf-16-le', 'utf-16-be'];
/** A few Western names often score better in these than in Windows-1252, which is far more common. */
const LANGUAGES_OF: Record<string, string[]> = {
  'Windows-1250': ['bs', 'cs', 'hr', 'hu', 'pl', 'ro', 'sk', 'sl', 'sq'],
  'Windows-1257': ['et', 'lt', 'lv'],
};
/** So, for a user of none of its languages, each must lead by this much. A sentence of such text leads by 0.1. */
const CLEAR_LEAD = 0.025;
const LANGUAGE = new Intl.Locale(Intl.DateTimeFormat().resolvedOptions().locale).language;
/** What a page's `<meta>` may name. */
const DECLARABLE = /^(iso-8859-\d+|windows-\d+|koi8-[ru]|euc-jp)$/i;

/** The detector's names that stand for more than one way to write, or that the codec does not know. */
const WRITTEN_AS: Record<string, string[]> = {
  ascii: ['UTF-8'],
  // As browsers read it.
  'iso-8859-1': [WESTERN],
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
  /** For the user, where another code page fits about as well and gives other letters. */
  doubt?: string;
}

export function decodeText(bytes: Buffer, language = LANGUAGE): Decoded {
  const declared = DECLARABLE.exec(getEncoding(bytes))?.[0].toLowerCase();
  const includeEncodings = ENCODINGS.concat(declared ?? [], hasManyNuls(bytes) ? UNMARKED : []);
  const options = { includeEncodings, maxBytes: bytes.length || 1, ignoreThreshold: true };
  const ranked = chardet.detectAll(bytes, options);
  const best = ranked[0]?.encoding ?? 'utf-8';
  const western = ranked.find(({ encoding }) => encoding === WESTERN);
  const isClose = western && ranked[0]!.confidence - western.confidence < CLEAR_LEAD;
  const name = isClose && LANGUAGES_OF[best]?.includes(language) === false ? WESTERN : best;
  const forms = WRITTEN_AS[name.toLowerCase()] ?? [name];
  const marked = ['UTF-8', ...forms].find(
    (form) => /^utf/i.test(form) && startsWith(bytes, iconv.encode(BOM, form)),
  );
  const encoding = marked ?? forms[0]!;
  const text = iconv.decode(bytes, encoding);
  const other = name === best ? WESTERN : best;
  const doubt =
    isClose && iconv.decode(bytes, other) !== text
      ? `It was read as ${encoding}, but may be ${other}, with some other letters. Saving it as UTF-8 settles that.`
      : undefined;
  return { text, encoding, bom: marked !== undefined, doubt };
}

const hasManyNuls = (bytes: Buffer): boolean => bytes.indexOf(0) !== bytes.lastIndexOf(0);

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
