import type { ReactElement } from 'react';
import { IconButton } from '../ui/button';
import { showKeys } from '../ui/keys';
import { runCommand, useOffered } from './commands';

/** A command of the registry, as an icon. */
export function CommandButton({ id }: { id: string }): ReactElement | null {
  const command = useOffered((offered) =>
    Object.values(offered)
      .flat()
      .find((one) => one.id === id),
  );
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
