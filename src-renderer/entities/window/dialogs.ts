// Which dialogs are open. Any feature may open one, and the feature that owns it draws it.
import { create } from 'zustand';
import { Agent } from '@protocol/team/team';
import type { Invited } from '@protocol/views/network';

type MainDialog =
  | 'settings'
  | 'trust'
  | 'ask-folder'
  | 'repair'
  | 'import'
  | 'export'
  | 'versions'
  | 'triggers';

type NetworkDialog =
  /** With an id, for an agent that the team has already. */
  { type: 'invite'; agentId?: string } | { type: 'invited'; invited: Invited } | { type: 'attach' | 'keys' };

/** An outside agent or a partner that is being added. */
export interface Adding {
  what: 'agent' | 'partner';
  /** An address that was dropped or pasted. */
  url?: string;
  position?: Agent['position'];
}

/** A file outlasts the name of the skill in it, which an edit can change. */
export interface OpenedSkill {
  name: string;
  path?: string;
  /** Whose settings a try begins with. */
  agentId?: string;
}

interface Dialogs {
  main?: MainDialog | null;
  settingsTab: string;
  start?: 'templates' | 'describe' | 'change' | null;
  network?: NetworkDialog | null;
  adding?: Adding | null;
  skill?: OpenedSkill | null;
}

export const useDialogs = create<Dialogs>(() => ({ settingsTab: 'general' }));

export const useIsDialogOpen = (dialog: MainDialog): boolean => useDialogs(({ main }) => main === dialog);
export const showDialog = (main: MainDialog): void => useDialogs.setState({ main });
export const closeDialog = (): void => useDialogs.setState({ main: null });
export const showSettings = (settingsTab: string): void =>
  useDialogs.setState({ main: 'settings', settingsTab });
export const showStart = (start: Dialogs['start']): void => useDialogs.setState({ start });
export const showNetworkDialog = (network: NetworkDialog | null): void => useDialogs.setState({ network });
export const showAdding = (adding: Adding | null): void => useDialogs.setState({ adding });
export const openSkill = (skill: OpenedSkill | null): void => useDialogs.setState({ skill });
