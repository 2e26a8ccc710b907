import { expect, test } from 'vitest';
import { mergeText } from './text-merge';

const bytes = (text: string): Buffer => Buffer.from(text, 'latin1');

test('changes to different lines are both kept, byte for byte, and changes to one line are marked', () => {
  for (const end of ['\n', '\r\n'])
    for (let own = 0; own < 8; own++)
      for (let other = 0; other < 8; other++) {
        const text = (changes: Record<number, string>): Buffer =>
          bytes(Array.from({ length: 8 }, (_, at) => changes[at] ?? `caf\xe9 ${at}`).join(end));
        const merged = mergeText(text({ [own]: 'own' }), text({}), text({ [other]: `other${end}more` }))!;
        if (Math.abs(own - other) > 1)
          expect(merged).toEqual({
            isClean: true,
            bytes: text({ [own]: 'own', [other]: `other${end}more` }),
          });
        if (own !== other) continue;
        const marked = ['<<<<<<< your change', 'own', '=======', 'other', 'more', '>>>>>>> the workspace'];
        expect([merged.isClean, merged.bytes.includes(marked.join(end))]).toEqual([false, true]);
      }
  expect(mergeText(bytes('a\0'), bytes('b\0'), bytes('c\0'))).toBeUndefined();
});
