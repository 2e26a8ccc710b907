// Numbers as people write them: with either decimal mark, groups of digits, a currency, a percent sign or brackets.

/** The value under each decimal mark with which the text makes sense. */
export interface WrittenNumber {
  point?: number;
  comma?: number;
  /** A currency, or `%`. */
  unit?: string;
}

/** A longer run of digits is a code, and would lose its end as a number. */
const MOST_DIGITS = 15;
const MOST_CHARS = 40;
const PLAIN = /^-?(?:0|[1-9]\d{0,14})(?:\.(?:\d{1,2}|\d{4,}))?$/;
const PLAIN_WITH_COMMA = /^-?(?:0|[1-9]\d{0,14}),\d\d?$/;
const CURRENCY = String.raw`[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|CZK|BRL|kr\.?|zł|Kč|Fr\.`;
const UNIT = new RegExp(String.raw`^([-+(]?) ?(${CURRENCY}) ?| ?(${CURRENCY}|%)(\)?)$`, 'u');

function digitsWith(mark: string, groupMark: string): RegExp {
  // In India, all groups but the last have two digits.
  const grouped = String.raw`[1-9]\d{0,2}(?:[${groupMark} '’]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}`;
  return new RegExp(String.raw`^(0|[1-9]\d*|${grouped}|)(?:[${mark}](\d+))?(?:[eE]([-+]\d{1,3}))?$`);
}
const DIGITS = { point: digitsWith('.', ','), comma: digitsWith(',', '.') };

function valueOf(digits: string, pattern: RegExp, isPercent: boolean): number | undefined {
  const [, grouped = '', fraction, exponent = 0] = pattern.exec(digits) ?? [];
  const whole = grouped.replace(/\D/g, '');
  if ((!whole && !fraction) || whole.length > MOST_DIGITS) return undefined;
  const value = Number(`${whole}.${fraction ?? 0}e${Number(exponent) - (isPercent ? 2 : 0)}`);
  return Number.isFinite(value) ? value : undefined;
}

/** Undefined for a text that is no number. One with a leading zero is a code. */
export function readNumber(text: string): WrittenNumber | undefined {
  if (PLAIN.test(text)) return text.includes('.') ? { point: +text } : { point: +text, comma: +text };
  if (PLAIN_WITH_COMMA.test(text)) return { comma: +text.replace(',', '.') };
  if (text.length > MOST_CHARS) return undefined;
  const plain = text.replace(/[\s\uff01-\uff5e]/g, (char) => char.normalize('NFKC')).replace(/[−–]/g, '-');
  const [, , before, after] = UNIT.exec(plain) ?? [];
  const unit = before ?? after;
  const signed = plain.replace(UNIT, '$1$4');
  const negative = /^(?:-(.+)|\((.+)\)|(.+)-)$/.exec(signed)?.slice(1).find(Boolean);
  // With a space, a plus begins a telephone number.
  const digits = negative?.trim() ?? signed.replace(/^\+(?=\S+$)/, '');
  const [point, comma] = [DIGITS.point, DIGITS.comma].map((pattern) => {
    const value = valueOf(digits, pattern, unit === '%');
    return value && negative ? -value : value;
  });
  return point === undefined && comma === undefined ? undefined : { point, comma, unit };
}
