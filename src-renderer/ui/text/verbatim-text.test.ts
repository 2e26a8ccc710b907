import { expect, test } from 'vitest';
import { diffBlocks, revealed } from './verbatim-text';

test('characters that hide or reorder a command are spelled out, and all others stay', () => {
  expect(revealed('rm \u202Ex\r\u001B[2K\u200B')).toBe('rm ⟨U+202E⟩x⟨U+000D⟩⟨U+001B⟩[2K⟨U+200B⟩');
  expect(revealed('echo "größe 日本"\n\tls')).toBe('echo "größe 日本"\n\tls');
});

test('a diff of nothing shows no line as changed', () => {
  expect(diffBlocks(['--- a.txt', '+++ a.txt'])).toEqual([{ kind: 'marker', text: '--- a.txt\n+++ a.txt' }]);
});

test('a changed line that looks like a header still shows as a change', () => {
  const lines = ['--- a.sql', '+++ a.sql', '@@ -1,2 +1,3 @@', ' kept\r', '--- old', '+++ new', '+more'];
  expect(diffBlocks(lines)).toEqual([
    { kind: 'marker', text: '--- a.sql\n+++ a.sql\n@@ -1,2 +1,3 @@' },
    { kind: 'plain', text: ' kept' },
    { kind: 'removed', text: '--- old' },
    { kind: 'added', text: '+++ new\n+more' },
  ]);
});
