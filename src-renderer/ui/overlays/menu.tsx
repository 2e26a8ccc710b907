import { Check, ChevronDown } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import { BareIconButton, Button, type IconButtonProps } from '../controls/button';
import { reporting } from './toasts';

interface MenuProps {
  trigger: ReactElement;
  align?: 'start' | 'end';
  /** Mounted only while the menu is open, so what they load is fresh. */
  children: ReactNode;
}

/** A menu is drawn outside the page's landmarks, so it gets one of its own. */
export function MenuPortal({ children }: { children: ReactNode }): ReactElement {
  return (
    <DropdownMenu.Portal>
      <section aria-label="Open menu">{children}</section>
    </DropdownMenu.Portal>
  );
}

export function Menu({ trigger, align = 'start', children }: MenuProps): ReactElement {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <MenuPortal>
        <DropdownMenu.Content className="menu" align={align} sideOffset={4} collisionPadding={8}>
          {children}
        </DropdownMenu.Content>
      </MenuPortal>
    </DropdownMenu.Root>
  );
}

/** A menu that opens from an icon. */
export function IconMenu({
  align,
  children,
  ...button
}: IconButtonProps & Omit<MenuProps, 'trigger'>): ReactElement {
  return (
    <Menu trigger={<BareIconButton {...button} />} align={align}>
      {children}
    </Menu>
  );
}

type ChoiceMenuProps = IconButtonProps & Omit<MenuProps, 'trigger'> & { chosen: string };

/** A menu whose button shows what is chosen. `label` says what that is, to a screen reader. */
export function ChoiceMenu({ label, chosen, align, children, ...button }: ChoiceMenuProps): ReactElement {
  const trigger = (
    <Button look="quiet" aria-label={`${label}: ${chosen}`} {...button}>
      <span className="clip">{chosen}</span>
      <ChevronDown />
    </Button>
  );
  return (
    <Menu trigger={trigger} align={align}>
      {children}
    </Menu>
  );
}

interface MenuItemProps {
  icon?: ReactNode;
  label: string;
  detail?: string;
  /** A sentence under the label. */
  about?: string;
  current?: boolean;
  disabled?: boolean;
  /** It may be async. If it rejects, the problem is shown. */
  onSelect: () => unknown;
}

export function MenuItem({ icon, label, detail, about, current, ...rest }: MenuItemProps): ReactElement {
  return (
    <DropdownMenu.Item
      className="menu-item"
      textValue={label}
      aria-current={current}
      {...rest}
      onSelect={reporting(rest.onSelect)}
    >
      {icon}
      <span className="clip grow">
        {label}
        {about && <span className="menu-about">{about}</span>}
      </span>
      {detail && <span className="faint">{detail}</span>}
      {current !== undefined && <Check visibility={current ? 'visible' : 'hidden'} />}
    </DropdownMenu.Item>
  );
}

/** It leaves the menu open, so that several can be ticked. */
export function MenuCheck(props: DropdownMenu.DropdownMenuCheckboxItemProps): ReactElement {
  return (
    <DropdownMenu.CheckboxItem
      className="menu-item"
      onSelect={(event) => event.preventDefault()}
      {...props}
    />
  );
}

export function MenuNote({ children }: { children: ReactNode }): ReactElement {
  return <DropdownMenu.Label className="menu-note">{children}</DropdownMenu.Label>;
}

export function MenuLine(): ReactElement {
  return <DropdownMenu.Separator className="menu-line" />;
}
