import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fencedFile, fileTextIn, mayBeCut } from './fenced-blocks';

test.each([
  ['a.py', 'Here it is:\n```python\nx = 1\n```\nIt sets x.', 'x = 1\n'],
  ['a.py', 'The fault is\n```\nx\n```\nso:\n```py\nx = 1\ny = 2\n```', 'x = 1\ny = 2\n'],
  ['a.py', '```python\r\nx = 1', 'x = 1\n'],
  ['a.py', 'x = 1', 'x = 1\n'],
  ['a.txt', '```\n# a.txt\nTea\n```', 'Tea\n'],
  ['a.md', '# Tea\nHot', '# Tea\nHot\n'],
  ['a.py', '````python\ns = """\n```\n"""\n````', 's = """\n```\n"""\n'],
  ['a.md', '```markdown\n# A\n```sh\nls\n```\nEnd\n```', '# A\n```sh\nls\n```\nEnd\n'],
  ['a.txt', '```markdown\n# A\n```python\nx = 1\n```\nEnd\n```\nDone.', '# A\n```python\nx = 1\n```\nEnd\n'],
  ['a.py', '```python\ns = """\n```sh\nls\n```\n"""\n```', 's = """\n```sh\nls\n```\n"""\n'],
  ['a.txt', '```markdown\nIt prints:\n```\n1\n```\nEnd\n```', 'It prints:\n```\n1\n```\nEnd\n'],
  ['a.md', '```md\nIt prints:\n```\n1\n```', 'It prints:\n```\n1\n```\n'],
  ['a.md', '# A\n```sh\nls\n```\nEnd', '# A\n```sh\nls\n```\nEnd\n'],
  ['a.txt', '```text\nIt prints:\n```\n1\n```\nEnd\n```', 'It prints:\n```\n1\n```\nEnd\n'],
  ['a.py', '```python\n# Use\n\n```\nls\n```\nx = 1\n```\n\nDone.', '# Use\n\n```\nls\n```\nx = 1\n'],
  ['a.py', '```python\nprint(1 + 0)\n```\nOutput:\n```\n1\n```', 'print(1 + 0)\n'],
])('for %s, the reply %j gives %j', (path, reply, text) => {
  expect(fileTextIn(reply, path)).toBe(text);
});

test.each([
  ['Here it is:', true],
  ['```markdown\n# A\n```python\nx = 1', true],
  ['```python\nx = 1', false],
  ['```markdown\nIt prints:', false],
  ['```text\nIt prints:\n```\n1', true],
  ['```python\nx = 1\n```\nIt sets x.', false],
  ['````text\n```python\nx = 1\n```\n````', false],
])('the stopped reply %j may be cut: %s', (reply, isCut) => expect(mayBeCut(reply)).toBe(isCut));

test('a text that is shown in a block is read back from it', () => {
  const lines = fc.array(fc.constantFrom('x', '  y', '```', '````js', '`a`'), { minLength: 1 });
  fc.assert(
    fc.property(lines, fc.constantFrom('a.py', 'a.md'), (all, path) => {
      const text = `${all.join('\n')}\n`;
      expect(fileTextIn(fencedFile(text, path), path)).toBe(text);
    }),
    { seed: 1 },
  );
});
