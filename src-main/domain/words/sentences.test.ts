import { expect, test } from 'vitest';
import { claimsIn, sentencesOf } from './sentences';

test('a line break ends a sentence, unless only a paragraph is to', () => {
  const text = 'Call one, e.g. this.  I will\nlook\n\nDone!';
  expect(sentencesOf(text)).toEqual(['Call one, e.g. this.', 'I will', 'look', 'Done!']);
  expect(sentencesOf(text, 'paragraph')).toEqual(['Call one, e.g. this.', 'I will\nlook', 'Done!']);
});

test.each([
  ['Dr. Ames has 3, how many?', ['Dr.', 'Ames has 3, how many?'], ['Dr. Ames has 3, how many?']],
  ['Say "no." Then stop.', ['Say "no." Then stop.'], ['Say "no."', 'Then stop.']],
  ['好。再见', ['好。再见'], ['好。', '再见']],
])('the plain rule and that for citations differ on %s', (text, sentences, claims) => {
  expect(sentencesOf(text)).toEqual(sentences);
  expect(claimsIn(text)).toEqual(claims);
});
