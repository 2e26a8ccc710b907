// What the page asks of the desktop around it: its menus, notifications, and the bundles that it opens.
import { z } from 'zod';

export const MENUS = ['File', 'Edit', 'View', 'Run', 'Help'] as const;
export type MenuName = (typeof MENUS)[number];

/** What a command means while the focus is in a text. */
const TEXT_ROLES = ['undo', 'redo', 'cut', 'copy', 'paste', 'selectAll'] as const;
export type TextRole = (typeof TEXT_ROLES)[number];

/** A command as a native menu shows it. A line parts the entries of one group from the next. */
export const MenuEntry = z.object({
  id: z.string(),
  label: z.string(),
  menu: z.enum(MENUS),
  group: z.string(),
  /** Such as `Mod+Shift+Z`, where Mod is ⌘ on macOS and Ctrl elsewhere. */
  keys: z.string().optional(),
  role: z.enum(TEXT_ROLES).optional(),
  disabled: z.boolean().optional(),
  checked: z.boolean().optional(),
});
export type MenuEntry = z.infer<typeof MenuEntry>;

export const Alert = z.object({ title: z.string().max(400), body: z.string().max(400) });
export type Alert = z.infer<typeof Alert>;

/** A team, or one of its chats. */
export interface ChatPlace {
  team_path: string;
  chat_id?: string;
}

export interface Shell {
  /** Replaces the page's part of the native menus. */
  setMenus(entries: MenuEntry[]): void;
  onMenu(listener: (id: string) => void): void;
  /** Shows a notification of the system. Says whether it was clicked, which also raises the window. */
  notify(alert: Alert): Promise<boolean>;
  /** The path of the next bundle that the system has asked Muster to open. Each is given once. */
  takeBundle(): Promise<string | null>;
  /** Says that there is one to take. Returns how to stop listening. */
  onBundle(listener: () => void): () => void;
  /** Where a click on the tray, or on a trigger's notification, leads. It is given once. */
  takePlace(): Promise<ChatPlace | null>;
  onPlace(listener: () => void): void;
}
