import { type Problem, toProblem } from '@protocol/problem';
import { Dialog as Primitive } from 'radix-ui';
import { type FormEvent, type ReactElement, type ReactNode, useState } from 'react';
import { Button } from './button';
import { Callout } from './states';

interface DialogProps {
  title: string;
  description: string;
  /** Without one, changes apply as they are made and the dialog only closes. If `run` rejects, it stays open. */
  action?: { label: string; danger?: boolean; disabled?: boolean; run: () => void | Promise<void> };
  /** Something is under way that cannot be called off, so there are no buttons. */
  locked?: boolean;
  onClose: () => void;
  children?: ReactNode;
}

export function Dialog({ title, description, action, locked, onClose, children }: DialogProps): ReactElement {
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
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="backdrop" />
        <Primitive.Content className="dialog">
          <form
            className="stack"
            onSubmit={(event) => void submit(event)}
            onInput={() => setProblem(undefined)}
          >
            <header>
              <Primitive.Title>{title}</Primitive.Title>
              <Primitive.Description>{description}</Primitive.Description>
            </header>
            {children}
            {problem && <Callout {...problem} />}
            {!locked && (
              <footer className="row">
                {action && <Button onClick={onClose}>Cancel</Button>}
                <Button
                  type="submit"
                  look={action?.danger ? 'danger' : 'primary'}
                  disabled={action?.disabled}
                >
                  {action?.label ?? 'Done'}
                </Button>
              </footer>
            )}
          </form>
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
