import fc from 'fast-check';
import { expect, test } from 'vitest';
import { writeAnswer } from '../answer_from_folder/write';
import { quote } from '../quote_passage';
import { type Document, passagesOf } from '../shared/passages';
import { PassageIndex } from './rank';

function documentOf(text: string, format: Document['format'] = 'markdown'): Document {
  const lines = text.split('\n');
  return { format, lines, passages: passagesOf(lines, format === 'markdown') };
}

const HANDBOOK = {
  'index.md': `# Handbook

| Page | Topic |
| --- | --- |
| [Holidays](leave.md) | Holidays and sick leave |
| [Printers](office.md) | Printers |`,
  'leave.md': `---
title: hidden metadata
---
# Leave

## Holidays

Everyone has 28 days of paid holiday a year. Book them two weeks ahead.

## Sickness

Call your manager before nine. A doctor's certificate is needed from the third day.`,
  'office.md': `# Office

## Printers

The printers show these codes:

| Error code | Meaning |
| --- | --- |
| 1 | Out of paper |
| 3 | A jam behind the rear door |

To restart one, run:

\`\`\`sh
# not a heading
lpadmin --reset
\`\`\`

## Limits

A meeting room holds twelve people.

## Kitchen

People share the fridge in the meeting room next to the café, and people label their food in that room.`,
  'ja.md': '# 経費\n\n交通費は毎月末までに申請してください。',
};
const index = new PassageIndex();
for (const [path, text] of Object.entries(HANDBOOK)) index.add(path, documentOf(text));

test.each([
  ['Tell me about holidays', 'leave.md', 8],
  ['When do I need certificates?', 'leave.md', 12],
  ['What does error code 3 mean?', 'office.md', 10],
  ['How many people fit in a meeting room?', 'office.md', 21],
  ['restarting the printer', 'office.md', 12],
  ['certficate', 'leave.md', 12],
  ['Where is the cafe?', 'office.md', 25],
  ['交通費の申請', 'ja.md', 3],
])('"%s" is answered first by %s, line %i', (question, path, line) => {
  const [best] = index.search(question, 3).places;
  expect([best?.path, best?.lines[0]]).toEqual([path, line]);
});

test.each(['Which manager founded Carthage in antiquity?', 'what is it', 'metadata', '???'])(
  '"%s" finds nothing, in place of a poor match',
  (question) => expect(index.search(question, 3).places).toEqual([]),
);

test('a row comes with its columns, and a sentence that ends in a colon with what follows', () => {
  const office = documentOf(HANDBOOK['office.md']);
  const linesAt = (line: number) => quote('office.md', office, [line]).parts.flatMap(({ lines }) => lines);
  expect(linesAt(10)).toEqual([5, 5, 7, 8, 9, 9, 10, 10]);
  expect(linesAt(12)).toEqual([12, 12, 14, 17]);
  expect(quote('office.md', office, [16]).headings).toEqual(['Office', 'Printers']);
  expect(() => linesAt(99)).toThrow('no text at line 99');
});

test('whatever a document holds, each quoted part is exactly the cited lines, and stays inside its quotation', () => {
  const line = fc.oneof(
    fc.constantFrom(
      '',
      '# A',
      '### <b>',
      '```',
      '~~~~',
      '| a | b |',
      '|---|---|',
      '- item',
      '===',
      '---',
      'So:',
    ),
    fc.string(),
  );
  const format = fc.constantFrom('markdown', 'plain');
  const property = fc.property(fc.array(line, { maxLength: 30 }), format, (lines, chosen) => {
    const document = documentOf(lines.join('\n'), chosen);
    for (const passage of document.passages) {
      const quotation = quote('a\n*b*.md', document, [passage.lines[0]]);
      for (const part of quotation.parts)
        expect(part.text).toBe(lines.slice(part.lines[0] - 1, part.lines[1]).join('\n'));
      expect(quotation.parts.map(({ text }) => text)).toContain(passage.text);
      const found = { places: [], documents: 1, unknown_words: [], unread: [] };
      const [, , source, , ...body] = writeAnswer(found, [quotation]).split('\n');
      expect(source).toContain('**1. a \\*b\\*.md**');
      expect(body.filter((one) => !one.startsWith('> '))).toEqual([]);
    }
  });
  fc.assert(property, { seed: 5, numRuns: 200 });
});
