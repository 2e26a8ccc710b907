import { Check } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';

interface MenuProps {
  trigger: ReactElement;
  align?: 'start' | 'end';
  /** Mounted only while the menu is open, so what they load is fresh. */
  children: ReactNode;
}

export function Menu({ trigger, align = 'start', children }: MenuProps): ReactElement {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu" align={align} sideOffset={4} collisionPadding={8}>
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

interface MenuItemProps {
  icon?: ReactNode;
  label: string;
  detail?: string;
  current?: boolean;
  disabled?: boolean;
  onSelect: () => void;
}

export function MenuItem({ icon, label, detail, current, ...rest }: MenuItemProps): ReactElement {
  return (
    <DropdownMenu.Item className="menu-item" textValue={label} aria-current={current} {...rest}>
      {icon}
      <span className="clip grow">{label}</span>
      {detail && <span className="faint">{detail}</span>}
      {current !== undefined && <Check visibility={current ? 'visible' : 'hidden'} />}
    </DropdownMenu.Item>
  );
}

export function MenuNote({ children }: { children: ReactNode }): ReactElement {
  return <DropdownMenu.Label className="menu-note">{children}</DropdownMenu.Label>;
}

export function MenuLine(): ReactElement {
  return <DropdownMenu.Separator className="menu-line" />;
}
