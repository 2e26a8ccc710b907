import fc from 'fast-check';
import { expect, test } from 'vitest';
import { skillDriver } from '../../e2e/kit/skill-driver';
import { type BlockText, blocksOf } from '../../src-main/documents/search/blocks';
import { passagesOf } from '../../src-main/documents/search/passages';
import { writeAnswer } from '../answer_from_folder/write';
import { quote } from '../quote_passage';
import type { Found } from '.';

function documentOf(text: string, format: BlockText['format'] = 'markdown'): BlockText {
  const lines = text.split('\n');
  return { format, lines, blocks: blocksOf(lines, format), unread: [] };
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

test('words alone find the line that answers, and nothing in place of a poor match', async () => {
  const { run } = skillDriver(
    Object.fromEntries(Object.entries(HANDBOOK).map(([path, text]) => [`work/${path}`, text])),
  );
  const bestFor = async (question: string) => {
    const [best] = ((await run('find_passages', { question })) as Found).places;
    return best && `${best.path}:${best.lines[0]}`;
  };
  const expected = {
    'Tell me about holidays': 'leave.md:8',
    'When do I need certificates?': 'leave.md:12',
    'What does error code 3 mean?': 'office.md:10',
    'How many people fit in a meeting room?': 'office.md:21',
    'restarting the printer': 'office.md:12',
    certficate: 'leave.md:12',
    'Where is the cafe?': 'office.md:25',
    交通費の申請: 'ja.md:3',
    'Which manager founded Carthage in antiquity?': undefined,
    'what is it': undefined,
    metadata: undefined,
    '"a* NEAR(b) OR ???': undefined,
  };
  for (const [question, place] of Object.entries(expected))
    expect(await bestFor(question), question).toBe(place);
});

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
    for (const passage of document.blocks) {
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

test('the passages have every word of the blocks, on the lines that they name, and none is long', () => {
  const line = fc.oneof(
    fc.constantFrom('', '# A', '```', '| a | b |', '|---|---|', '- item', '--- page 2 ---'),
    fc
      .array(fc.constantFrom('one', 'two.', '😀', 'x'.repeat(250)), { maxLength: 40, size: 'max' })
      .map((words) => words.join(' ')),
  );
  const format = fc.constantFrom('markdown', 'plain', 'extracted');
  const property = fc.property(fc.array(line, { maxLength: 20 }), format, (lines, chosen) => {
    const document = documentOf(lines.join('\n'), chosen);
    const passages = [...passagesOf(document)];
    const letters = (parts: { text: string }[]) =>
      parts.map(({ text }) => text.replace(/[^onetwx😀]/gu, '')).join('');
    expect(letters(passages)).toBe(letters(document.blocks));
    for (const { text, line: first } of passages) {
      expect(text.length).toBeLessThanOrEqual(900);
      expect(lines[first - 1]).toContain(text.split('\n')[0]);
    }
  });
  fc.assert(property, { seed: 5, numRuns: 200 });
});
