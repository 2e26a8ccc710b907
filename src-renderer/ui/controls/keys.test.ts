import { expect, test } from 'vitest';
import { isPressed } from './keys';

const z = { key: 'z', code: 'KeyZ', ctrlKey: false, metaKey: false, shiftKey: false, altKey: false };

test('a shortcut needs exactly its modifiers, with ⌘ for Ctrl on macOS', () => {
  expect(isPressed('Mod+Z', { ...z, ctrlKey: true }, false)).toBe(true);
  expect(isPressed('Mod+Z', { ...z, ctrlKey: true }, true)).toBe(false);
  expect(isPressed('Mod+Z', { ...z, metaKey: true }, true)).toBe(true);
  expect(isPressed('Mod+Z', { ...z, key: 'Z', ctrlKey: true, shiftKey: true }, false)).toBe(false);
  expect(isPressed('Mod+Z', { ...z, ctrlKey: true, altKey: true }, false)).toBe(false);
});

test('a key goes by its letter, or by its place where the layout has no Latin ones', () => {
  expect(isPressed('Mod+Z', { ...z, code: 'KeyY', ctrlKey: true }, false)).toBe(true);
  expect(isPressed('Mod+Z', { ...z, key: 'y', ctrlKey: true }, false)).toBe(false);
  expect(isPressed('Mod+Z', { ...z, key: 'я', ctrlKey: true }, false)).toBe(true);
});
