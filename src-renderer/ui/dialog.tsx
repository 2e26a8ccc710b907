import { Dialog as Primitive } from 'radix-ui';
import { type ComponentProps, type FormEvent, type ReactElement, type ReactNode, useState } from 'react';
import { toProblem } from '@domain/problem';
import type { Problem } from '@protocol/problem';
import { Button } from './button';
import { Callout } from './states';

interface FrameProps {
  title: string;
  description: string;
  onClose: () => void;
  children?: ReactNode;
}

/** A form in a dialog, for one that brings its own buttons. */
export function DialogFrame({
  title,
  description,
  className = '',
  onClose,
  children,
  ...form
}: FrameProps & Pick<ComponentProps<'form'>, 'className' | 'onSubmit' | 'onInput'>): ReactElement {
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="backdrop" />
        <Primitive.Content className={`dialog ${className}`}>
          <form className="stack" {...form}>
            <header>
              <Primitive.Title>{title}</Primitive.Title>
              <Primitive.Description>{description}</Primitive.Description>
            </header>
            {children}
          </form>
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

interface DialogProps extends FrameProps {
  /** Without one, changes apply as they are made and the dialog only closes. If `run` rejects, it stays open. */
  action?: { label: string; danger?: boolean; disabled?: boolean; run: () => void | Promise<void> };
  /** Something is under way that cannot be called off, so there are no buttons. */
  locked?: boolean;
}

export function Dialog({ action, locked, children, ...frame }: DialogProps): ReactElement {
  const { onClose } = frame;
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState<Problem>();

  async function submit(event: FormEvent): Promise<void> {
    event.preventDefault();
    if (busy) return;
    setBusy(true);
    try {
      await action?.run();
      onClose();
    } catch (error) {
      setProblem(toProblem(error));
    }
    setBusy(false);
  }

  return (
    <DialogFrame {...frame} onSubmit={(event) => void submit(event)} onInput={() => setProblem(undefined)}>
      {children}
      {problem && <Callout {...problem} />}
      {!locked && (
        <footer className="row">
          {action && <Button onClick={onClose}>Cancel</Button>}
          <Button type="submit" look={action?.danger ? 'danger' : 'primary'} disabled={action?.disabled}>
            {action?.label ?? 'Done'}
          </Button>
        </footer>
      )}
    </DialogFrame>
  );
}
