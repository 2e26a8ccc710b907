// The one list of what the user can do by name. The command palette, the menus and the shortcuts all read it.
import type { LucideIcon } from 'lucide-react';
import { useEffect, useId } from 'react';
import { create } from 'zustand';
import type { MenuName, TextRole } from '@protocol/shell';
import { orToast } from '../../ui/overlays/toasts';

/** In the order that they are shown, each with its native menu. Those with none are for the palette alone. */
export const GROUPS = {
  Team: 'File',
  Import: 'File',
  Export: 'File',
  History: 'Edit',
  Selection: 'Edit',
  Canvas: 'Edit',
  'Add an agent': null,
  Chat: 'Run',
  Batches: 'Run',
  Checks: 'Run',
  Debugger: 'Run',
  View: 'View',
  Panes: 'View',
  Theme: 'View',
  Settings: 'File',
  Help: 'Help',
  'Go to an agent': null,
  'Open a team': null,
  'Open a chat': null,
} satisfies Record<string, MenuName | null>;
export type Group = keyof typeof GROUPS;

export interface Command {
  id: string;
  label: string;
  group: Group;
  Icon?: LucideIcon;
  /** Other words that the palette finds it by. */
  words?: string;
  /** Such as `Mod+Shift+Z`, where Mod is ⌘ on macOS and Ctrl elsewhere. The first is the one shown. */
  keys?: string[];
  /** Its keys work only while the focus is on the canvas. */
  onCanvas?: boolean;
  /** In a text, its keys and its menu entry do this instead. */
  role?: TextRole;
  disabled?: boolean;
  checked?: boolean;
  /** If it returns a promise that rejects, the problem is shown. */
  run: () => unknown;
}

const ORDER = Object.keys(GROUPS);

/** By the component that offers them. */
export const useOffered = create<Record<string, Command[]>>(() => ({}));

export function listCommands(offered = useOffered.getState()): Command[] {
  return Object.values(offered)
    .flat()
    .toSorted((a, b) => ORDER.indexOf(a.group) - ORDER.indexOf(b.group));
}

export function findCommand(id: string, offered = useOffered.getState()): Command | undefined {
  return Object.values(offered)
    .flat()
    .find((one) => one.id === id);
}

/** Offers these commands for as long as the component is mounted. It must not also read `useOffered`. */
export function useCommands(commands: Command[]): void {
  const owner = useId();
  useEffect(() => useOffered.setState({ [owner]: commands }));
  useEffect(() => () => useOffered.setState(({ [owner]: _gone, ...others }) => others, true), [owner]);
}

/** Fired on the window just before a command runs, which begins a new step of the history. */
export const COMMAND_EVENT = 'muster-command';

export function runCommand(command: Command | undefined): void {
  if (!command || command.disabled) return;
  window.dispatchEvent(new Event(COMMAND_EVENT));
  void orToast((async () => command.run())());
}
