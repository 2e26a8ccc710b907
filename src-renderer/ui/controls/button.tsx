import { Check, Copy, type LucideIcon } from 'lucide-react';
import { Tooltip } from 'radix-ui';
import { type ComponentProps, type ReactElement, useState } from 'react';
import { reporting } from '../overlays/toasts';

type ButtonProps = ComponentProps<'button'> & {
  look?: 'plain' | 'primary' | 'danger' | 'quiet';
  Icon?: LucideIcon;
};

export type IconButtonProps = ButtonProps & { label: string };

/** `onClick` may be async. If it rejects, the problem is shown. */
export function Button({
  look = 'plain',
  Icon,
  className = '',
  children,
  ...rest
}: ButtonProps): ReactElement {
  return (
    <button
      type="button"
      className={`button ${look} ${className}`}
      {...rest}
      onClick={reporting(rest.onClick)}
    >
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function Tip({ text, children }: { text: string; children: ReactElement }): ReactElement {
  return (
    <Tooltip.Root>
      {/* A focus that comes back, as from a dialog, opens no tip. */}
      <Tooltip.Trigger asChild onFocus={(event) => event.relatedTarget ?? event.preventDefault()}>
        {children}
      </Tooltip.Trigger>
      <Tooltip.Portal>
        <Tooltip.Content className="tooltip" sideOffset={6} collisionPadding={8}>
          {text}
        </Tooltip.Content>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}

/** With no tooltip, for a button whose icon and place say enough. */
export function BareIconButton({ label, ...rest }: IconButtonProps): ReactElement {
  return <Button look="quiet" className="icon" aria-label={label} {...rest} />;
}

export function IconButton(props: IconButtonProps): ReactElement {
  return (
    <Tip text={props.label}>
      <BareIconButton {...props} />
    </Tip>
  );
}

export function CopyButton({ label, text }: { label: string; text: () => string }): ReactElement {
  const [copied, setCopied] = useState(false);
  return (
    <IconButton
      label={copied ? 'Copied' : label}
      Icon={copied ? Check : Copy}
      onClick={() => void navigator.clipboard.writeText(text()).then(() => setCopied(true))}
      onBlur={() => setCopied(false)}
      onPointerLeave={() => setCopied(false)}
    />
  );
}

/** A line of code to copy. */
export function CopyLine({
  text,
  label = 'Copy command',
  clip,
}: {
  text: string;
  label?: string;
  clip?: boolean;
}): ReactElement {
  return (
    <div className="command">
      <code className={clip ? 'grow clip' : 'grow'} title={clip ? text : undefined}>
        {text}
      </code>
      <CopyButton label={label} text={() => text} />
    </div>
  );
}
