import { Check, Copy, type LucideIcon } from 'lucide-react';
import { Tooltip } from 'radix-ui';
import { type ComponentProps, type ReactElement, useState } from 'react';

type ButtonProps = ComponentProps<'button'> & {
  look?: 'plain' | 'primary' | 'danger' | 'quiet';
  Icon?: LucideIcon;
};

export function Button({
  look = 'plain',
  Icon,
  className = '',
  children,
  ...rest
}: ButtonProps): ReactElement {
  return (
    <button type="button" className={`button ${look} ${className}`} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function Tip({ text, children }: { text: string; children: ReactElement }): ReactElement {
  return (
    <Tooltip.Root>
      <Tooltip.Trigger asChild>{children}</Tooltip.Trigger>
      <Tooltip.Portal>
        <Tooltip.Content className="tooltip" sideOffset={6} collisionPadding={8}>
          {text}
        </Tooltip.Content>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string }): ReactElement {
  return (
    <Tip text={label}>
      <Button look="quiet" className="icon" aria-label={label} {...rest} />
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
