// Shortcuts, written as `Mod+Shift+Z`.
import type { KeyboardEvent as ReactKeyboardEvent } from 'react';

const IS_MAC = /Mac|iPhone|iPad/.test(globalThis.navigator?.platform ?? '');
const MAC_SIGNS: Record<string, string> = { Mod: '⌘', Shift: '⇧', Alt: '⌥', Delete: '⌫' };

type Press = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'metaKey' | 'shiftKey' | 'altKey'>;

export function isPressed(keys: string, press: Press, isMac = IS_MAC): boolean {
  const parts = keys.split('+');
  const [mod, other] = isMac ? [press.metaKey, press.ctrlKey] : [press.ctrlKey, press.metaKey];
  // On a layout without Latin letters, a key goes by its place.
  const key = /^[ -~]+$/.test(press.key) ? press.key : press.code.replace(/^(Key|Digit)/, '');
  return (
    !other &&
    mod === parts.includes('Mod') &&
    press.shiftKey === parts.includes('Shift') &&
    press.altKey === parts.includes('Alt') &&
    key.toLowerCase() === parts.at(-1)?.toLowerCase()
  );
}

export function showKeys(keys: string): string {
  return IS_MAC
    ? keys
        .split('+')
        .map((part) => MAC_SIGNS[part] ?? part)
        .join('')
    : keys.replace('Mod', 'Ctrl');
}

const TEXTS =
  'textarea, [contenteditable="true"], input:not([type="checkbox"], [type="radio"], [type="range"])';

export const isText = (target: EventTarget | null): boolean =>
  target instanceof Element && target.closest(TEXTS) !== null;

export const isDialogOpen = (): boolean => document.querySelector('.backdrop') !== null;

/** Enter sends a text, unless Shift asks for a new line or it ends an input method's composition. */
export const isSendKey = ({ key, shiftKey, nativeEvent }: ReactKeyboardEvent): boolean =>
  key === 'Enter' && !shiftKey && !nativeEvent.isComposing;
