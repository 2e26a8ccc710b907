// Runs the registry's commands from the keyboard and from the native menus.
import type { MenuEntry } from '@protocol/shell';
import { desktop } from '../../bridge/api';
import {
  type Command,
  GROUPS,
  findCommand,
  listCommands,
  runCommand,
  useOffered,
} from '../../entities/window/commands';
import { isDialogOpen, isPressed, isText } from '../../ui/controls/keys';

/** The browser turns their keys into clipboard events, the only way to paste without a permission. */
const isClipboard = ({ role }: Command): boolean => role === 'cut' || role === 'copy' || role === 'paste';

function onKeyDown(event: KeyboardEvent): void {
  const { target, defaultPrevented, isComposing } = event;
  if (defaultPrevented || isComposing || !(target instanceof Element)) return;
  const command = listCommands().find(({ keys }) => keys?.some((one) => isPressed(one, event)));
  if (!command || isClipboard(command) || isDialogOpen()) return;
  if (isText(target) && (command.role || command.onCanvas)) return;
  if (command.onCanvas && !target.closest('.canvas')) return;
  // F5 with nothing to continue stays the browser's key.
  if (!command.disabled || event.ctrlKey || event.metaKey) event.preventDefault();
  runCommand(command);
}

function onMenu(id: string): void {
  const command = findCommand(id);
  if (command?.role && isText(document.activeElement)) document.execCommand(command.role);
  else if (!isDialogOpen()) runCommand(command);
}

function entryOf({ id, label, group, keys, role, disabled, checked }: Command): MenuEntry | [] {
  const menu = GROUPS[group];
  // With a role, it must stay enabled for texts.
  return menu ? { id, label, menu, group, keys: keys?.[0], role, disabled: !role && disabled, checked } : [];
}

export function connectCommands(): void {
  window.addEventListener('keydown', onKeyDown);
  if (!desktop) return;
  desktop.onMenu(onMenu);
  let sent = '';
  let timer: ReturnType<typeof setTimeout> | undefined;
  function send(): void {
    timer = undefined;
    const entries = listCommands().flatMap(entryOf);
    if (JSON.stringify(entries) !== sent) desktop?.setMenus(entries);
    sent = JSON.stringify(entries);
  }
  useOffered.subscribe(() => void (timer ??= setTimeout(send, 50)));
}
