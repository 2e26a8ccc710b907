import { expect, test } from 'vitest';
import { guessesAfter } from './guesses';

const guessed = (text: string) => guessesAfter(text.split('')).join('');

test('the guess is what followed the longest earlier run of the latest tokens', () => {
  expect(guessed('abcdefghijk abcdef')).toBe('ghi');
  expect(guessed('0abcdef123 abcdef456 0abcdef')).toBe('123');
  expect(guessed('abcdef123 abcdef456-abcdef')).toBe('456');
});

test('a short run is no ground for a guess', () => {
  expect(['', 'a', 'abcdefghijk abcde'].map(guessed)).toEqual(['', '', '']);
});
