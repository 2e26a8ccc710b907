import { Dialog as Primitive } from 'radix-ui';
import { type ComponentProps, type ReactElement, type ReactNode, useState } from 'react';
import { Button, IconButton, type IconButtonProps } from '../controls/button';
import { Form } from '../controls/fields';
import { Callout } from '../states';
import { useAction } from '../use-action';
import { Modal } from './modal';

interface FrameProps {
  title: string;
  description: string;
  onClose: () => void;
  children?: ReactNode;
}

/** A form in a dialog, for one that brings its own buttons. */
export function DialogFrame(
  props: FrameProps & Pick<ComponentProps<typeof Form>, 'className' | 'onSubmit' | 'onInput'>,
): ReactElement {
  const { title, description, className = '', onClose, children, ...form } = props;
  return (
    <Modal className={`dialog ${className}`} onClose={onClose}>
      <Form className="stack" {...form}>
        <header>
          <Primitive.Title>{title}</Primitive.Title>
          <Primitive.Description>{description}</Primitive.Description>
        </header>
        {children}
      </Form>
    </Modal>
  );
}

interface DialogProps extends FrameProps {
  /** Without one, changes apply as they are made and the dialog only closes. If `run` rejects, it stays open. */
  action?: { label: string; danger?: boolean; disabled?: boolean; run: () => unknown };
  /** Something is under way that cannot be called off, so there are no buttons. */
  locked?: boolean;
}

export function Dialog({ action, locked, children, ...frame }: DialogProps): ReactElement {
  const { onClose } = frame;
  const { problem, run, clear } = useAction();
  async function submit(): Promise<void> {
    await action?.run();
    onClose();
  }
  return (
    <DialogFrame {...frame} onSubmit={() => run(submit)} onInput={clear}>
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

type ConfirmProps = Pick<IconButtonProps, 'label' | 'Icon'> &
  Omit<DialogProps, 'onClose' | 'action'> & { verb: string; run: () => unknown };

/** A button that asks before it does something that cannot be undone. With an icon, it shows only that. */
export function ConfirmButton({ label, Icon, verb, run, ...dialog }: ConfirmProps): ReactElement {
  const [asking, setAsking] = useState(false);
  const ask = (): void => setAsking(true);
  return (
    <>
      {Icon ? <IconButton label={label} Icon={Icon} onClick={ask} /> : <Button onClick={ask}>{label}</Button>}
      {asking && (
        <Dialog {...dialog} action={{ label: verb, danger: true, run }} onClose={() => setAsking(false)} />
      )}
    </>
  );
}
