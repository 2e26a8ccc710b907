import { stemmer } from 'stemmer';

/** English words that shape a question, and say nothing of its subject. */
const FILLERS = new Set(
  `a about am an and any anything are as at be been being but by can cannot could d did difference between do does doesn doing don for from
   get gets give got had happen happened happens has have he her here him his how i if in into is isn it its just let
   ll m make many may me mean means might much must my need of on or our please re s shall she should so some something t tell than
   that the their them then there these they this those to us use ve want was way we were what whats when where whether
   which while who whom whose why will with work would you your`.split(/\s+/),
);

/** Scripts that are written without spaces. Their text is matched by pairs of characters. */
const UNSPACED = /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー]+)/u;
const MAX_WORD_CHARS = 60;

function pairsOf(run: string): string[] {
  const chars = Array.from(run);
  return chars.length === 1 ? chars : chars.slice(1).map((char, at) => chars[at] + char);
}

/** The words of a text that carry meaning, in lower case. */
export function wordsOf(text: string): string[] {
  const words =
    text
      .normalize('NFKC')
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return words
    .flatMap((word) => word.split(UNSPACED).flatMap((part, at) => (at % 2 ? pairsOf(part) : part)))
    .filter((word) => word !== '' && word.length <= MAX_WORD_CHARS && !FILLERS.has(word));
}

/** What a word is matched by: its English stem, without the accents of Latin letters. */
export function termOf(word: string): string {
  return stemmer(word.normalize('NFD').replace(/(?<=[a-z])\p{M}+/gu, ''));
}

export const termsOf = (text: string): string[] => wordsOf(text).map(termOf);

/** Words that the answer to such a question is likely to have, although the question does not. */
export function impliedBy(question: string): string[] {
  return /\bhow (many|much|large|big|long)\b|\b(maximum|largest)\b/i.test(question) ? ['limit'] : [];
}
