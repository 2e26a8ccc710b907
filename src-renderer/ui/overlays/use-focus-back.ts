import { useState } from 'react';

/** A menu's item is gone by the time its dialog closes, so the menu's button stands in for it. */
function focusedNow(): Element | null {
  const menu = document.activeElement?.closest('[role=menu]');
  return menu ? document.getElementById(menu.getAttribute('aria-labelledby') ?? '') : document.activeElement;
}

/** For a dialog's `onCloseAutoFocus`. Radix gives the focus back only to a trigger of its own, and these have none. */
export function useFocusBack(): () => void {
  const [opener] = useState(focusedNow);
  return () => {
    if (document.activeElement === document.body && opener instanceof HTMLElement)
      opener.focus({ preventScroll: true });
  };
}
