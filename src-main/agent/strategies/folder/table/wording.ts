// Finds a table's names and values in a question, whatever their letter case or number.
import { wordsOf } from '../../../../domain/words/plain-words';

const stemOf = (word: string): string => (word.length > 2 ? word.replace(/(?<=..)(ies|y|e?s|e)$/, '') : word);
export const isSameWord = (a: string, b: string): boolean =>
  [a, stemOf(a)].some((one) => one === b || one === stemOf(b));

/** The number of the word at which the text first has the value, or -1. */
export function placeIn(text: string, value: string): number {
  // A code such as "A" or "IT" is a word of any question.
  if (value.length <= 2) return text.match(/[\p{L}\p{N}]+/gu)?.indexOf(value, 1) ?? -1;
  const [said, own] = [wordsOf(text), wordsOf(value)];
  const isAt = (at: number): boolean => own.every((word, more) => isSameWord(word, said[at + more] ?? ''));
  return own.length > 0 ? said.findIndex((_, at) => isAt(at)) : -1;
}

export const names = (text: string, value: string): boolean => placeIn(text, value) >= 0;
