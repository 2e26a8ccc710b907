import { CircleAlert, X } from 'lucide-react';
import { Toast } from 'radix-ui';
import type { ReactElement } from 'react';
import { FREE_SPACE, isDiskFull } from '../entities/window/free-space';
import { BareIconButton, Button } from '../ui/controls/button';
import { dismissToast, useToasts } from '../ui/overlays/toasts';

const SHOWN_MS = 8000;

/** A failure stays until it is dismissed. */
export function Toasts(): ReactElement {
  const toasts = useToasts((store) => store.toasts);
  return (
    <Toast.Provider>
      {toasts.map(({ id, text, problem, action = isDiskFull(problem) ? FREE_SPACE : undefined }) => (
        <Toast.Root
          key={id}
          className="toast row"
          duration={problem ? Infinity : SHOWN_MS}
          onOpenChange={() => dismissToast(id)}
        >
          {problem && <CircleAlert />}
          <div className="grow">
            <Toast.Title className="plain-text">{text}</Toast.Title>
            {problem?.hint && <Toast.Description className="faint">{problem.hint}</Toast.Description>}
          </div>
          {action && (
            <Toast.Action asChild altText={action.label}>
              <Button onClick={action.run}>{action.label}</Button>
            </Toast.Action>
          )}
          <Toast.Close asChild>
            <BareIconButton label="Dismiss" Icon={X} />
          </Toast.Close>
        </Toast.Root>
      ))}
      <Toast.Viewport className="toasts stack" />
    </Toast.Provider>
  );
}
