import { Dialog } from 'radix-ui';
import { type ReactElement, useState } from 'react';

/** A menu's item is gone by the time its dialog closes, so the menu's button stands in for it. */
function focusedNow(): Element | null {
  const menu = document.activeElement?.closest('[role=menu]');
  return menu ? document.getElementById(menu.getAttribute('aria-labelledby') ?? '') : document.activeElement;
}

type ModalProps = Dialog.DialogContentProps & { onClose: () => void };

/** What a dialog and a sheet stand on. It is open for as long as it is mounted. */
export function Modal({ onClose, children, ...content }: ModalProps): ReactElement {
  const [opener] = useState(focusedNow);
  // Radix gives the focus back only to a trigger of its own, and these have none.
  function focusBack(): void {
    if (document.activeElement === document.body && opener instanceof HTMLElement)
      opener.focus({ preventScroll: true });
  }
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="backdrop" />
        <Dialog.Content {...content} onCloseAutoFocus={focusBack}>
          {/* Outside a section, its header and footer would count as the page's. */}
          <section className="dialog-body">{children}</section>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
