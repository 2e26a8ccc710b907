import { Dialog as Primitive } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import { Button } from './button';

interface DialogProps {
  title: string;
  description: string;
  /** Without one, changes apply as they are made and the dialog only closes. */
  action?: { label: string; danger?: boolean; run: () => void };
  onClose: () => void;
  children?: ReactNode;
}

export function Dialog({ title, description, action, onClose, children }: DialogProps): ReactElement {
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="backdrop" />
        <Primitive.Content className="dialog">
          <form
            className="stack"
            onSubmit={(event) => {
              event.preventDefault();
              action?.run();
              onClose();
            }}
          >
            <header>
              <Primitive.Title>{title}</Primitive.Title>
              <Primitive.Description>{description}</Primitive.Description>
            </header>
            {children}
            <footer className="row">
              {action && <Button onClick={onClose}>Cancel</Button>}
              <Button type="submit" look={action?.danger ? 'danger' : 'primary'}>
                {action?.label ?? 'Done'}
              </Button>
            </footer>
          </form>
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
