import fc from 'fast-check';
import { expect, test } from 'vitest';
import { joinMessage, splitMessage, withoutAttachmentFolder } from './attached';

const pieces = ['a', ' ', '\n', '\n\n', '`', '```', '\n```\n\n', '$1'];
const textOf = (units: string[]) => fc.string({ unit: fc.constantFrom(...units) }).map((one) => one.trim());

test('a message gives back its words and files, whatever a file holds', () => {
  const file = fc.record({
    path: fc.constantFrom('attachments/a.md', 'attachments/b c (2).pdf'),
    text: textOf([...pieces, '\n\nAttached file, in the workspace: x']).map((text) => text || undefined),
  });
  fc.assert(
    fc.property(textOf(pieces), fc.array(file, { maxLength: 3 }), (words, files) => {
      expect(splitMessage(joinMessage(words, files))).toEqual({ words, files });
    }),
    { seed: 1 },
  );
});

test('only the path of an attached file is shortened', () => {
  for (const folder of ['/data/attachments/0123456789ab/', 'C:\\Data\\attachments\\0123456789ab\\'])
    expect(withoutAttachmentFolder(`${folder}a.pdf`)).toBe('a.pdf');
  for (const path of ['mail/attachments/0123456789ab/a.pdf', '/work/mail/attachments/old/a.pdf'])
    expect(withoutAttachmentFolder(path)).toBe(path);
});
