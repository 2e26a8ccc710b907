import { expect, test } from 'vitest';
import { placeOf, withLabels } from './problem-fields';

test.each([
  ['limit_reached', 'Raise limits.max_rounds.', 'Raise “Rounds per task”.', 'Limits'],
  [
    'model_silent',
    'Raise max_silent_seconds.',
    'Raise “Seconds to wait for a silent model”.',
    'Model settings',
  ],
  ['model_failed', 'The server said: max_tokens is too large.', undefined, 'Model settings'],
  ['verify_failed', 'NameError: max_depth is not defined.', undefined, undefined],
])('the fields of a problem follow from its code: %s', (code, text, said, place) => {
  expect([withLabels(text, code), placeOf(code)]).toEqual([said ?? text, place]);
});
