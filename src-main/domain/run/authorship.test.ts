import { expect, test } from 'vitest';
import { borrowsFrom } from './authorship';

test.each([
  ['You get 25 days.', 'You get 25 days [rules.docx, Leave].'],
  ['Yes. 25.', 'Yes [rules.docx, Leave]. 25 [rules.docx, Leave].'],
  ['The total is $1,230.50.', 'The total is 1,230.50 [sales.csv].'],
  ['<tool_response>Hello.</tool_response>', 'Hello.'],
  ['{"content": "def f():\\n    return 1"}', '```python\ndef f():\n    return 1\n```'],
  ['年假是二十五天。', '年假是二十五天 [rules.docx, Leave]。'],
])('a model that said %j wrote %j', (said, answer) => {
  expect(borrowsFrom(answer, [said])).toBe(true);
});

test('a file name or a choice that a model also gave makes no answer its own', () => {
  const said = ['The fault is in geo/circle.py.\n\n```', '{"choice": "yes"}'];
  expect(borrowsFrom('Changed `geo/circle.py`. The tests pass.', said)).toBe(false);
});
