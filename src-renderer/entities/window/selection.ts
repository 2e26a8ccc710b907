import { create } from 'zustand';
import { type Layout, useView } from './view';

export interface Nodes {
  agents: string[];
  /** Places in the team's list of sticky notes. */
  notes: number[];
}

/** An edge has no id, so it is named by its place in the team's list. */
export type Selected =
  | { type: 'agent'; id: string }
  | { type: 'edge'; index: number }
  | ({ type: 'nodes' } & Nodes);
export type SidebarTab = 'palette' | 'skills' | 'inspector' | 'team';
export type TraceTab = 'timeline' | 'files' | 'notes' | 'registry' | 'checks' | 'yaml';

/** One event of one run. */
export interface Moment {
  runId: string;
  seq: number;
}

interface Selection {
  selected: Selected | null;
  /** The run that the timeline and the canvas show. Null follows the chat's newest. */
  runId: string | null;
  /** The row that is selected in the timeline, and so marked on the canvas and in the chat. */
  picked: Moment | null;
  /** How far the canvas replays a run. Null shows the present. */
  replay: Moment | null;
  sidebarTab: SidebarTab;
  traceTab: TraceTab;
  traceOpen: boolean;
  traceMaximised: boolean;
  /** The home view stands in the place of the open team. */
  atHome: boolean;
}

export const useSelection = create<Selection>(() => ({
  selected: null,
  runId: null,
  picked: null,
  replay: null,
  sidebarTab: 'palette',
  traceTab: 'timeline',
  traceOpen: useView.getState().traceOpen,
  traceMaximised: false,
  atHome: false,
}));

export const leaveHome = (): void => useSelection.setState({ atHome: false });

/** Debug replays the selected row. Elsewhere the canvas is for editing, so a replay ends. */
export function showLayout(layout: Layout): void {
  if (layout !== useView.getState().layout)
    useSelection.setState(({ picked }) => ({
      replay: layout === 'debug' ? picked : null,
      traceMaximised: false,
    }));
  useView.setState({ layout });
  leaveHome();
}

export function showSidebar(sidebarTab: SidebarTab): void {
  showLayout('build');
  useSelection.setState({ sidebarTab, traceMaximised: false });
}

/** Work has only the files of these. */
export function showPanel(traceTab: TraceTab): void {
  const { layout } = useView.getState();
  const other = traceTab === 'timeline' ? 'debug' : 'build';
  showLayout(layout === 'work' && traceTab !== 'files' ? other : layout);
  useSelection.setState({ traceTab, traceOpen: true });
}

/** The inspector opens with a selection, and gives way to the palette when that ends. */
export function select(selected: Selected | null): void {
  const inspected = selected && (selected.type !== 'nodes' || selected.agents.length > 0);
  useSelection.setState(({ sidebarTab }) => ({
    selected,
    sidebarTab: inspected ? 'inspector' : sidebarTab === 'inspector' ? 'palette' : sidebarTab,
  }));
}

export function nodesIn(selected: Selected | null): Nodes {
  if (selected?.type === 'nodes') return selected;
  return { agents: selected?.type === 'agent' ? [selected.id] : [], notes: [] };
}

export function selectNodes({ agents, notes }: Nodes): void {
  const [id] = agents;
  if (agents.length > 1 || notes.length > 0) select({ type: 'nodes', agents, notes });
  else select(id === undefined ? null : { type: 'agent', id });
}

/** Null follows the chat's newest run. What was picked or replayed in another run is let go. */
export function chooseRun(runId: string | null): void {
  const inRun = (moment: Moment | null): Moment | null => (moment?.runId === runId ? moment : null);
  useSelection.setState(({ picked, replay }) => ({ runId, picked: inRun(picked), replay: inRun(replay) }));
}

export function showTrace(runId: string): void {
  chooseRun(runId);
  showPanel('timeline');
}

/** The timeline stays with that run. In a replay, and in Debug, the canvas goes to the row too. */
export function pick(picked: Moment): void {
  const replays = useSelection.getState().replay !== null || useView.getState().layout === 'debug';
  useSelection.setState({ runId: picked.runId, picked, replay: replays ? picked : null });
}

export function unpick(): void {
  useSelection.setState({ picked: null });
}

/** Opens the timeline at the row that an event of a run in the open chat belongs to. */
export function showMoment(picked: Moment): void {
  showTrace(picked.runId);
  pick(picked);
}

const GROWING_MS = 1000;

/** Opens the team's settings at the section with this title. */
export function showTeamSection(title: string): void {
  showSidebar('team');
  requestAnimationFrame(() => {
    const section = document.querySelector<HTMLDetailsElement>(`details[data-title="${title}"]`);
    if (section) section.open = true;
    // A folded one has its content only once it has opened.
    if (section)
      new ResizeObserver((_, observer) => {
        section.scrollIntoView({ block: 'start' });
        setTimeout(() => observer.disconnect(), GROWING_MS);
      }).observe(section);
  });
}
