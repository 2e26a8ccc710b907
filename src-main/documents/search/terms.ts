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
const MOST_RECENT_TERMS = 10_000;

function pairsOf(run: string): string[] {
  const chars = Array.from(run);
  return chars.length === 1 ? chars : chars.slice(1).map((char, at) => chars[at] + char);
}

/** The words of a text that carry meaning, in lower case. */
export function wordsOf(text: string): string[] {
  const plain = text.normalize('NFKC').toLowerCase();
  const runs = plain.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const words = UNSPACED.test(plain)
    ? runs.flatMap((run) => run.split(UNSPACED).flatMap((part, at) => (at % 2 ? pairsOf(part) : part)))
    : runs;
  return words.filter((word) => word !== '' && word.length <= MAX_WORD_CHARS && !FILLERS.has(word));
}

/** What a word is matched by: its English stem, without the accents of Latin letters. */
export function termOf(word: string): string {
  return stemmer(word.normalize('NFD').replace(/(?<=[a-z])\p{M}+/gu, ''));
}

/** Most words of a text have come before, and stemming is slow. */
const recentTerms = new Map<string, string>();

function recentTermOf(word: string): string {
  let term = recentTerms.get(word);
  if (term === undefined) {
    if (recentTerms.size === MOST_RECENT_TERMS) recentTerms.clear();
    // A part of a string keeps the whole in memory, so the word is copied.
    const copy = Buffer.from(word).toString();
    recentTerms.set(copy, (term = termOf(copy)));
  }
  return term;
}

export const termsOf = (text: string): string[] => wordsOf(text).map(recentTermOf);

/** Words that the answer to such a question is likely to have, although the question does not. */
export function impliedBy(question: string): string[] {
  return /\bhow (many|much|large|big|long)\b|\b(maximum|largest)\b/i.test(question) ? ['limit'] : [];
}
