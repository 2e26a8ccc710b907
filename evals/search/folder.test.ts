import { expect, test } from 'vitest';
import { termsOf } from '../../src-main/documents/search/terms';
import { QUESTIONS } from './folder';

test('there are 40 questions, and none shares a key word with its passage, heading or file name', () => {
  expect(QUESTIONS).toHaveLength(40);
  const shared = QUESTIONS.flatMap(({ path, heading, text, question }) =>
    termsOf(question).filter((term) => termsOf(`${path} ${heading} ${text}`).includes(term)),
  );
  expect(shared).toEqual([]);
});
