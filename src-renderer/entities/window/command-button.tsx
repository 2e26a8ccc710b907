import type { ReactElement } from 'react';
import { IconButton } from '../../ui/controls/button';
import { showKeys } from '../../ui/controls/keys';
import { MenuItem } from '../../ui/overlays/menu';
import { type Command, findCommand, runCommand, useOffered } from './commands';

const useCommand = (id: string): Command | undefined => useOffered((offered) => findCommand(id, offered));

/** A command of the registry, as an entry of a menu. */
export function CommandItem({
  id,
  ...words
}: {
  id: string;
  label?: string;
  detail?: string;
}): ReactElement | null {
  const command = useCommand(id);
  if (!command) return null;
  const { label, Icon, disabled } = command;
  return (
    <MenuItem
      {...{ label, disabled, ...words }}
      icon={Icon && <Icon />}
      onSelect={() => runCommand(command)}
    />
  );
}

/** A command of the registry, as an icon. */
export function CommandButton({ id }: { id: string }): ReactElement | null {
  const command = useCommand(id);
  if (!command) return null;
  const { label, keys, Icon, disabled, checked } = command;
  return (
    <IconButton
      label={keys?.[0] ? `${label} (${showKeys(keys[0])})` : label}
      Icon={Icon}
      disabled={disabled}
      aria-pressed={checked}
      onClick={() => runCommand(command)}
    />
  );
}
