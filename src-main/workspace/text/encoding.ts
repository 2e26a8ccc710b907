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
/** Those in which Windows saves text. */
const CODE_PAGES =
  'iso-8859-1 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 cp932 cp949 gb18030 big5'.split(
    ' ',
  );
/** A short text in Windows-1252, which is by far the commonest, scores about as well in these. */
const LIKE_1252 = Object.entries({
  '1250': /^(pl|cs|sk|hu|sl|hr|bs|ro|sq)\b/,
  '1257': /^(et|lt|lv)\b/,
});
const LOCALE = Intl.DateTimeFormat().resolvedOptions().locale;
/** Unless it is that of the user's language, the detector must be this many times as sure of one of those. */
const SURER = { taken: 1.4, mentioned: 1.1 };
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
  /** Another encoding that the bytes may well be in, and that would give other letters. */
  orElse?: string;
}

export function decodeText(bytes: Buffer, locale = LOCALE): Decoded {
  const declared = DECLARABLE.exec(getEncoding(bytes))?.[0] ?? [];
  const unmarked = bytes.indexOf(0) === bytes.lastIndexOf(0) ? [] : UNMARKED;
  const includeEncodings = UNICODE.concat(unmarked, CODE_PAGES, declared);
  const ranked = chardet.detectAll(bytes, {
    includeEncodings,
    maxBytes: bytes.length || 1,
    ignoreThreshold: true,
  });
  const best = ranked[0]?.encoding ?? 'utf-8';
  const isForeign = LIKE_1252.some(([page, languages]) => best.endsWith(page) && !languages.test(locale));
  const western = isForeign && ranked.find((one) => one.encoding?.endsWith('1252'));
  const lead = western ? (ranked[0]?.confidence ?? 0) / western.confidence : Infinity;
  const name = lead < SURER.taken ? 'Windows-1252' : best;
  const forms = WRITTEN_AS[name.toLowerCase()] ?? [name];
  const marked = ['UTF-8', ...forms].find(
    (form) => /^utf/i.test(form) && startsWith(bytes, iconv.encode(BOM, form)),
  );
  const encoding = marked ?? forms[0] ?? name;
  const text = iconv.decode(bytes, encoding);
  const isOpen = name !== best && lead >= SURER.mentioned && iconv.decode(bytes, best) !== text;
  return { text, encoding, bom: marked !== undefined, ...(isOpen && { orElse: best }) };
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
