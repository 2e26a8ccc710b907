import { X } from 'lucide-react';
import { Dialog as Primitive } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import { BareIconButton } from '../controls/button';
import { Modal } from './modal';
import './sheet.css';

interface SheetProps {
  title: string;
  wide?: boolean;
  /** For the bar, between the title and the close button. */
  tools?: ReactNode;
  onClose: () => void;
  children: ReactNode;
}

/** A dialog to work in. Unlike `Dialog` it is no form, so it can hold forms of its own. */
export function Sheet({ title, wide, tools, onClose, children }: SheetProps): ReactElement {
  return (
    <Modal
      className="dialog sheet"
      data-wide={wide}
      aria-describedby={undefined}
      onClose={onClose}
      // The first button could be one that removes something.
      onOpenAutoFocus={(event) => {
        event.preventDefault();
        if (event.target instanceof HTMLElement) event.target.focus();
      }}
    >
      <header className="sheet-bar row">
        <Primitive.Title className="clip">{title}</Primitive.Title>
        <div className="row grow">{tools}</div>
        <BareIconButton label="Close" Icon={X} onClick={onClose} />
      </header>
      {children}
    </Modal>
  );
}
