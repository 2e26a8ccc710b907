import { create } from 'zustand';

/** An edge has no id, so it is named by its place in the team's list. */
export type Selected = { type: 'agent'; id: string } | { type: 'edge'; index: number };
export type SidebarTab = 'palette' | 'inspector' | 'team';
export type TraceTab = 'timeline' | 'notes' | 'registry';

interface Selection {
  selected: Selected | null;
  /** The run that the timeline and the canvas show. Null follows the chat's newest. */
  runId: string | null;
  sidebarTab: SidebarTab;
  traceTab: TraceTab;
  traceOpen: boolean;
  settingsTab: string;
  dialog: 'settings' | 'trust' | null;
}

export const useSelection = create<Selection>(() => ({
  selected: null,
  runId: null,
  sidebarTab: 'palette',
  traceTab: 'timeline',
  traceOpen: true,
  settingsTab: 'general',
  dialog: null,
}));

/** The inspector opens with a selection, and gives way to the palette when that ends. */
export function select(selected: Selected | null): void {
  useSelection.setState(({ sidebarTab }) => ({
    selected,
    sidebarTab: selected ? 'inspector' : sidebarTab === 'inspector' ? 'palette' : sidebarTab,
  }));
}

export function showTrace(runId: string): void {
  useSelection.setState({ runId, traceTab: 'timeline', traceOpen: true });
}

export function showDialog(dialog: Selection['dialog']): void {
  useSelection.setState({ dialog });
}

export function showSettings(settingsTab: string): void {
  useSelection.setState({ dialog: 'settings', settingsTab });
}
